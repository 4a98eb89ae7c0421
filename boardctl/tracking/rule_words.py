"""Why a move is not allowed, in one short sentence."""

import chess

from boardctl.tracking.lines import Line


def why_illegal(board: chess.Board, move: chess.Move) -> str:
    origin, target = move.from_square, move.to_square
    if board.color_at(origin) != board.turn:
        return f"It is {chess.COLOR_NAMES[board.turn].title()}'s move"
    piece = board.piece_type_at(origin) or chess.PAWN
    name = chess.piece_name(piece)
    if not board.is_pseudo_legal(move):
        if piece == chess.PAWN and _is_late_en_passant(board, move):
            return "En passant is not allowed now"
        if _is_in_line(piece, origin, target):
            return f"The {name} cannot jump over a piece"
        return f"A {name} does not move so"
    if piece == chess.KING:
        return f"The king would be in check on {chess.square_name(target)}"
    if board.is_check():
        return "The king is in check"
    return f"That {name} is pinned"


def why_barred(line: Line, move: chess.Move) -> str:
    board = line.board
    kingside = move.to_square > move.from_square
    may = board.has_kingside_castling_rights if kingside else board.has_queenside_castling_rights
    if may(board.turn):
        cause = "the king is in check" if board.is_check() else "the king's way is attacked"
    elif line.kings & line.movers & ~line.unmoved:
        cause = "the king has moved"
    else:
        cause = "that rook has moved"
    return f"Castling is not allowed: {cause}"


def _is_late_en_passant(board: chess.Board, move: chess.Move) -> bool:
    origin, target = move.from_square, move.to_square
    beside = chess.square(chess.square_file(target), chess.square_rank(origin))
    return bool(
        chess.BB_PAWN_ATTACKS[board.turn][origin] >> target & 1
        and chess.square_rank(origin) == (4 if board.turn else 3)
        and board.pieces_mask(chess.PAWN, not board.turn) >> beside & 1
    )


def _is_in_line(piece: chess.PieceType, origin: chess.Square, target: chess.Square) -> bool:
    """Whether a piece that slides could make this move on an empty board."""
    is_diagonal = chess.BB_DIAG_ATTACKS[origin][0] >> target & 1
    is_straight = chess.ray(origin, target) and not is_diagonal
    return bool(
        (is_diagonal and piece in (chess.BISHOP, chess.QUEEN))
        or (is_straight and piece in (chess.ROOK, chess.QUEEN))
    )
