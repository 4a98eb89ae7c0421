"""Whatever the players did while the board was off: played on, packed up, or begun again."""

from random import Random

import chess
import pytest

from boardctl.model.events import START_SQUARES
from boardctl.model.setup import Setup
from boardctl.simulator.hands import set_up_again
from boardctl.tracking.tracker import Tracker
from boardctl.tracking.view import Stage
from tests.tracking.bench import Bench, random_game, uci

FRENCH = "e2e4 e7e6 d2d4 d7d5"
ITALIAN = "e2e4 e7e5 g1f3 g8f6 f1c4 f8c5"
PIANISSIMO = "e2e4 e7e5 g1f3 b8c6 f1c4 f8c5 d2d3 d7d6 b1c3 g8f6"


def board_after(bench, moves):
    board = chess.Board()
    for move in uci(moves):
        board.push(move)
    return bench.squares(" ".join(map(chess.square_name, chess.SquareSet(board.occupied))))


def doubted(bench):
    return [doubt.ply for doubt in bench.game.doubts]


def boot(bench, magnets):
    bench.magnets = magnets
    bench.tracker = Tracker(bench.setup, bench.time, bench.closed)
    bench.wait(5)


@pytest.mark.parametrize("missed", ["", "b1c3", "b1c3 g8f6", "e4d5 g8f6", "g1f3 d5e4", "e4d5"])
def test_moves_made_during_a_restart_are_recovered(bench, missed):
    bench.carry(FRENCH)
    bench.restart(while_down=missed)
    assert (bench.moves, bench.game.guessed) == (f"{FRENCH} {missed}".strip(), bool(missed))
    reply = "h7h6" if len(missed.split()) == 1 else "h2h3"
    bench.carry(reply)
    assert bench.moves.split() == f"{FRENCH} {missed} {reply}".split()


def test_a_slide_that_ended_during_a_restart_is_amended(bench):
    bench.carry(f"{FRENCH} f1e2", pause=1)
    bench.restart(while_down="e2d3")
    assert bench.moves == f"{FRENCH} f1d3"


@pytest.mark.parametrize(("victim", "reply"), [("c5", "e5e4"), ("e5", "c5c4")])
def test_a_missed_capture_is_a_doubt_until_a_later_move_tells(bench, victim, reply):
    game = "d2d4 c7c5 g1f3 e7e5"
    bench.carry(game)
    bench.restart(while_down=f"d4{victim}")
    bench.wait(2)
    assert doubted(bench) == [5]
    bench.carry(reply)
    assert (bench.moves, doubted(bench)) == (f"{game} d4{victim} {reply}", [])


def test_castling_meanwhile_is_no_packing_up_and_the_order_is_a_doubt(bench):
    bench.carry(ITALIAN)
    bench.restart(magnets=board_after(bench, f"{ITALIAN} e1g1 e8g8 d2d4"))
    bench.wait(5)
    bench.carry("c5d4 f3d4 e5d4")
    assert sorted(bench.moves.split()) == sorted(f"{ITALIAN} e1g1 e8g8 d2d4 c5d4 f3d4 e5d4".split())
    assert (doubted(bench), bench.was_ever(Stage.LEFT)) == ([7], False)


def test_the_next_move_tells_whose_turn_it_is(bench):
    bench.carry(FRENCH)
    bench.restart(while_down="a2a3 h7h6 a3a4")
    bench.carry("g8f6 b1c3")
    assert bench.moves == f"{FRENCH} a2a3 h7h6 a3a4 g8f6 b1c3"


@pytest.mark.parametrize(("lifted", "put"), [("c7", "c5"), ("d5", "d5"), ("f8", "b4")])
def test_a_piece_may_be_in_the_hand_when_the_power_returns(bench, lifted, put):
    bench.carry(FRENCH)
    bench.restart(magnets=board_after(bench, f"{FRENCH} b1c3") & ~bench.squares(lifted))
    bench.do(f"0.5 +{put} 3")
    move = "" if lifted == put else lifted + put
    assert bench.moves == f"{FRENCH} b1c3 {move}".strip()


