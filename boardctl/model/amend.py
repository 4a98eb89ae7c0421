"""Goes back over a recorded game: what can still be chosen in it, and the game after a choice."""

from collections.abc import Sequence
from dataclasses import dataclass

import chess
from msgspec.structs import replace

from boardctl.errors import RefusedError
from boardctl.model import rules
from boardctl.model.game import DoubtRecord, GameRecord, Ply, SideLine
from boardctl.model.time_control import with_odds_exchanged

MAX_SIDE_LINES = 100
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
    """The move as recorded, and then each other reading, whether or not one has been chosen."""
    doubts = (doubt for doubt in (*game.doubts, *game.settled_doubts) if doubt.ply == ply)
    lines = [line for doubt in doubts for line in doubt.alternatives]
    others = [line for line in lines if line != _line_at(game, ply, len(line))]
    return _choices(game, ply, [_line_at(game, ply, 1), *others])


def open_doubts(game: GameRecord) -> list[int]:
    return [doubt.ply for doubt in game.doubts if doubt.alternatives]


def settled_doubts(game: GameRecord) -> list[int]:
    """The plies for which a reading was chosen, and another still could be."""
    plies = (doubt.ply for doubt in game.settled_doubts if doubt.ply <= len(game.plies))
    return [ply for ply in plies if doubt_choices(game, ply)[1:]]


def side_line_label(game: GameRecord, line: SideLine) -> str:
    return game.move_number(line.ply) + " ".join(ply.san for ply in line.plies)


def promotions(game: GameRecord) -> list[int]:
    return [number for number, ply in enumerate(game.plies, 1) if len(ply.uci) == 5]


def promotion_choices(game: GameRecord, ply: int) -> list[Choice]:
    squares = game.plies[ply - 1].uci[:4]
    return _choices(game, ply, [(squares + piece,) for piece in _PROMOTIONS])


def amended(game: GameRecord, ply: int, line: Sequence[str]) -> GameRecord:
    """The game with `line` in place of the moves from `ply`, and any proved ending judged anew."""
    last = ply + len(line) - 1
    if ply < 1 or last > len(game.plies):
        raise RefusedError(f"game {game.id} has no ply {last}")
    board = board_after(game, ply - 1)
    plies = list(game.plies[: ply - 1])
    for index, old in enumerate(game.plies[ply - 1 :]):
        uci = line[index] if index < len(line) else old.uci
        move = _legal(board, uci)
        if move is None:
            raise RefusedError(f"with that change, {uci[:8]} at ply {ply + index} is not legal")
        plies.append(replace(old, uci=move.uci(), san=board.san_and_push(move)))
    settled = {doubt.ply: doubt for doubt in game.settled_doubts}
    for doubt in game.doubts:
        if doubt.alternatives and ply <= doubt.ply <= last:
            before = _line_at(game, doubt.ply, last - doubt.ply + 1)
            settled[doubt.ply] = DoubtRecord(doubt.ply, (before, *doubt.alternatives))
    still_open = [d for d in game.doubts if not (d.alternatives and ply <= d.ply <= last)]
    game = game.changed(plies=tuple(plies), settled_doubts=tuple(settled.values()))
    doubts = tuple(
        replace(doubt, alternatives=tuple(c.line for c in doubt_choices(game, doubt.ply)[1:]))
        if doubt.alternatives
        else doubt
        for doubt in still_open
    )
    return _judged_anew(with_legal_side_lines(game.changed(doubts=doubts)), board)


def with_side_line(game: GameRecord, new: SideLine) -> GameRecord:
    """Keeps moves that have left the game, and with them the lines that branched from those."""
    lines = [
        SideLine(new.ply, new.plies[: line.ply - new.ply] + line.plies)
        if line.ply > new.ply
        else line
        for line in game.side_lines
    ]
    if not any(_holds(line, new) for line in lines):
        lines = [*(line for line in lines if not _holds(new, line)), new]
    return game.changed(side_lines=tuple(lines[-MAX_SIDE_LINES:]))


def with_legal_side_lines(game: GameRecord) -> GameRecord:
    """Each line from where it leaves the game, and for as far as it is legal."""
    lines = []
    for line in game.side_lines:
        if line.ply > len(game.plies) + 1:
            continue
        board, first = board_after(game, line.ply - 1), line.ply
        plies: list[Ply] = []
        for ply in line.plies:
            if (move := _legal(board, ply.uci)) is None:
                break
            san = board.san_and_push(move)
            if not plies and _line_at(game, first, 1) == (ply.uci,):
                first += 1
            else:
                plies.append(replace(ply, san=san))
        if plies:
            lines.append(SideLine(first, tuple(plies)))
    return game.changed(side_lines=tuple(lines))


def with_line_adopted(game: GameRecord, number: int) -> GameRecord:
    """The side line with this number, from 1, becomes the game, whose own moves are kept."""
    if not 1 <= number <= len(game.side_lines):
        raise RefusedError(f"game {game.id} has no other line {number}")
    line, kept = game.side_lines[number - 1], game.side_lines[number - 1].ply - 1
    game = game.changed(side_lines=tuple(each for each in game.side_lines if each is not line))
    if game.plies[kept:]:
        game = with_side_line(game, SideLine(line.ply, game.plies[kept:]))
    game = game.changed(
        plies=game.plies[:kept] + line.plies,
        doubts=tuple(doubt for doubt in game.doubts if doubt.last_ply <= kept),
        settled_doubts=tuple(doubt for doubt in game.settled_doubts if doubt.last_ply <= kept),
        incomplete=False,
        final_clock=None,
    )
    board = board_after(game)
    if rules.proved_ending(board):  # which outranks what the players said of the other moves
        game = game.changed(reason=None)
    return _judged_anew(with_legal_side_lines(game), board)


def with_names_swapped(game: GameRecord) -> GameRecord:
    """Each colour keeps the time that it was played with."""
    return game.changed(white=1 - game.white, time_control=with_odds_exchanged(game.time_control))


def _judged_anew(game: GameRecord, board: chess.Board) -> GameRecord:
    if not game.over or not (game.reason is None or game.reason in rules.PROVED_BY_MOVES):
        return game
    ending = rules.proved_ending(board)
    if ending is None or rules.rests_on_a_doubt(board, ending, game.doubts):
        ending = rules.UNKNOWN
    return game.changed(result=ending.result, reason=ending.reason)


def _line_at(game: GameRecord, ply: int, length: int) -> tuple[str, ...]:
    return tuple(each.uci for each in game.plies[ply - 1 : ply - 1 + length])


def _holds(line: SideLine, part: SideLine) -> bool:
    moves = [ply.uci for ply in line.plies[: len(part.plies)]]
    return line.ply == part.ply and moves == [ply.uci for ply in part.plies]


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
