"""Opening names, from the Open Chess Naming catalogue (Club d'Escacs Figueres, CC BY 4.0).

They go by position, so that transpositions are found.
"""

from collections.abc import Container, Iterator, Sequence
from functools import cached_property, lru_cache
from importlib.util import find_spec
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

import chess

from boardctl.model.game import GameRecord
from boardctl.model.setup import Setup

DEEPEST = 30  # plies


class Opening(NamedTuple):
    name: str
    eco: str  # empty for a few
    family: str  # such as "Sicilian Defence"


def opening_name(positions: Sequence[str]) -> str | None:
    """For one game, from its EPDs. It keeps nothing in memory."""
    early = positions[: DEEPEST + 1]
    names = {epd: name for epd, name, _, _ in _names(among=set(early))}
    return next((names[epd] for epd in reversed(early) if epd in names), None)


def named_lines() -> Iterator[list[str]]:
    """The moves of each, as UCI."""
    return (moves.split() for moves in _rows("ocn-1.positions.tsv", "moves_uci"))


class OpeningBook:
    """For many games."""

    def __init__(self) -> None:
        self._after = lru_cache(maxsize=256)(self._play)

    def of(self, game: GameRecord) -> Opening | None:
        if game.setup != Setup():
            return None
        return self._after(tuple(ply.uci for ply in game.legal_plies[:DEEPEST]))

    @cached_property
    def _named(self) -> dict[str, Opening]:
        return _catalogue()

    @cached_property
    def _occupancies(self) -> set[int]:
        """Far quicker to compare than a position is to write out."""
        squares = str.maketrans(
            {"/": None}
            | dict.fromkeys("KQRBNPkqrbnp", "1")
            | {str(empty): "0" * empty for empty in range(1, 9)}
        )
        boards = (int(epd.split()[0].translate(squares), 2) for epd in self._named)
        return set(map(chess.flip_horizontal, boards))

    def _play(self, moves: tuple[str, ...]) -> Opening | None:
        board, positions = chess.Board(), []
        for uci in moves:
            board.push(chess.Move.from_uci(uci))
            if board.occupied in self._occupancies:
                positions.append(board.epd())
        found = [self._named[epd] for epd in positions if epd in self._named]
        codes = [opening.eco for opening in found if opening.eco]
        return found[-1]._replace(eco=codes[-1] if codes else "") if found else None


def _catalogue() -> dict[str, Opening]:
    found = _names()
    codes = dict(_rows("ocn-1.lichess-xref.tsv", "ocn1", "lichess_eco"))
    families = {id: name for _, name, _, id in found if id.count(".") == 1}
    return {
        epd: Opening(name, codes.get(id, ""), families.get(".".join(id.split(".")[:2]), name))
        for epd, name, _, id in found
    }


def _names(among: Container[str] | None = None) -> list[tuple[str, str, str, str]]:
    """Where a position has several, its own and shortest comes last."""
    rows = _rows("ocn-1.positions.tsv", "epd", "canonical_name", "transposes_to", "ocn1")
    found = (row for row in rows if among is None or row[0] in among)
    return sorted(found, key=lambda row: (bool(row[2]), len(row[1]), row[1]), reverse=True)


def _rows(file: str, *columns: str) -> Iterator[Any]:
    """Read afresh each time: the package's own loader would keep all of it in memory."""
    package = find_spec("ocn")
    if package is None or package.origin is None:
        return
    with Path(package.origin).with_name("data").joinpath(file).open(encoding="utf-8") as table:
        chosen = itemgetter(*map(next(table).split().index, columns))
        for line in table:
            yield chosen(line.split("\t"))
