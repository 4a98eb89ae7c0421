"""How likely a player is to choose a move: a glance at the material, no search."""

import chess
from chess import BB_SQUARES, Square

from boardctl.core.reading import costs
from boardctl.core.reading.lines import Line
from boardctl.core.reading.steps import Step

_PAWNS_WORTH = {
    None: 1,  # the empty target of an en passant capture
    chess.PAWN: 1,
    chess.KNIGHT: 3,
    chess.BISHOP: 3,
    chess.ROOK: 5,
    chess.QUEEN: 9,
    chess.KING: 100,
}


def surprise(line: Line, step: Step) -> float:
    if step.surprise is None:
        step.surprise = costs.CASTLING if step.is_castling else _surprise(line, step)
    return step.surprise


def _surprise(line: Line, step: Step) -> float:
    board, move = line.board, step.move
    risk = _risk(board, move.from_square, move.to_square)
    if step.touched & line.waiters:
        gain = _PAWNS_WORTH[board.piece_type_at(move.to_square)] - risk
        if gain < 0:
            return costs.LOSING_CAPTURE if gain >= -3 else costs.RUINOUS_CAPTURE
        if line.step is not None and line.step.swapped & step.swapped:
            return costs.RECAPTURE
        return (costs.EVEN_CAPTURE, costs.PAWN_GAINED, costs.WINNING_CAPTURE)[min(gain, 2)]
    if board.is_check():
        cost = costs.ANSWER_TO_CHECK
    elif move.promotion or _risk(board, move.from_square, move.from_square):
        cost = costs.ESCAPE
    else:
        cost = costs.QUIET_MOVE
    return cost + costs.HANGS_PIECE if risk else cost


def _risk(board: chess.Board, origin: Square, target: Square) -> int:
    """The pawns' worth lost if the piece from `origin` is taken on `target`."""
    others = board.occupied & ~BB_SQUARES[origin]
    attackers = board.attackers_mask(not board.turn, target, others)
    if not attackers:
        return 0
    worth = _PAWNS_WORTH[board.piece_type_at(origin)]
    if not board.attackers_mask(board.turn, target, others) & others:
        return worth
    cheapest = min(_PAWNS_WORTH[board.piece_type_at(s)] for s in chess.scan_forward(attackers))
    return max(0, worth - cheapest)
