"""Illegal moves, and takebacks from the menu."""

from random import Random

import chess
import pytest

from boardctl.model.setup import Setup
from boardctl.tracking.view import Doubt, Stage
from tests.tracking.bench import Bench, carried, random_game

FRENCH = "e2e4 e7e6 d2d4 d7d5"
IN_CHECK = f"{FRENCH} a2a4 f8b4"


def hints(bench):
    return bench.game.fill, bench.game.clear


@pytest.mark.parametrize(
    ("game", "illegal", "legal"),
    [(FRENCH, "g1g3", "g1f3"), (FRENCH, "a7a6", "e4e5"), (IN_CHECK, "g1f3", "c2c3")],
    ids=["wrong square", "out of turn", "king left in check"],
)
def test_an_illegal_move_is_pointed_out_until_it_is_put_right(bench, game, illegal, legal):
    origin, target = illegal[:2], illegal[2:]
    bench.carry(game)
    bench.carry(illegal, pause=1)
    assert hints(bench) == (0, 0)
    bench.wait(5)
    assert (bench.moves, *hints(bench)) == (game, bench.squares(origin), bench.squares(target))
    bench.carry(f"{target}{origin} {legal}")
    assert (bench.moves, *hints(bench)) == (f"{game} {legal}", 0, 0)
    assert bench.game.doubts == ()


def test_an_illegal_capture_is_pointed_out(bench):
    bench.carry(IN_CHECK)
    bench.carry("e4d5", pause=6)
    assert (bench.moves, *hints(bench)) == (IN_CHECK, bench.squares("e4"), 0)


def test_a_piece_may_go_straight_from_an_illegal_square_to_a_legal_one(bench):
    bench.carry(FRENCH)
    bench.carry("b1b3", pause=8)
    bench.carry("b3c3")
    assert (bench.moves, *hints(bench)) == (f"{FRENCH} b1c3", 0, 0)


def test_playing_on_out_of_turn_leaves_the_game_incomplete(bench):
    bench.carry(f"{FRENCH} a7a6 g8f6 g1f3 f8e7 c1e3 b8c6")
    assert (bench.moves, bench.game.incomplete) == (FRENCH, True)
    assert (bench.game.stage, bench.game.doubts) == (Stage.PLAYING, (Doubt(4),))
    bench.pack_up()
    assert (bench.game.stage, bench.moves) == (Stage.RESET, FRENCH)
    assert bench.game.incomplete


def test_an_incomplete_game_resumes_when_its_position_is_restored(bench):
    bench.carry(f"{FRENCH} a7a6 g8f6 g1f3")
    assert bench.game.incomplete
    bench.carry("a6a7 f3g1 f6g8 e4e5")
    assert (bench.moves, bench.game.doubts) == (f"{FRENCH} e4e5", ())
    assert not bench.game.incomplete


@pytest.mark.parametrize("delay", [0.1, 0.5])
def test_pressing_the_clock_makes_no_illegal_move_legal(bench, delay):
    bench.carry(FRENCH)
    bench.do(f"-g1 .3 +g3 {delay} white 6")
    assert (bench.moves, *hints(bench)) == (FRENCH, bench.squares("g1"), bench.squares("g3"))


def is_kept_whole_or_up_to_an_illegal_move(random):
    bench, board = Bench(), chess.Board()
    for move in random_game(Setup(), random, random.randrange(4, 30))[:-1]:
        if board.is_en_passant(move):
            break
        bench.carry(carried(board, move))
        board.push(move)
    kept = tuple(board.move_stack)
    origin = random.choice(list(chess.SquareSet(board.occupied_co[board.turn] & ~board.kings)))
    reachable = {move.to_square for move in board.legal_moves if move.from_square == origin}
    target = random.choice(
        [s for s in range(16, 48) if not board.piece_at(s) and s not in reachable]
    )
    bench.carry(chess.Move(origin, target).uci())
    board.push(chess.Move(origin, target))
    for _ in range(10):
        quiet = [
            m for m in board.legal_moves if not board.is_capture(m) and m.from_square != target
        ]
        if quiet:
            move = random.choice(quiet)
            bench.carry(carried(board, move))
            board.push(move)
    bench.close()
    if bench.game.moves == tuple(board.move_stack):
        return True
    assert bench.game.doubts
    return bench.game.moves == kept


def test_illegal_moves_are_not_bridged():
    # Now and then an illegal move looks just like an amendment of the move before it.
    assert sum(is_kept_whole_or_up_to_an_illegal_move(Random(seed)) for seed in range(60)) >= 57


@pytest.mark.parametrize(
    ("last", "fill", "clear", "back"),
    [("g1f3", "g1", "f3", "-f3 .4 +g1"), ("e4d5", "e4", "", "-d5 .4 +e4 .5 +d5")],
)
def test_a_takeback_from_the_menu_guides_the_pieces_back(bench, last, fill, clear, back):
    bench.carry(f"{FRENCH} {last}")
    bench.tracker.take_back(bench.time)
    bench.do("-a2 .3 +a2 10")
    assert (bench.moves, *hints(bench)) == (FRENCH, bench.squares(fill), bench.squares(clear))
    assert (bench.game.takebacks, bench.game.taken_back_to) == (1, 4)
    bench.do(f"{back} 1")
    bench.carry("e4e5")
    assert (bench.moves, *hints(bench)) == (f"{FRENCH} e4e5", 0, 0)
    assert bench.game.takebacks == 1
