"""A stored game's moves, played out on a board."""

from collections.abc import Sequence

import chess

from boardctl.model.game import GameRecord, Ply


def moves_of(game: GameRecord) -> tuple[chess.Move, ...]:
    return tuple(chess.Move.from_uci(ply.uci) for ply in game.plies)


def board_after(game: GameRecord, plies: int | None = None) -> chess.Board:
    board = game.setup.board()
    for ply in game.plies[:plies]:
        board.push(chess.Move.from_uci(ply.uci))
    return board


def line_at(game: GameRecord, ply: int, length: int) -> tuple[str, ...]:
    return tuple(each.uci for each in game.plies[ply - 1 : ply - 1 + length])


def shared_plies(one: Sequence[Ply], other: Sequence[Ply]) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((n for n, (a, b) in pairs if a.uci != b.uci), min(len(one), len(other)))


def move_on(board: chess.Board, uci: str, *, illegal: bool = False) -> chess.Move | None:
    """None if it cannot be played. One that was left to stand needs only a piece to move."""
    try:
        move = chess.Move.from_uci(uci) if illegal else board.parse_uci(uci)
    except ValueError:
        return None
    return move if move and board.color_at(move.from_square) == board.turn else None


def play(board: chess.Board, move: chess.Move) -> tuple[str, bool]:
    """Makes the move, and gives it as written and whether it was illegal."""
    if board.is_legal(move) and not board.kings >> move.to_square & 1:
        return board.san_and_push(move), False
    written = board.lan(move).rstrip("+#")  # with both squares, as SAN is for legal moves
    board.push(move)
    return written, True


def check(game: GameRecord) -> None:
    """For a record from outside: raises ValueError unless its moves can be played."""
    board = game.setup.board()
    for ply in game.plies:
        if (move := move_on(board, ply.uci, illegal=ply.illegal)) is None:
            raise ValueError(f"game {game.id} holds the illegal move {ply.uci[:8]!r}")
        board.push(move)
    for doubt in game.doubts:
        if not 1 <= doubt.ply <= len(game.plies) + (not doubt.alternatives):
            raise ValueError(f"game {game.id} has no ply {doubt.ply} to doubt")
        for line in doubt.alternatives:
            for uci in line:
                chess.Move.from_uci(uci)
