import pytest

from boardctl.devices.scanner import Scanner
from boardctl.model.events import START_SQUARES, Scan
from boardctl.settings import Settings, Wiring
from boardctl.simulator.defects import ALL_SQUARES, Defects
from boardctl.simulator.matrix import SimulatedMatrix

WIRING = Wiring(settle_microseconds=0)


def squares(names):
    return sum(1 << "abcdefgh".index(file) + 8 * (int(rank) - 1) for file, rank in names.split())


class Bench:
    """The real scanner on a simulated matrix, in virtual time."""

    def __init__(self, **defects):
        self.now = 0.0
        self.matrix = SimulatedMatrix(WIRING, Defects(**defects), lambda: self.now)
        self.scanner = Scanner(WIRING, self.matrix.lines(Settings(WIRING)))

    def watch(self, count, every=0.004):
        seen = []
        for _ in range(count):
            self.now += every
            seen.append(self.scanner.scan()[0])
        return seen

    def settled(self, names):
        self.matrix.apply(Scan(self.now, squares(names)))
        return self.watch(1, every=1.0)[0]


def test_starts_with_the_pieces_set_up():
    assert Bench().scanner.scan() == (START_SQUARES, False, False)


def test_a_column_follows_only_a_selected_row():
    bench = Bench()
    bench.settled("c2")
    row, column = (bench.matrix.factory.pin(n) for n in (WIRING.rows[1], WIRING.columns[2]))
    assert column.state
    row.output_with_state(0)
    assert not column.state
    row.state = 1
    assert column.state


@pytest.mark.parametrize(
    ("missing", "ghosts"),
    [(0, ""), (ALL_SQUARES, "c3"), (squares("a1"), "c3"), (squares("a3 c1"), "")],
)
def test_a_ghost_needs_a_path_backwards_through_the_opposite_corner(missing, ghosts):
    assert Bench(missing_diodes=missing).settled("a1 a3 c1") == squares(f"a1 a3 c1 {ghosts}")


def test_ghosts_travel_along_chains_of_switches():
    seen = Bench(missing_diodes=ALL_SQUARES).settled("a1 b1 b2 c2 c3")
    assert seen == squares("a1 b1 c1 a2 b2 c2 a3 b3 c3")


@pytest.mark.parametrize(("missing", "shorted"), [(0, False), (ALL_SQUARES, True)])
def test_rows_driven_both_ways_short_without_diodes(missing, shorted):
    matrix = Bench(missing_diodes=missing).matrix
    matrix.factory.pin(WIRING.rows[0]).output_with_state(1)
    matrix.factory.pin(WIRING.rows[1]).output_with_state(0)
    assert bool(matrix.short_circuits) == shorted


@pytest.mark.parametrize(
    ("defects", "seen"),
    [
        ({"dead": squares("b1")}, "e4"),
        ({"stuck": squares("h8")}, "b1 e4 h8"),
        ({"reversed_diodes": squares("e4")}, "b1"),
        ({"reversed_diodes": ALL_SQUARES}, ""),
        ({"broken_rows": (3,)}, "b1"),
        ({"broken_columns": (1,)}, "e4"),
        ({"wiring": Wiring(active="high")}, ""),
        ({"wiring": Wiring(transposed=True)}, "a2 d5"),
        ({"wiring": Wiring(rows=WIRING.rows[::-1])}, "b8 e5"),
        ({"wiring": Wiring(columns=WIRING.columns[::-1])}, "g1 d4"),
    ],
)
def test_defects_change_what_is_seen(defects, seen):
    assert Bench(**defects).settled("b1 e4") == squares(seen)


def test_a_stuck_button_stays_down():
    assert Bench(stuck_buttons=("b",)).scanner.buttons() == (False, True)


def test_bounce_is_seeded_stays_on_the_moved_squares_and_ends():
    def lift_a_rank(seed):
        bench = Bench(seed=seed)
        bench.matrix.apply(Scan(0, START_SQUARES & ~0xFF))
        return bench.watch(60, every=0.0001)

    seen = lift_a_rank(1)
    assert seen == lift_a_rank(1) != lift_a_rank(2)
    assert len(set(seen)) > 2
    assert {closed | 0xFF for closed in seen} == {START_SQUARES}
    assert set(seen[50:]) == {START_SQUARES & ~0xFF}


def test_a_chattering_switch_never_settles():
    seen = Bench(chattering=squares("d4")).watch(1000)
    assert set(seen) == set(seen[-100:]) == {START_SQUARES, START_SQUARES | squares("d4")}


def test_a_gpio_error_comes_at_its_time():
    bench = Bench(gpio_error_after=1.0)
    assert bench.watch(1, every=0.9) == [START_SQUARES]
    with pytest.raises(OSError, match="Input/output error"):
        bench.watch(1, every=0.2)


def test_pins_keep_no_history():
    bench = Bench()
    bench.watch(100)
    assert {len(pin.states) for pin in bench.matrix.factory.pins.values()} == {1}
