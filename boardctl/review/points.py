"""What one move plainly does, for a fault that no short line accounts for."""

import chess

from boardctl.review.lines import Step
from boardctl.review.material import exchange, is_in_danger, value_at
from boardctl.review.wording import listed, piece_on

_SLIDERS = (chess.BISHOP, chess.ROOK, chess.QUEEN)


def point_of(step: Step, after: Step | None = None) -> str | None:
    """Such as "attacking the rook on b1". `after` is the move that it answers."""
    board, square = step.after, step.move.to_square
    if step.move.promotion:
        return f"making a {chess.piece_name(step.move.promotion)}"
    if step.before.is_castling(step.move) or exchange(board, square)[0]:
        return None
    if words := _pin(step) or _attack(step):
        return words
    is_taking_back = after and after.taken and after.move.to_square == square
    if step.taken and not is_taking_back and step.before.piece_at(square):
        return f"taking {piece_on(step.before, square)}"
    return None


def _pin(step: Step) -> str | None:
    board, pinner = step.after, step.move.to_square
    if board.piece_type_at(pinner) not in _SLIDERS or board.is_check():
        return None
    theirs = board.occupied_co[board.turn]
    for front in board.attacks(pinner) & theirs & ~board.pawns & ~board.kings:
        without = board.occupied & ~chess.BB_SQUARES[front]
        for behind in chess.SquareSet(theirs & (board.kings | board.queens)):
            if (
                front in chess.SquareSet.between(pinner, behind)
                and pinner in board.attackers(not board.turn, behind, without)
                and pinner not in board.attacks(front)
                and value_at(board, behind) > value_at(board, pinner)
            ):
                target = "king" if behind == board.king(board.turn) else "queen"
                return f"pinning {piece_on(board, front)} to the {target}"
    return None


def _attack(step: Step) -> str | None:
    board, square = step.after, step.move.to_square
    if board.is_pinned(not board.turn, square):
        return None
    targets = [
        piece_on(board, target)
        for target in board.attacks(square) & board.occupied_co[board.turn] & ~board.pawns
        if target != board.king(board.turn)
        and is_in_danger(board, target)
        and not is_in_danger(step.before, target)
        and square not in board.attacks(target)
    ]
    return f"attacking {listed(targets)}" if targets else None