def test_too_many_missed_moves_leave_the_game_incomplete_and_not_packed_up(bench):
    bench.carry(ITALIAN)
    missed = "e1g1 e8g8 d1e2 d8e7 f1d1 f8d8 h2h3 h7h6 c4f1 c5f8 a2a3 a7a6 d2d3 d7d6 g2g3 g7g6"
    bench.restart(magnets=board_after(bench, f"{ITALIAN} {missed}"))
    bench.carry("b2b4 b7b5 c2c3")
    assert (bench.moves, bench.game.incomplete, bench.was_ever(Stage.LEFT)) == (
        ITALIAN,
        True,
        False,
    )


def test_random_missed_moves_are_found_or_doubted():
    found = 0
    for seed in range(40):
        random = Random(seed)
        stored, missed = random.randrange(2, 24), seed % 4 + 1
        moves = [move.uci() for move in random_game(Setup(), random, stored + missed)]
        bench = Bench(white_end=random.choice("ab"))
        bench.play(" ".join(moves[:stored]))
        bench.restart(magnets=board_after(bench, " ".join(moves)))
        bench.wait(5)
        assert bench.game.stage is Stage.PLAYING
        found += bench.moves.split() == moves or bool(bench.game.doubts)
    assert found >= 37  # a piece that moved twice may have got there in one


def test_a_game_that_was_packed_up_during_a_restart_is_kept(bench):
    bench.carry("e2e4 e7e5")
    bench.restart(while_down="e4e2 e5e7")
    assert (bench.game.stage, bench.moves) == (Stage.RESET, "e2e4 e7e5")


@pytest.mark.parametrize("presses", [False, True])
def test_packing_up_that_was_stored_as_moves_is_dropped_or_doubted(bench, presses):
    bench.play(PIANISSIMO, presses)
    bench.carry("f3g1 c6b8", pause=1)
    bench.restart(magnets=START_SQUARES)
    expected = (PIANISSIMO, []) if presses else (f"{PIANISSIMO} f3g1 c6b8", [11, 12])
    assert (bench.game.stage, bench.moves, doubted(bench)) == (Stage.RESET, *expected)


@pytest.mark.parametrize("seed", range(12))
def test_a_cut_at_any_point_of_packing_up_adds_no_move_without_a_doubt(seed):
    random, bench = Random(seed), Bench()
    bench.play(PIANISSIMO, presses=seed % 2)
    scans = set_up_again(bench.magnets, bench.time, seed)
    off = random.randrange(6)
    on = off + random.randrange(8)
    bench.play_scans(scans[:off], wait=0)
    bench.time = scans[on].time
    bench.restart(magnets=scans[on].closed)
    bench.play_scans(scans[on + 1 :])
    assert bench.game.stage is Stage.RESET
    assert bench.moves == PIANISSIMO or (bench.moves.startswith(PIANISSIMO) and doubted(bench))


@pytest.mark.parametrize("missed", ["d2d4", "d2d4 d7d5", "e2e4 d7d5 e4d5 d8d5"])
@pytest.mark.parametrize("after_a_game", [False, True])
def test_a_game_begun_while_booting_is_recovered(bench, missed, after_a_game):
    if after_a_game:
        bench.carry(PIANISSIMO)
        bench.restart(magnets=board_after(bench, missed))
        assert (bench.game.stage, bench.moves) == (Stage.RESET, PIANISSIMO)
        bench.next_game()
    else:
        boot(bench, board_after(bench, missed))
    seen = "g8f6" if missed == "d2d4" else "g1f3"
    bench.carry(seen)
    assert (bench.moves, bench.game.white_end) == (f"{missed} {seen}", bench.white_end)


@pytest.mark.parametrize("seed", range(12))
def test_a_board_that_is_found_half_set_up_starts_no_game(seed):
    random, bench = Random(seed), Bench()
    moves = random_game(Setup(), random, random.randrange(1, 9))
    boot(bench, board_after(bench, " ".join(move.uci() for move in moves)))
    bench.play_scans(set_up_again(bench.magnets, bench.time, seed, pace=2))
    assert bench.game.stage is Stage.READY
    assert not any(tracked.moves for tracked in bench.history)
