"""The moves that the pieces are to show: Lichess's, and the player's that is on its way there."""

import chess
from msgspec.structs import replace

from boardctl.core.game import Game
from boardctl.model.game import GameRecord
from boardctl.model.online import RemoteSide

MOST_CARRIED_OUT = 4  # plies; further behind, the position is set up afresh


def side_of(game: Game) -> RemoteSide:
    assert game.record.remote
    return game.record.remote


def change_side(game: Game, **fields: object) -> None:
    game.sheet.change(remote=replace(side_of(game), **fields))


def withdraw_sent(game: Game) -> None:
    shown = side_of(game).on_board
    change_side(game, sent=None, on_board=shown and min(shown, game.plies))


def length(game: Game) -> int:
    return game.plies + bool(side_of(game).sent)


def move_at(game: Game, index: int) -> chess.Move:
    sent = side_of(game).sent
    if sent and index == game.plies:
        return chess.Move.from_uci(sent)
    return game.sheet.board.move_stack[index]


def board_at(game: Game, plies: int) -> chess.Board:
    board = game.sheet.board.copy(stack=max(0, game.plies - plies))
    for _ in range(game.plies - plies):
        board.pop()
    if plies > game.plies:
        board.push(move_at(game, game.plies))
    return board


def is_players_turn(record: GameRecord) -> bool:
    assert record.remote
    return record.end_to_move(len(record.plies)) == record.end_of(0) and not record.remote.sent
