"""One puzzle on the wooden board, as a function of the switches and the taps."""

import chess

from boardctl.core.rebuilding import next_piece
from boardctl.formats.notices import PuzzleScreen
from boardctl.model.events import End, Squares, as_wired
from boardctl.review.lines import step_from
from boardctl.review.puzzles import Attempt, Puzzle


class PuzzleBoard:
    """Squares here are the game's; only what comes in and goes out is as wired.

    A switch cannot tell one piece from another, so a square counts as set up only if it is known to
    hold the right piece, or has been empty since.
    """

    def __init__(
        self, puzzle: Puzzle, white_end: End, standing: chess.BaseBoard, ignored: Squares
    ) -> None:
        """`standing` has the pieces known to be on the board. `ignored` are bad switches."""
        self.puzzle, self.attempt = puzzle, Attempt(puzzle)
        self._white_end, self._trusted = white_end, ~as_wired(ignored, white_end) & chess.BB_ALL
        board = self.attempt.board
        same = (s for s, piece in board.piece_map().items() if piece == standing.piece_at(s))
        self._to_lift = self._trusted & ~int(chess.SquareSet(same))
        self._closed = self._lifted = 0
        self._is_set_up = False
        self._reply: chess.Move | None = None  # the other side's, until it has been made

    @property
    def standing(self) -> chess.BaseBoard:
        """The pieces that are known to be on the board now."""
        board = self.attempt.board.copy(stack=False)
        sure = self._closed & ~self._lifted & ~self._to_lift
        for square in chess.SquareSet(board.occupied & ~sure):
            board.remove_piece_at(square)
        return board

    def see(self, closed: Squares) -> None:
        self._closed = as_wired(closed, self._white_end)
        self._to_lift &= self._closed
        if self._is_set_up:
            self._lifted |= self.attempt.board.occupied & ~self._closed

    def settle(self, *, is_tap: bool = False) -> None:
        """The pieces have stood still. A tap vouches for a capture that was too quick to see."""
        board = self.attempt.board
        if self.attempt.state != "open":
            return
        if self._reply or not self._is_set_up:
            if self._fits(board) and (not self._to_lift or (is_tap and self._reply)):
                self._is_set_up, self._reply, self._lifted, self._to_lift = True, None, 0, 0
        elif self._fits(board):
            self._lifted = 0
        elif moves := [move for move in board.legal_moves if self._shows(move, is_tap)]:
            self._play(next(filter(self.attempt.is_right, moves), moves[0]))

    def _fits(self, board: chess.Board) -> bool:
        return not (board.occupied ^ self._closed) & self._trusted

    def _shows(self, move: chess.Move, is_tap: bool) -> bool:
        board = self.attempt.board
        unseen = chess.BB_SQUARES[move.to_square] & board.occupied & self._trusted & ~self._lifted
        is_victim_seen = not (unseen and board.is_capture(move)) or is_tap
        return is_victim_seen and self._fits(step_from(board, move).after)

    def _play(self, move: chess.Move) -> None:
        before = step_from(self.attempt.board.copy(stack=False), move).after
        self._reply = self.attempt.play(move)
        if self.attempt.state == "failed":  # it may have been another capture or promotion
            self._lifted |= chess.BB_SQUARES[move.to_square]
        else:
            self._lifted = 0
        if self._reply and before.is_capture(self._reply):
            self._to_lift = (
                chess.BB_SQUARES[self._reply.to_square] & before.occupied & self._trusted
            )

    def screen(self) -> PuzzleScreen:
        attempt, puzzle, board = self.attempt, self.puzzle, self.attempt.board
        if attempt.state != "open":
            title = "Solved" if attempt.state == "solved" else "Not that"
            return PuzzleScreen(title, f"Answer: {puzzle.answer()}. {puzzle.fault.explanation}")
        fill = board.occupied & ~self._closed & self._trusted
        clear = self._closed & (~board.occupied | self._to_lift) & self._trusted
        if self._reply:
            return self._with_board("Their reply", self._reply_in_words(), fill, clear)
        if self._is_set_up:
            side = chess.COLOR_NAMES[board.turn].title()
            is_first = len(board.move_stack) < puzzle.ply
            text = (
                f"{puzzle.rules} You played {puzzle.played} Find better.".strip()
                if is_first
                else "Go on."
            )
            return self._with_board(f"{side} to move", text, 0, 0)
        if clear:
            is_all = clear == self._closed & self._trusted
            text = "Clear the board." if is_all else f"Take off the {clear.bit_count()} crossed."
            return self._with_board("Set up", text, 0, clear)
        name, square = next_piece(board, "a", fill) or ("", 0)
        text = f"{name}. {fill.bit_count()} to place." if name else ""
        return self._with_board("Set up", text, square, 0)

    def _reply_in_words(self) -> str:
        before = self.attempt.board.copy()
        move = before.pop()
        squares = "-".join(map(chess.square_name, (move.from_square, move.to_square)))
        return f"Right. Play {before.san(move)} for them: {squares}."

    def _with_board(self, title: str, text: str, fill: Squares, clear: Squares) -> PuzzleScreen:
        wired = as_wired(fill, self._white_end), as_wired(clear, self._white_end)
        return PuzzleScreen(title, text, wired)
