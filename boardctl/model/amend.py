"""Goes back over a recorded game: what can still be chosen in it, and the game after a choice."""

from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from boardctl.errors import RefusedError
from boardctl.model import rules, side_lines
from boardctl.model.game import DoubtRecord, GameRecord
from boardctl.model.moves import board_after, line_at, move_on, play
from boardctl.model.time_control import with_odds_exchanged

_PROMOTIONS = "qrbn"


@dataclass(frozen=True, slots=True)
class Choice:
    label: str  # such as "14...Nxe5 15. Bxe5"
    ply: int
    line: tuple[str, ...]


def doubt_choices(game: GameRecord, ply: int) -> list[Choice]:
    """The move as recorded, and then each other reading, whether or not one has been chosen."""
    doubts = (doubt for doubt in (*game.doubts, *game.settled_doubts) if doubt.ply == ply)
    lines = [line for doubt in doubts for line in doubt.alternatives]
    others = [line for line in lines if line != line_at(game, ply, len(line))]
    return _choices(game, ply, [line_at(game, ply, 1), *others])


def is_sound(game: GameRecord, doubt: DoubtRecord) -> bool:
    """For one from outside: whether each of its alternatives gives a legal game."""
    lines = list(dict.fromkeys(doubt.alternatives))
    fits = doubt.ply >= 1 and doubt.last_ply <= len(game.plies) and all(lines)
    return fits and len(_choices(game, doubt.ply, lines)) == len(lines)


def open_doubts(game: GameRecord) -> list[int]:
    return [doubt.ply for doubt in game.doubts if doubt.alternatives]


def settled_doubts(game: GameRecord) -> list[int]:
    """The plies for which a reading was chosen, and another still could be."""
    plies = (doubt.ply for doubt in game.settled_doubts if doubt.ply <= len(game.plies))
    return [ply for ply in plies if doubt_choices(game, ply)[1:]]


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
        move = move_on(board, uci, illegal=old.illegal and uci == old.uci)
        if move is None:
            raise RefusedError(f"with that change, {uci[:8]} at ply {ply + index} is not legal")
        san, illegal = play(board, move)
        plies.append(replace(old, uci=move.uci(), san=san, illegal=illegal))
    settled = {doubt.ply: doubt for doubt in game.settled_doubts}
    for doubt in game.doubts:
        if doubt.alternatives and ply <= doubt.ply <= last:
            before = line_at(game, doubt.ply, last - doubt.ply + 1)
            settled[doubt.ply] = DoubtRecord(doubt.ply, (before, *doubt.alternatives))
    still_open = [d for d in game.doubts if not (d.alternatives and ply <= d.ply <= last)]
    game = game.changed(plies=tuple(plies), settled_doubts=tuple(settled.values()))
    doubts = tuple(
        replace(doubt, alternatives=tuple(c.line for c in doubt_choices(game, doubt.ply)[1:]))
        if doubt.alternatives
        else doubt
        for doubt in still_open
    )
    unaffected = tuple(
        ending for ending in game.other_endings if ending.ply <= ply or not ending.plies
    )
    game = side_lines.tidied(game.changed(doubts=doubts, other_endings=unaffected))
    return rules.judged_anew(game, board)


def with_names_swapped(game: GameRecord) -> GameRecord:
    """Each colour keeps the time that it was played with."""
    return game.changed(white=1 - game.white, time_control=with_odds_exchanged(game.time_control))


def _choices(game: GameRecord, ply: int, lines: list[tuple[str, ...]]) -> list[Choice]:
    """Those of the lines that leave the whole game legal."""
    before = board_after(game, ply - 1)
    choices = []
    for line in dict.fromkeys(lines):
        board, written = before.copy(stack=False), []
        for index, old in enumerate(game.plies[ply - 1 :]):
            uci = line[index] if index < len(line) else old.uci
            if (move := move_on(board, uci, illegal=old.illegal and uci == old.uci)) is None:
                break
            if index >= len(line):
                board.push(move)
                continue
            number = f"{game.move_number(ply + index)} " if board.turn else ""
            written.append((number or game.move_number(ply) * (not index)) + play(board, move)[0])
        else:
            choices.append(Choice(" ".join(written), ply, line))
    return choices
