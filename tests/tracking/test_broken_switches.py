"""Dead, stuck and chattering switches are noticed, discounted, named and forgiven."""

from random import Random

import pytest

from boardctl.tracking.view import Faults, Stage
from tests.tracking.bench import Bench

RUY_LOPEZ = "e2e4 e7e5 g1f3 b8c6 f1b5 a7a6 b5c6 d7c6 f3e5 d8d4 e5f3 d4e4"


@pytest.mark.parametrize("square", ["e2", "e4", "e7", "e5", "f3", "c6", "d8", "h1"])
@pytest.mark.parametrize("fault", ["dead", "stuck"])
def test_a_game_is_read_through_a_broken_switch(new_bench, fault, square):
    bench = new_bench(**{fault: square})
    bench.carry(RUY_LOPEZ)
    bench.wait(6)
    assert bench.moves == RUY_LOPEZ
    assert not bench.game.faults.squares & ~bench.squares(square)


@pytest.mark.parametrize(("fault", "square"), [("dead", "h1"), ("stuck", "g1"), ("stuck", "h5")])
def test_it_is_named_and_remembered_until_it_behaves(new_bench, fault, square):
    bench = new_bench(**{fault: square})
    named = Faults(**{fault: bench.squares(square)})
    bench.carry(RUY_LOPEZ, pause=4)
    assert bench.game.faults == named
    bench.pack_up()
    assert bench.game.stage is Stage.RESET
    bench.next_game()
    assert (bench.game.stage, bench.game.faults) == (Stage.READY, named)
    bench.dead = bench.stuck = 0
    bench.do(f"+{square} 1 -{square} 1")
    assert bench.game.faults == Faults()


def test_a_switch_may_die_under_a_piece(bench):
    bench.carry("e2e4 e7e5")
    bench.dead = bench.squares("b8")
    bench.do("-b8 5")
    bench.carry(RUY_LOPEZ[10:])
    assert (bench.moves, bench.game.faults.dead) == (RUY_LOPEZ, bench.dead)


@pytest.mark.parametrize("square", ["a2", "c6", "h5", "d8"])
def test_a_chattering_switch_is_set_aside_until_it_is_quiet(bench, square):
    moves = RUY_LOPEZ.split()
    bench.carry(" ".join(moves[:2]))
    for move in moves[2:]:
        for _ in range(6):
            bench.scan(bench.magnets ^ bench.squares(square))
            bench.wait(0.11)
        bench.carry(move, pause=2)
    assert (bench.moves, bench.game.faults.chattering) == (RUY_LOPEZ, bench.squares(square))
    bench.wait(40)
    assert (bench.moves, bench.game.faults.chattering) == (RUY_LOPEZ, 0)


@pytest.mark.parametrize("interval", [0.004, 0.05])
@pytest.mark.parametrize("meanwhile", ["", "b1c3"])
def test_nothing_is_lost_when_every_switch_chatters(interval, meanwhile):
    bench, random = Bench(), Random(1)
    game = "e2e4 e7e5 g1f3 b8c6"
    bench.carry(game)
    position = bench.magnets ^ bench.squares(f"{meanwhile[:2]} {meanwhile[2:]}")
    for _ in range(1000):
        bench.scan(random.getrandbits(64))
        bench.wait(interval)
    bench.scan(position)
    bench.wait(2)
    bench.carry("g8f6" if meanwhile else "f1c4")
    assert bench.moves == (f"{game} b1c3 g8f6" if meanwhile else f"{game} f1c4")
    assert bench.game.faults == Faults()
    assert not bench.was_ever(Stage.LEFT)
