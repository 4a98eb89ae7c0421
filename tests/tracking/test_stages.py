"""Starting a game, ending it, and what the pieces do afterwards."""

import chess
import pytest

from boardctl.model.events import START_SQUARES
from boardctl.model.setup import Setup
from boardctl.tracking.tracker import Tracker
from boardctl.tracking.view import Stage

SCOTCH = "e2e4 e7e5 g1f3 b8c6 d2d4 e5d4 f3d4 f8c5"
SCHOLARS_MATE = "e2e4 e7e5 f1c4 b8c6 d1h5 g8f6 h5f7"
KINGS_OUT = "d2d3 d7d6 e1d2 e8d7 d2e3 d7c6 a2a3 a7a6"


def test_setting_up_names_the_squares_that_are_wrong():
    tracked = Tracker(Setup(), 0.0, START_SQUARES & ~0b111 | 1 << 30).game
    assert (tracked.stage, tracked.fill, tracked.clear) == (Stage.SETTING_UP, 0b111, 1 << 30)


@pytest.mark.parametrize("there_and_back", ["b1c3 c3b1", "c2c4 g8f6 d2d4 d4d2 f6g8 c4c2"])
def test_a_false_start_leaves_the_board_ready_for_either_end(bench, there_and_back):
    bench.carry(there_and_back)
    tracked = bench.game
    assert (tracked.stage, tracked.moves, tracked.white_end) == (Stage.READY, (), None)
    bench.white_end = "a" if bench.white_end == "b" else "b"
    bench.carry("e2e4")
    assert (bench.moves, bench.game.white_end) == ("e2e4", bench.white_end)
    assert not bench.was_ever(Stage.RESET)


def test_the_start_position_may_arise_in_play(bench):
    game = "b1c3 b8a6 c3b1 a6b8 g1h3 g8f6 h3g1 f6g8 d2d4"
    bench.carry(game)
    assert bench.moves == game
    assert not bench.was_ever(Stage.RESET)


def test_packing_up_ends_the_game_at_its_last_rest(bench):
    bench.carry(SCOTCH, pause=4)
    began = bench.time
    bench.carry("d4b3", pause=0.3)  # legal, and no part of the game
    bench.pack_up()
    assert (bench.game.stage, bench.moves) == (Stage.RESET, SCOTCH)
    assert bench.game.disturbed_since == began


def test_packing_up_by_legal_moves_adds_none(bench):
    bench.carry(f"{SCOTCH} c1e3 d8f6", pause=4)
    bench.carry("e3c1 c5f8", pause=1)
    bench.pack_up()
    assert bench.moves == f"{SCOTCH} c1e3 d8f6"


def test_unwinding_a_whole_game_is_packing_up(bench):
    game = "e2e4 e7e5 d2d3 d7d6 a2a3 a7a6 h2h3 h7h6"
    bench.carry(game, pause=4)
    bench.carry(" ".join(move[2:] + move[:2] for move in reversed(game.split())), pause=0.6)
    assert (bench.game.stage, bench.moves) == (Stage.RESET, game)


@pytest.mark.parametrize("pieces", range(1, 6))
def test_closing_partway_through_packing_up_keeps_the_game(bench, pieces):
    game = "d2d4 g8f6 c2c4 e7e6 b1c3 f8b4"
    bench.carry(game, pause=4)
    homeward = ["c4c2", "b4f8", "d4d2", "f6g8", "e6e7"][:pieces]
    bench.carry(" ".join(homeward), pause=0.4)
    bench.wait(12)
    assert bench.game.disturbed_since is not None
    bench.close()
    assert (bench.moves, bench.game.settled) == (game, 6)


def test_packing_up_may_pass_through_an_earlier_position(bench):
    game = "d2d4 g8f6 c2c4 e7e6 b1c3 f8b4"
    bench.carry(game, pause=4)
    bench.carry("b4f8 c4c2 c3b1 e6e7 f6g8", pause=0.4)
    bench.wait(12)
    assert bench.game.disturbed_since is not None
    assert bench.moves == game
    bench.close()
    assert bench.moves == game


def test_a_long_takeback_is_believed_when_play_goes_on(bench):
    bench.carry("d2d4 g8f6 c2c4 e7e6 b1c3 f8b4 b4f8 c3b1 e6e7 c4c2 f6g8 d7d5")
    assert (bench.moves, bench.game.taken_back_to) == ("d2d4 d7d5", 1)
    assert bench.game.disturbed_since is None


def test_a_swept_board_has_been_left(bench):
    bench.carry(SCOTCH, pause=4)
    bench.do("-d4 .1 -c5 .1 -c6 .1 -e4 .1 -e1 .1 -d1 .1 -c1 .1 -b1 1")
    assert (bench.game.stage, bench.moves) == (Stage.LEFT, SCOTCH)


