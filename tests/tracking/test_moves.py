"""One move at a time, made in each of the ways that hands make it."""

import pytest

from boardctl.model.setup import Setup
from boardctl.tracking.view import Doubt, Stage
from tests.tracking.bench import Bench

QUEENS_GAMBIT = "d2d4 d7d5 c2c4"
READY_TO_CASTLE_LONG = "d2d4 d7d5 b1c3 b8c6 c1f4 c8f5 d1d2 d8d7 h2h3"
PAWN_ON_THE_SEVENTH = "h2h4 g7g5 h4g5 a7a6 g5g6 a6a5 g6h7 a5a4"


def test_a_move_is_shown_at_once_and_settled_within_a_second():
    bench = Bench()
    bench.do("-c2 0.5 +c4 0.02")
    assert (bench.moves, bench.game.settled) == ("c2c4", 0)
    assert bench.game.disturbed_since == 1
    bench.wait(0.9)
    assert bench.game.settled == 1
    assert bench.game.disturbed_since is None


def test_the_end_that_moves_first_is_whites(bench):
    assert (bench.game.stage, bench.game.white_end) == (Stage.READY, None)
    bench.carry("g1f3 c7c5")
    assert (bench.moves, bench.game.white_end) == ("g1f3 c7c5", bench.white_end)


def test_a_quiet_board_needs_no_attention(bench):
    bench.carry("e2e4", pause=10)
    assert bench.tracker.deadline is None


def test_the_reading_is_the_same_object_until_it_changes(bench):
    bench.carry("e2e4")
    tracked = bench.game
    bench.wait(10)
    assert bench.game is tracked
    bench.do("-a7 0.3 +a7 2")
    assert bench.game.moves is tracked.moves


def test_bounce_makes_no_move_flicker():
    bench = Bench()
    bench.do("-d2 .004 +d2 .004 -d2 .5 +d4 .004 -d4 .004 +d4 2")
    shown = [len(tracked.moves) for tracked in bench.history]
    assert shown == sorted(shown)
    assert bench.moves == "d2d4"


@pytest.mark.parametrize(
    "hand",
    [
        "-d5 .4 -c4 .4 +c4",
        "-c4 1.2 -d5 .4 +c4",
        "-d5 .4 -c4 .015 +c4",
        "-c4 .1 +c4 .05 -d5",
        "-d5 .1 +c5 .03 -c5 .3 -c4 .3 +c4",
    ],
    ids=["mover first", "victim first", "snatched", "slid", "trips a neighbour"],
)
def test_a_capture(bench, hand):
    bench.carry(QUEENS_GAMBIT)
    bench.do(f"{hand} 0.1")
    assert bench.moves == f"{QUEENS_GAMBIT} d5c4"


def test_a_piece_that_never_comes_back_has_captured(bench):
    bench.carry(QUEENS_GAMBIT)
    bench.do("-d5 8")
    bench.close()
    assert (bench.moves, bench.game.doubts) == (f"{QUEENS_GAMBIT} d5c4", (Doubt(4),))
    assert bench.game.guessed


def test_a_press_shows_an_unseen_capture_at_once(bench):
    bench.carry(QUEENS_GAMBIT)
    bench.do("-d5 0.4 black")
    assert (bench.moves, bench.game.settled) == (f"{QUEENS_GAMBIT} d5c4", 4)


@pytest.mark.parametrize(("landing", "move"), [("+c5", " c4c5"), ("+c4", "")])
def test_a_piece_that_is_only_held_has_not(bench, landing, move):
    bench.carry(f"{QUEENS_GAMBIT} e7e6")
    bench.do(f"-c4 12 {landing} 3")
    assert bench.moves == f"{QUEENS_GAMBIT} e7e6{move}"
    assert bench.game.takebacks == 0


def test_a_slide_shows_which_victim_never_opened(bench):
    opening = "e2e4 h7h5 d2d4 a7a6 d4d5 g7g6 a2a3 c7c6 b2b3 c6d5"
    bench.carry(opening)
    bench.do("-d1 .1 +e2 .1 -e2 .1 +f3 .1 -f3 .1 +g4 .1 -g4 6")
    assert bench.moves == f"{opening} d1h5"


def test_a_recapture_shows_which_victim_never_opened(bench):
    opening = "d2d4 c7c5 g1f3 e7e5"
    bench.carry(opening)
    bench.do("-d4 4")
    bench.carry("f8c5 f3e5")
    assert (bench.moves, bench.game.doubts) == (f"{opening} d4c5 f8c5 f3e5", ())


def test_a_slide_that_rests_halfway_is_one_move_and_no_takeback(bench):
    bench.carry("e2e4 e7e5")
    bench.do("-f1 .1 +e2 .1 -e2 .1 +d3 4 -d3 .1 +c4 .1 -c4 .1 +b5 2")
    assert (bench.moves, bench.game.takebacks) == ("e2e4 e7e5 f1b5", 0)


def test_a_piece_may_be_tried_on_several_squares(bench):
    bench.carry("e2e4 g8h6 h6f6 f6g8 b8c6")
    assert bench.moves == "e2e4 b8c6"


def test_a_reply_may_begin_before_the_move_lands(bench):
    bench.do("-g1 .2 -d7 .1 +f3 .1 -c2 .1 +d5 .2 +c4 2")
    assert bench.moves == "g1f3 d7d5 c2c4"


