"""What the computer makes of the player's move, and of their offer of a draw."""

import chess

JUDGING_NODES = 20_000

LOSING = -150  # centipawns
LEVEL = 30
EARLIEST_DRAW = 30  # the move number, unless the pieces are few
FEW_PIECES = 12


def accepts_draw(board: chess.Board, score: int) -> bool:
    """When it is losing, or is no better in a game that has been played out."""
    is_late = board.fullmove_number >= EARLIEST_DRAW or board.occupied.bit_count() <= FEW_PIECES
    return score <= (LEVEL if is_late else LOSING)
