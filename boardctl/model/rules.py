"""What the board can prove about how a game ended."""

from collections.abc import Sequence
from typing import NamedTuple

import chess
import chess.variant

from boardctl.model.game import DRAW, DoubtRecord, Reason, Result


class Ending(NamedTuple):
    result: Result
    reason: Reason | None


UNKNOWN = Ending("*", None)

_REASONS: dict[chess.Termination, Reason] = {
    chess.Termination.CHECKMATE: "checkmate",
    chess.Termination.STALEMATE: "stalemate",
    chess.Termination.INSUFFICIENT_MATERIAL: "too little material",
    chess.Termination.FIVEFOLD_REPETITION: "fivefold repetition",
    chess.Termination.SEVENTYFIVE_MOVES: "75 moves",
}
PROVED_BY_MOVES: frozenset[Reason] = frozenset(
    [*_REASONS.values(), "third check", "king on the hill"]
)
_RESULTS: dict[chess.Color | None, Result] = {chess.WHITE: "1-0", chess.BLACK: "0-1", None: DRAW}


def proved_ending(board: chess.Board) -> Ending | None:
    outcome = board.outcome()
    if outcome is None:
        return None
    by_variant: Reason = "king on the hill" if checks_given(board) is None else "third check"
    return Ending(_RESULTS[outcome.winner], _REASONS.get(outcome.termination, by_variant))


def flag_ending(board: chess.Board, flagged: chess.Color) -> Ending:
    if board.has_insufficient_material(not flagged):
        return Ending(DRAW, "time, no mating material")
    return Ending(_RESULTS[not flagged], "time")


def draw_claim(board: chess.Board) -> Reason | None:
    """A claim that the position on the board supports; not one that a next move would."""
    if board.is_fifty_moves():
        return "50 moves"
    return "threefold repetition" if board.is_repetition(3) else None


def checks_given(board: chess.Board) -> tuple[int, int] | None:
    """By White and by Black, in Three-check."""
    if not isinstance(board, chess.variant.ThreeCheckBoard):
        return None
    return 3 - board.remaining_checks[chess.WHITE], 3 - board.remaining_checks[chess.BLACK]


def rests_on_a_guess(board: chess.Board, ending: Ending, doubts: Sequence[DoubtRecord]) -> bool:
    """Whether a reading that the switches fit as well would have ended otherwise."""
    last = board.peek()
    if ending.reason == "stalemate" and last.promotion == chess.QUEEN:
        as_rook = chess.Move(last.from_square, last.to_square, chess.ROOK)
        doubts = [*doubts, DoubtRecord(len(board.move_stack), ((as_rook.uci(),),))]
    return rests_on_a_doubt(board, ending, doubts)


def rests_on_a_doubt(board: chess.Board, ending: Ending, doubts: Sequence[DoubtRecord]) -> bool:
    return any(
        _result_with(board, doubt.ply, [chess.Move.from_uci(uci) for uci in line]) != ending.result
        for doubt in doubts
        for line in doubt.alternatives
    )


def _result_with(board: chess.Board, ply: int, line: Sequence[chess.Move]) -> Result | None:
    other = board.copy()
    later = [other.pop() for _ in range(len(board.move_stack) - ply + 1)][::-1]
    for move in (*line, *later[len(line) :]):
        other.push(move)
    ending = proved_ending(other)
    return ending.result if ending else None
