"""In a game against the computer, only the moves that it chose are its moves."""

import chess
from msgspec.structs import replace

from boardctl.core.scoresheet import Scoresheet
from boardctl.model.events import as_wired
from boardctl.model.game import GameRecord
from boardctl.tracking.view import Advice, TrackedGame


def is_computers(record: GameRecord, index: int) -> bool:
    """Whether the ply at this place, from 0, is the computer's."""
    side = record.computer
    return side is not None and (record.end_to_move(index) == record.white_end) == side.is_white


def move_to_carry_out(record: GameRecord) -> str | None:
    """The one that the computer has chosen in the game's last position."""
    chosen = record.computer and record.computer.chosen
    last = record.plies[-1].uci if record.plies else ""
    fits = chosen and (chosen.plies, chosen.answers) == (len(record.plies), last)
    return chosen.uci if chosen and fits else None


def accepted(tracked: TrackedGame, sheet: Scoresheet) -> TrackedGame:
    """Up to the first move that is illegal, or is the computer's and was not its choice."""
    record, moves, advice = sheet.record, tracked.moves, tracked.advice
    plies = shared = sheet.shared_with(moves)
    board = sheet.board.copy(stack=len(record.plies) - shared)
    for _ in record.plies[shared:]:
        board.pop()
    for move in moves[shared:]:
        if is_computers(record, plies):
            may_be_in_hand = tracked.guessed and plies == len(record.plies) == len(moves) - 1
            if may_be_in_hand or move.uci() != _computers_move(record, plies, shared):
                break
        elif not board.is_legal(move):
            advice = Advice("illegal", f"Put {_squares_of(move)} back. It is not legal")
            break
        board.push(move)
        plies += 1
    is_guess = tracked.guessed and plies == len(moves) and not is_computers(record, plies - 1)
    doubts = (
        doubt
        for doubt in tracked.doubts
        if not is_computers(record, doubt.ply - 1)
        and doubt.ply + max(map(len, doubt.alternatives), default=1) - 1 <= plies
    )
    return replace(
        tracked,
        moves=moves[:plies],
        settled=min(tracked.settled, plies),
        guessed=is_guess,
        doubts=tuple(doubts),
        advice=advice,
    )


def wrong_move(read: TrackedGame, sheet: Scoresheet, chosen: chess.Move) -> Advice | None:
    """What to say when another move has been made for the computer."""
    plies, board = len(sheet.record.plies), sheet.board
    if read.settled <= plies or read.guessed or sheet.shared_with(read.moves) < plies:
        return read.advice
    made = read.moves[plies]
    is_rooks_half = (
        board.is_castling(chosen) and board.piece_type_at(made.from_square) == chess.ROOK
    )
    if made.uci()[:4] == chosen.uci()[:4] or is_rooks_half:
        return None
    squares = as_wired(1 << made.from_square | 1 << made.to_square, read.white_end or "a")
    return Advice(
        "illegal", f"Put {_squares_of(made)} back. The move is {_squares_of(chosen)}", squares
    )


def _computers_move(record: GameRecord, index: int, shared: int) -> str | None:
    if index < len(record.plies):
        return record.plies[index].uci
    return move_to_carry_out(record) if shared == index else None


def _squares_of(move: chess.Move) -> str:
    return f"{move.uci()[:2]}-{move.uci()[2:4]}"