def test_play_goes_on_once_an_upset_board_is_restored(bench):
    bench.carry(SCOTCH, pause=4)
    fallen = ["d4", "c5", "c6", "e4", "e1", "d1", "c1", "b1"]
    bench.do(" ".join(f"{sign}{square} .6" for sign in "-+" for square in fallen))
    bench.carry("c1e3")
    assert (bench.game.stage, bench.moves) == (Stage.PLAYING, f"{SCOTCH} c1e3")


def test_a_king_laid_down_captures_nothing(bench):
    game = "d2d4 e7e6 c2c3 f8b4 a2a3 b4c3 b1d2 c3d2"
    bench.carry(game)
    bench.do("-e1 15")
    bench.close()
    assert bench.moves == game


def test_a_king_laid_down_has_not_moved_though_the_clock_is_pressed(bench):
    bench.carry(KINGS_OUT)
    bench.do("-e3 2 white 10")
    assert bench.moves == KINGS_OUT


@pytest.mark.parametrize("kings", ["e3e4 c6d5", "c6d5 e3e4", "e3d4 c6e5", "c6e5 e3e4"])
def test_result_kings_are_no_moves(bench, kings):
    bench.carry(KINGS_OUT, pause=4)
    began = bench.time
    bench.carry(kings, pause=0.9)
    bench.wait(1)
    assert (bench.game.stage, bench.moves) == (Stage.LEFT, KINGS_OUT)
    assert bench.game.disturbed_since == began
    bench.pack_up()
    assert (bench.game.stage, bench.moves) == (Stage.RESET, KINGS_OUT)


def test_one_king_may_walk_to_the_centre(bench):
    game = f"{KINGS_OUT} e3e4 c6c5 e4e3 c5d5"
    bench.carry(game)
    assert bench.moves == game
    assert not bench.was_ever(Stage.LEFT)


def test_analysis_after_mate_adds_no_moves_and_loses_none(bench):
    bench.carry(SCHOLARS_MATE)
    bench.do("-f7 .4 +h5 .6 +f7 3")
    bench.carry("f6g8 g7g6 h5f3 g8f6 g1e2")
    assert (bench.moves, bench.game.settled) == (SCHOLARS_MATE, 7)
    assert not bench.game.incomplete
    bench.pack_up()
    assert (bench.game.stage, bench.moves) == (Stage.RESET, SCHOLARS_MATE)


@pytest.mark.parametrize("ending", ["close", "pack_up"])
def test_one_other_move_tried_leaves_the_mate_standing(bench, ending):
    bench.carry(SCHOLARS_MATE)
    bench.do("-f7 .4 +h5 .6 +f7 3")
    bench.carry("h5f3", pause=20)
    assert bench.moves == SCHOLARS_MATE
    getattr(bench, ending)()
    assert (bench.moves, bench.game.takebacks) == (SCHOLARS_MATE, 0)


def test_a_slide_may_rest_on_a_mating_square(new_bench):
    bench = new_bench(Setup.from_fen("standard", "8/Q7/5K1k/7p/8/8/8/8 w - - 0 1"))
    bench.do("-a7 .4 +g7 1.5")
    assert (bench.moves, bench.game.settled) == ("a7g7", 1)
    bench.do("-g7 .1 +h7 4")
    assert bench.moves == "a7h7"


def test_another_move_that_is_pressed_reopens_the_game(bench):
    bench.carry(SCHOLARS_MATE)
    bench.do("-f7 .4 +h5 .6 +f7 3 -h5 .4 +f3 .3 white")
    assert bench.moves == SCHOLARS_MATE.replace("h5f7", "h5f3")


@pytest.mark.parametrize(
    "hand",
    [
        "-e1 .4 +d5 .4 -e8 .4 -e4 .4 +e4",
        "-e4 .4 -e1 .4 +e4 3 -e8 .4 +d5",
        "-e1 .2 -e8 .4 -e4 .3 +e4 .3 -e5 .3 +e5",
        "-e1 .4 -e4 .3 +e4 .3 +h4 .5 -e8 .4 +d5",
    ],
    ids=["second king", "first king", "both kings", "pawn set aside"],
)
def test_a_result_king_may_replace_a_pawn(bench, hand):
    game = "e2e4 e7e5 g1f3 b8c6"
    bench.carry(game, pause=4)
    bench.do(f"{hand} 5")
    assert (bench.game.stage, bench.moves) == (Stage.LEFT, game)


