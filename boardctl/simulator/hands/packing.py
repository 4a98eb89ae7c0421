"""Setting the pieces up again."""

from random import Random

from chess import scan_forward

from boardctl.model.events import START_SQUARES, End, Scan, Seconds, Squares, turned
from boardctl.model.setup import Setup
from boardctl.simulator.hands.table import Table

_SWEEPS = 0.35  # the share of players who clear the board first


def start_squares(setup: Setup, white_end: End) -> Squares:
    """The switches that a start position closes."""
    occupied = setup.board().occupied
    return turned(occupied) if white_end == "b" else occupied


def set_up_again(
    closed: Squares, start: Seconds, seed: int, pace: float = 1.0, goal: Squares = START_SQUARES
) -> list[Scan]:
    """The changes, from `start` on, by which hands bring `closed` to a start position."""
    random = Random(seed)
    table = Table(start, closed)
    pack_up(table, start, random, pace, goal)
    return table.scans(random)[1:]


def pack_up(table: Table, time: Seconds, random: Random, pace: float, goal: Squares) -> None:
    closed = table.closed()
    astray = list(scan_forward(closed & ~goal))
    if len(astray) > 4:  # by then some pieces on start squares are not on their own squares
        astray += [s for s in scan_forward(closed & goal) if random.random() < 0.25]
    random.shuffle(astray)
    sweeps = random.random() < _SWEEPS
    for square in astray:
        table.leave(time, square)
        closed ^= 1 << square
        free = list(scan_forward(goal & ~closed & ~(1 << square)))
        if sweeps or not free:
            time += random.uniform(0.04, 0.45) * pace
        else:
            home = random.choice(free)
            time += random.uniform(0.3, 0.9) * pace
            table.arrive(time, home)
            closed |= 1 << home
            time += random.uniform(0.1, 1.0) * pace
    free = list(scan_forward(goal & ~closed))
    for home in random.sample(free, len(free)):
        time += random.uniform(0.2, 1.1) * pace
        table.arrive(time, home)
