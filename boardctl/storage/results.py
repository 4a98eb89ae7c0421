"""Reads games without their moves, and which of them have changed since an earlier look."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from msgspec import Raw

from boardctl.model.game import GameRecord
from boardctl.model.match import Match
from boardctl.storage.archive import Archive
from boardctl.storage.rows import decode, stored

_CHANGED = "SELECT game FROM changes WHERE id > ?"


class Mark(NamedTuple):
    """A row of `changes`. Its token tells it from that of a restored or salvaged database."""

    id: int
    token: int


class _Outline(GameRecord, frozen=True):
    plies: Raw = Raw()  # type: ignore[assignment]  # decoding them would take most of the time


class ArchiveAtOneMoment(Archive):
    """It holds a transaction open, so it is for a short while."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._rows("BEGIN")

    def move_to_now(self) -> None:
        self._rows("ROLLBACK")
        self._rows("BEGIN")

    def mark(self) -> Mark | None:
        """None if there is no database, or its schema notes no changes."""
        query = "SELECT id, token FROM changes ORDER BY id DESC LIMIT 1"
        return next((Mark(*row) for row in self._rows(query)), None) if self._version > 1 else None

    def has_passed(self, mark: Mark) -> bool:
        return bool(self._rows("SELECT 1 FROM changes WHERE id = ? AND token = ?", *mark))

    def changed_since(self, mark: Mark) -> set[int]:
        return {game for (game,) in self._rows(_CHANGED, mark.id)}

    def last_game(self) -> int:
        return next((id for (id,) in self._rows("SELECT max(id) FROM games") if id), 0)

    def outlines(self, since: Mark | None) -> Iterator[tuple[GameRecord, Match]]:
        """By id, and not those that are discarded. Their `plies` are not to be used."""
        if not self._connection:
            return
        query = (
            f"SELECT {stored('records', self._version)}, {stored('matches', self._version)}"
            " FROM games LEFT JOIN records ON records.id = games.id"
            " LEFT JOIN matches ON matches.id = games.match WHERE NOT discarded"
            f" {f'AND games.id IN ({_CHANGED})' if since else ''} ORDER BY games.id"
        )
        match = Match(0)
        with self._explained():
            for row in self._connection.execute(query, (since.id,) if since else ()):
                game = decode(_Outline, *row[:2])
                match = match if match.id == game.match else decode(Match, *row[2:])
                yield game, match