@pytest.mark.parametrize(
    "hand",
    [
        "-d4 .4 +d2",
        "-e1 .4 +d5",
        "-d4 .2 -e4 .2 -c6",
        "-e1 .2 -e8",
        "-d4 .4 +e2 .5 -c6 .4 +b8",
        "-c5 .4 +f8",
    ],
    ids=["piece home", "result king", "clearing", "both kings", "legal moves", "last move back"],
)
def test_packing_up_is_suspected_from_its_first_signs(bench, hand):
    bench.play(SCOTCH, presses=True)
    bench.do(f"{hand} 0.5")
    assert bench.game.leaving
    bench.wait(30)
    assert bench.game.leaving


@pytest.mark.parametrize(
    "hand",
    ["-g2", "-e1", "-d4", "-c6 .5 -d4", "-d4 .4 +f3", "-d4 .4 +e2", "-d4 .4 +b3 3 -b3 .4 +d4"],
)
def test_a_move_or_a_piece_in_the_hand_is_no_sign_of_it(bench, hand):
    bench.play(SCOTCH, presses=True)
    bench.do(f"{hand} 30")
    assert not any(tracked.leaving for tracked in bench.history)


@pytest.mark.parametrize("pause", [0.4, 1.5, 6])
@pytest.mark.parametrize("restarts", [False, True])
def test_a_game_that_is_boxed_and_rebuilt_gains_no_moves(bench, pause, restarts):
    bench.carry(SCOTCH, pause=4)
    position = bench.magnets
    bench.scan(0)
    bench.wait(60)
    if restarts:
        bench.restart()
        bench.wait(1)
    assert bench.game.stage is Stage.LEFT
    capturers = bench.squares("c5 d4")
    for square in [*chess.SquareSet(position & ~capturers), *chess.SquareSet(capturers)]:
        bench.scan(bench.magnets | 1 << square)
        bench.wait(pause)
        assert bench.moves == SCOTCH
    bench.carry("c1e3")
    assert (bench.game.stage, bench.moves) == (Stage.PLAYING, f"{SCOTCH} c1e3")
    assert (bench.game.doubts, bench.game.takebacks) == ((), 0)


def test_a_mate_is_kept_though_packing_up_begins_at_once(bench):
    bench.carry(SCHOLARS_MATE, pause=0.5)
    bench.pack_up()
    assert bench.moves == SCHOLARS_MATE


def test_taking_a_mate_back_and_playing_on_reopens_the_game(bench):
    bench.carry(SCHOLARS_MATE)
    bench.do("-f7 .4 +h5 .6 +f7 3")
    assert bench.moves == SCHOLARS_MATE
    bench.carry("h5f3 d7d6")
    assert bench.moves == SCHOLARS_MATE.replace("h5f7", "h5f3 d7d6")
    assert bench.game.takebacks == 1


@pytest.mark.parametrize(
    ("variant", "game", "more"),
    [
        ("kingofthehill", f"{KINGS_OUT} e3e4", "h7h6"),
        ("threecheck", "e2e4 e7e5 f1c4 a7a6 c4f7 e8f7 d1h5 g7g6 h5g6", "h7g6"),
        ("standard", " ".join(["g1f3 g8f6 f3g1 f6g8"] * 4), "e2e4"),
    ],
    ids=["hill", "third check", "fivefold"],
)
def test_no_game_goes_past_a_proved_ending(new_bench, variant, game, more):
    bench = new_bench(Setup(variant))
    bench.carry(f"{game} {more}")
    bench.close()
    assert bench.moves == game


def test_a_first_move_straight_after_setting_up_is_kept(bench):
    bench.carry(SCOTCH, pause=4)
    bench.pack_up()
    bench.do("-d2 0.005")
    bench.next_game()
    bench.do("0.3 +d4 1")
    assert bench.moves == "d2d4"


@pytest.mark.parametrize("closed_first", [False, True])
def test_the_next_game_starts_with_a_piece_off_centre(bench, closed_first):
    bench.carry(SCOTCH, pause=4)
    if closed_first:
        bench.close()
        bench.next_game()
    bench.pack_up(leaving_out="f8")
    if not closed_first:
        assert (bench.game.stage, bench.moves) == (Stage.RESET, SCOTCH)
        bench.next_game()
    bench.wait(1)
    assert (bench.game.stage, bench.game.fill) == (Stage.SETTING_UP, bench.squares("f8"))
    bench.carry("c2c4 e7e5")
    assert bench.moves == "c2c4 e7e5"


def test_analysis_after_closing_starts_no_game(bench):
    bench.carry("e2e4 e7e5")
    bench.close()
    bench.next_game()
    del bench.history[:-1]
    bench.do("-e4 .5 -e5 2 +e4 1 +e5 2")
    bench.carry("g1f3 b8c6 f1b5")
    bench.pack_up()
    assert not any(tracked.moves for tracked in bench.history)
    assert bench.game.stage is Stage.READY
