"""Pieces and squares in words."""

from collections import Counter
from collections.abc import Iterable, Sequence

import chess

_NUMBERS = ("no", "a", "two", "three", "four", "five", "six")


def name_at(board: chess.Board, square: chess.Square) -> str:
    return chess.piece_name(board.piece_type_at(square) or chess.PAWN)


def piece_on(board: chess.Board, square: chess.Square) -> str:
    return f"the {name_at(board, square)} on {chess.square_name(square)}"


def listed(parts: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def counted(pieces: Iterable[chess.PieceType]) -> str:
    """Such as "a rook and two pawns"."""
    counts = sorted(Counter(pieces).items(), reverse=True)
    return listed([f"{_NUMBERS[n]} {chess.piece_name(kind)}{'s' * (n > 1)}" for kind, n in counts])
