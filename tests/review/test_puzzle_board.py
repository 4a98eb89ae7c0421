"""A puzzle on the switches."""

import chess
import pytest

from boardctl.model.events import START_SQUARES, as_wired
from boardctl.model.review import Fault
from boardctl.model.setup import Setup
from boardctl.review.puzzle_board import PuzzleBoard
from boardctl.review.puzzles import Puzzle
from tests.support import Hands
from tests.web.stored import record

BACK_RANK = "3r2k1/5ppp/8/8/8/8/3R1PPP/3R2K1 w - - 0 30"
DECOY = "r5k1/5ppp/8/8/8/8/4RPPP/4R1K1 w - - 0 30"


def puzzle(fen, solution):
    fault = Fault("blunder", (), "missedMate", "Why.", "", (), None, tuple(solution.split()))
    game = record(1, 1, "h3", setup=Setup.from_fen("standard", fen))
    return Puzzle(game, 1, "Alice", "Ben", fault)


class Solver(Hands):
    def __init__(self, fen, solution, white_end="a", ignored=0):
        super().__init__()
        self.white_end, self.board = white_end, chess.Board(fen)
        self.puzzle = PuzzleBoard(
            puzzle(fen, solution), white_end, chess.BaseBoard.empty(), ignored
        )
        self.puzzle.see(START_SQUARES)

    def send(self, _, closed):
        self.puzzle.see(closed)

    def wait(self, seconds):
        if seconds >= 1:
            self.puzzle.settle()

    def follow_set_up(self):
        """Does just what the screen says, and gives the pieces that it named."""
        named = []
        while (screen := self.puzzle.screen()).title == "Set up":
            fill, clear = screen.squares
            named += [screen.text.partition(".")[0]] * bool(fill)
            self.arrange(self.closed & ~clear | fill, 1)
        return named

    @property
    def title(self):
        return self.puzzle.screen().title


@pytest.mark.parametrize("white_end", "ab")
def test_the_screen_names_each_piece_and_plays_the_other_side(white_end):
    solver = Solver(DECOY, "e2e8 a8e8 e1e8", white_end)
    assert solver.puzzle.screen().text == "Clear the board."
    named = solver.follow_set_up()
    assert named[:2] == ["White king g1", "White rook e1"] and len(named) == 11
    assert solver.closed == as_wired(solver.board.occupied, white_end)
    assert solver.title == "White to move"
    solver.play("Re8+")
    assert solver.puzzle.screen().text == "Right. Play Rxe8 for them: a8-e8."
    solver.lift("a8", 2)
    assert solver.title == "Their reply"
    solver.place("a8")
    solver.play("Rxe8")
    assert solver.title == "White to move"
    solver.play("Rxe8#")
    assert (solver.title, solver.puzzle.screen().text) == (
        "Solved",
        "Answer: Re8+ Rxe8 Rxe8#. Why.",
    )


def test_a_piece_in_the_hand_is_no_move_and_another_move_fails():
    solver = Solver(BACK_RANK, "d2d8")
    solver.follow_set_up()
    solver.lift("d2", 5)
    solver.place("a5", 5)
    solver.lift("a5")
    assert solver.title == "White to move"
    solver.place("d3", 5)
    assert solver.title == "Not that"


def test_a_tap_vouches_for_a_capture_that_was_not_seen():
    solver = Solver(BACK_RANK, "d2d8")
    solver.follow_set_up()
    solver.lift("d2", 5)
    solver.puzzle.settle(is_tap=True)
    assert solver.title == "Solved"


def test_any_mate_solves_it():
    solver = Solver("6k1/5ppp/8/8/8/8/5PPP/R2R2K1 w - - 0 30", "d1d8")
    solver.follow_set_up()
    solver.play("Ra8#")
    assert solver.title == "Solved"


def test_the_next_puzzle_keeps_the_pieces_that_are_known_to_fit():
    solver = Solver(BACK_RANK, "d2d8")
    solver.follow_set_up()
    solver.play("Rxd8#")
    solver.lift("h7")
    solver.place("h7")
    solver.puzzle = PuzzleBoard(puzzle(BACK_RANK, "d2d8"), "a", solver.puzzle.standing, 0)
    solver.puzzle.see(solver.closed)
    assert solver.follow_set_up() == ["White rook d2", "Black rook d8", "Black pawn h7"]


def test_a_bad_switch_does_not_hold_it_up():
    solver = Solver(BACK_RANK, "d2d8", ignored=chess.BB_A1)
    solver.follow_set_up()
    solver.play("Rxd8#")
    assert solver.closed & chess.BB_A1 and solver.title == "Solved"