def test_knocked_pieces_are_no_moves(bench):
    bench.carry(QUEENS_GAMBIT)
    bench.do("-d5 .1 -c4 .1 -d4 .1 -e7 3 +d4 1 +e7 1 +c4 1 +d5 2")
    bench.carry("e7e6")
    assert bench.moves == f"{QUEENS_GAMBIT} e7e6"
    assert not bench.was_ever(Stage.LEFT)


@pytest.mark.parametrize(
    "hand",
    [
        "-e8 .4 +c8 .6 -a8 .4 +d8",
        "-a8 .4 +d8 3 -e8 .4 +c8",
        "-a8 .1 -e8 .4 +d8 .1 +c8",
        "-e8 .1 +d8 1.5 -d8 .1 +c8 .5 -a8 .4 +d8",
        "-e8 .4 +c8 8 -a8 .4 +d8",
    ],
    ids=["king first", "rook first", "two hands", "king slid", "rook late"],
)
def test_castling(bench, hand):
    bench.carry(READY_TO_CASTLE_LONG)
    bench.do(f"{hand} 0.1")
    assert bench.moves == f"{READY_TO_CASTLE_LONG} e8c8"
    bench.wait(2)
    assert bench.game.takebacks == 0


def test_half_a_castling_is_pointed_towards_the_rest(bench):
    bench.carry(READY_TO_CASTLE_LONG)
    bench.do("-e8 .4 +c8 6")
    assert (bench.game.fill, bench.game.clear) == (bench.squares("d8"), bench.squares("a8"))


@pytest.mark.parametrize(
    "hand",
    ["-b4 .4 +c3 1 -c4", "-c4 1 -b4 .4 +c3", "-b4 .3 -c4 .3 +c3"],
    ids=["victim last", "victim first", "victim between"],
)
def test_en_passant(bench, hand):
    opening = "h2h3 b7b5 g2g3 b5b4 c2c4"
    bench.carry(opening)
    bench.do(f"{hand} 2")
    assert bench.moves == f"{opening} b4c3"


@pytest.mark.parametrize("wait", [0.5, 3, 9])
@pytest.mark.parametrize(
    ("before", "after"),
    [("", "g8f6 g1f3"), ("c7d6", "g1f3"), ("g8f6", "g1f3 b8c6"), ("g8f6 g1f3 e7d6", "b1c3")],
)
def test_an_en_passant_victim_may_be_left_standing(bench, wait, before, after):
    game = "e2e4 a7a6 e4e5 d7d5 e5d6"
    bench.carry(game)
    bench.wait(wait)
    bench.carry(before)
    bench.do(f"{wait} -d5 2")
    bench.carry(after)
    assert bench.moves.split() == f"{game} {before} {after}".split()


def test_a_promotion_is_a_queen_and_no_doubt(bench):
    bench.carry(f"{PAWN_ON_THE_SEVENTH} h7g8", pause=1.5)
    bench.do("-g8 2.5 +g8 2")
    assert (bench.moves, bench.game.doubts) == (f"{PAWN_ON_THE_SEVENTH} h7g8q", ())


def test_a_knights_move_reveals_an_underpromotion(bench):
    bench.carry(f"{PAWN_ON_THE_SEVENTH} h7g8 b7b6 b2b3 c7c6 g8f6")
    assert bench.moves == f"{PAWN_ON_THE_SEVENTH} h7g8n b7b6 b2b3 c7c6 g8f6"


def test_the_other_king_reveals_an_underpromotion(bench):
    bench.carry(f"{PAWN_ON_THE_SEVENTH} h7g8 f7f6 b2b3 e8f7")
    assert bench.moves == f"{PAWN_ON_THE_SEVENTH} h7g8r f7f6 b2b3 e8f7"


@pytest.mark.parametrize("hand", ["-f8 .2 -g8 .4 +g8 .2 +f8", "-g8 .1 -f8 .5 +g8 .3 +f8"])
def test_chess960_castling_that_changes_no_square(new_bench, hand):
    bench = new_bench(Setup("chess960", 3))
    bench.carry("d2d4")
    bench.do(f"{hand} 2")
    assert bench.moves == "d2d4 f8g8"


def test_adjusting_king_and_rook_in_turn_is_no_castling(new_bench):
    bench = new_bench(Setup("chess960", 3))
    bench.carry("d2d4")
    bench.do("-f8 .3 +f8 .5 -g8 .3 +g8 5")
    assert bench.moves == "d2d4"


@pytest.mark.parametrize(
    "back",
    ["c4c2 d5d7", "d5d7 c4c2"],
    ids=["last first", "out of order"],
)
def test_a_takeback_of_two_plies(bench, back):
    bench.carry(f"{QUEENS_GAMBIT} {back}")
    assert (bench.moves, bench.game.taken_back_to) == ("d2d4", 1)
    bench.carry("g8f6")
    assert bench.moves == "d2d4 g8f6"


def test_a_capture_can_be_taken_back(bench):
    bench.carry(f"{QUEENS_GAMBIT} d5c4")
    bench.do("-c4 .4 +d5 .8 +c4 2")
    assert (bench.moves, bench.game.takebacks) == (QUEENS_GAMBIT, 1)


def test_a_takeback_counts_though_another_move_follows_at_once(bench):
    bench.carry(QUEENS_GAMBIT)
    bench.carry("c4c2", pause=0.5)
    bench.carry("g1f3")
    assert (bench.game.takebacks, bench.game.taken_back_to) == (1, 2)
