"""Goes back over a recorded game: what can still be chosen in it, and the game after a choice."""

from collections.abc import Sequence
from dataclasses import dataclass

import chess
from msgspec.structs import replace

from boardctl.errors import BoardctlError
from boardctl.model import rules
from boardctl.model.game import GameRecord, Ply

_PROMOTIONS = "qrbn"


@dataclass(frozen=True, slots=True)
class Choice:
    label: str  # such as "14...Nxe5 15. Bxe5"
    ply: int
    line: tuple[str, ...]


def moves_of(game: GameRecord) -> tuple[chess.Move, ...]:
    return tuple(chess.Move.from_uci(ply.uci) for ply in game.plies)


def board_after(game: GameRecord, plies: int | None = None) -> chess.Board:
    board = game.setup.board()
    for ply in game.plies[:plies]:
        board.push(chess.Move.from_uci(ply.uci))
    return board


def check(game: GameRecord) -> None:
    """For a record from outside: raises ValueError unless it is a legal game."""
    board = game.setup.board()
    for ply in game.plies:
        if (move := _legal(board, ply.uci)) is None:
            raise ValueError(f"game {game.id} holds the illegal move {ply.uci[:8]!r}")
        board.push(move)
    for doubt in game.doubts:
        if not 1 <= doubt.ply <= len(game.plies) + (not doubt.alternatives):
            raise ValueError(f"game {game.id} has no ply {doubt.ply} to doubt")
        for line in doubt.alternatives:
            for uci in line:
                chess.Move.from_uci(uci)


def doubt_choices(game: GameRecord, ply: int) -> list[Choice]:
    """The move as recorded, and then each other reading."""
    lines = [line for doubt in game.doubts if doubt.ply == ply for line in doubt.alternatives]
    return _choices(game, ply, [(game.plies[ply - 1].uci,), *lines])


def open_doubts(game: GameRecord) -> list[int]:
    return [doubt.ply for doubt in game.doubts if doubt.alternatives]


def promotions(game: GameRecord) -> list[int]:
    return [number for number, ply in enumerate(game.plies, 1) if len(ply.uci) == 5]


def promotion_choices(game: GameRecord, ply: int) -> list[Choice]:
    squares = game.plies[ply - 1].uci[:4]
    return _choices(game, ply, [(squares + piece,) for piece in _PROMOTIONS])


def amended(game: GameRecord, ply: int, line: Sequence[str]) -> GameRecord:
    """The game with `line` in place of the moves from `ply`, and any proved ending judged anew."""
    if not 1 <= ply <= len(game.plies):
        raise BoardctlError(f"game {game.id} has no ply {ply}")
    board = board_after(game, ply - 1)
    later = game.plies[ply - 1 :]
    plies = list(game.plies[: ply - 1])
    for index, uci in enumerate([*line, *(old.uci for old in later[len(line) :])]):
        move = _legal(board, uci)
        if move is None:
            raise BoardctlError(f"with that change, {uci} at ply {ply + index} is not legal")
        old = later[min(index, len(later) - 1)]
        plies.append(Ply(move.uci(), board.san_and_push(move), old.shown_at, old.clock))
    game = replace(game, plies=tuple(plies))
    doubts = tuple(
        replace(doubt, alternatives=tuple(c.line for c in doubt_choices(game, doubt.ply)[1:]))
        if doubt.alternatives
        else doubt
        for doubt in game.doubts
        if not (ply <= doubt.ply < ply + len(line) and doubt.alternatives)
    )
    game = replace(game, doubts=doubts)
    if game.over and (game.reason is None or game.reason in rules.PROVED_BY_MOVES):
        result, reason = rules.proved_ending(board) or rules.UNKNOWN
        game = replace(game, result=result, reason=reason)
    return game


def _choices(game: GameRecord, ply: int, lines: list[tuple[str, ...]]) -> list[Choice]:
    """Those of the lines that leave the whole game legal."""
    before = board_after(game, ply - 1)
    choices = []
    for line in dict.fromkeys(lines):
        board = before.copy(stack=False)
        for uci in (*line, *(later.uci for later in game.plies[ply - 1 + len(line) :])):
            if (move := _legal(board, uci)) is None:
                break
            board.push(move)
        else:
            choices.append(Choice(before.variation_san(board.move_stack[: len(line)]), ply, line))
    return choices


def _legal(board: chess.Board, uci: str) -> chess.Move | None:
    try:
        return board.parse_uci(uci) or None  # a null move parses, and is false
    except ValueError:
        return None
