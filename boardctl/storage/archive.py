"""Reads stored games and matches. It needs no daemon, and never holds one up."""

import sqlite3
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import msgspec

from boardctl.errors import BoardctlError
from boardctl.model.game import GameRecord
from boardctl.model.match import Match, Tally
from boardctl.model.seats import folded
from boardctl.storage.database import DamagedError, is_damage, open_to_read, schema_version

_games = msgspec.json.Decoder(GameRecord)
_matches = msgspec.json.Decoder(Match)
_PAGE = 25
_NO_LIMIT = 2**62


def _unaccented(name: str) -> str:
    letters = unicodedata.normalize("NFKD", folded(name))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


@dataclass(frozen=True, slots=True)
class Search:
    game: int | None = None
    match: int | None = None
    player: str | None = None  # any part of a name, in any case, with or without accents
    since: str | None = None  # ISO dates, both included
    until: str | None = None
    before: int | None = None  # a game id, for paging


class Archive:
    """With no database yet, it is simply empty."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._connection: sqlite3.Connection | None = None
        with self._explained():
            if path.exists():
                self._connection = open_to_read(path)
                if not schema_version(self._connection, path):
                    self.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    def game(self, id: int) -> tuple[GameRecord, Match]:
        for found in self.latest(Search(game=id), 1):
            return found
        raise BoardctlError(f"there is no game {id}")

    def match(self, id: int) -> Match:
        with self._explained():
            for (record,) in self._rows("SELECT record FROM matches WHERE id = ?", id):
                return _matches.decode(record)
        raise BoardctlError(f"there is no match {id}")

    def current_match(self) -> Match:
        rows = self._rows("SELECT json_extract(value, '$[0]') FROM state WHERE key = 'matches'")
        return self.match(rows[0][0]) if rows else Match(1)

    def trace_of(self, game: int) -> int | None:
        rows = self._rows("SELECT trace FROM games WHERE id = ?", game)
        return rows[0][0] if rows else None

    def latest(self, search: Search, limit: int) -> list[tuple[GameRecord, Match]]:
        """Newest first."""
        return self._page(*self._where(search), "DESC", limit)

    def games(self, search: Search) -> Iterator[tuple[GameRecord, Match]]:
        """Oldest first, a page at a time, so that a slow reader keeps no transaction open."""
        where, values = self._where(search)
        after = 0
        while page := self._page(f"{where} AND id > ?", [*values, after], "ASC", _PAGE):
            yield from page
            after = page[-1][0].id

    def count(self, search: Search) -> int:
        where, values = self._where(search)
        rows = self._rows(f"SELECT count(*) FROM games WHERE {where}", *values)
        return rows[0][0] if rows else 0

    def matches(
        self, limit: int, player: str | None = None, before: int | None = None
    ) -> list[Match]:
        """Those with a game, newest first."""
        where, values = self._played_by(player) if player else ("1", [])
        rows = self._rows(
            f"SELECT record FROM matches NOT INDEXED WHERE {where} AND id < ?"
            " AND first_wins + second_wins + drawn + undecided ORDER BY id DESC LIMIT ?",
            *values, before or _NO_LIMIT, limit,
        )  # fmt: skip
        with self._explained():
            return [_matches.decode(record) for (record,) in rows]

    def head_to_head(self, players: tuple[str, str]) -> Tally:
        """All their matches, with the wins in the order of `players`."""
        query = (
            "SELECT total(first_wins), total(second_wins), total(drawn), total(undecided)"
            " FROM matches WHERE first = ? AND second = ?"
        )
        one, other = map(folded, players)
        if not self._connection:
            return Tally()
        won, lost, drawn, undecided = map(int, self._rows(query, one, other)[0])
        lost_too, won_too, drawn_too, open_too = map(int, self._rows(query, other, one)[0])
        return Tally((won + won_too, lost + lost_too), drawn + drawn_too, undecided + open_too)

    def _played_by(self, player: str) -> tuple[str, list[Any]]:
        wanted = _unaccented(player)
        pairs = self._rows("SELECT DISTINCT first, second FROM matches")
        names = [
            name for name in {n for pair in pairs for n in pair} if wanted in _unaccented(name)
        ]
        listed = "(SELECT value FROM json_each(?))"
        return f"(first IN {listed} OR second IN {listed})", [
            msgspec.json.encode(names).decode()
        ] * 2

    def _where(self, search: Search) -> tuple[str, list[Any]]:
        tests = {
            "id = ?": search.game,
            "match = ?": search.match,
            "date >= ?": search.since,
            "date <= ?": search.until,
            "id < ?": search.before,
        }
        given = {test: value for test, value in tests.items() if value is not None}
        where, values = " AND ".join(["NOT discarded", *given]), list(given.values())
        if search.player:
            by_player, names = self._played_by(search.player)
            # The plus keeps SQLite on the id order, where it can stop at the limit.
            return (
                f"{where} AND +match IN (SELECT id FROM matches WHERE {by_player})",
                values + names,
            )
        return where, values

    def _page(
        self, where: str, values: list[Any], order: str, limit: int
    ) -> list[tuple[GameRecord, Match]]:
        rows = self._rows(
            "SELECT records.record, matches.record"
            f" FROM (SELECT id, match FROM games WHERE {where} ORDER BY id {order} LIMIT ?) found"
            " JOIN records ON records.id = found.id JOIN matches ON matches.id = found.match"
            f" ORDER BY found.id {order}",
            *values, limit,
        )  # fmt: skip
        with self._explained():
            return [(_games.decode(game), _matches.decode(match)) for game, match in rows]

    def _rows(self, query: str, *values: object) -> list[Any]:
        with self._explained():
            return self._connection.execute(query, values).fetchall() if self._connection else []

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OverflowError:
            raise BoardctlError("that number is too large") from None
        except (sqlite3.Error, DamagedError, msgspec.DecodeError, OSError) as error:
            verdict = "is damaged" if is_damage(error) else "cannot be read"
            raise BoardctlError(f"{self._path} {verdict}: {error}") from None
