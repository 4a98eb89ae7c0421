"""Saves what the core must not forget, and loads it again."""

import logging
import sqlite3
from collections.abc import Iterable, Mapping
from contextlib import closing, suppress
from pathlib import Path

import msgspec
from msgspec.structs import replace

from boardctl.core.state import Bookmarks, State
from boardctl.errors import BoardctlError
from boardctl.model.clock import Clock
from boardctl.model.game import GameRecord
from boardctl.model.match import Match
from boardctl.model.seats import folded
from boardctl.storage import database

log = logging.getLogger(__name__)

_ERRORS = (sqlite3.Error, database.DamagedError, ValueError)


class Store:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._connection: sqlite3.Connection | None = None
        self._written: Mapping[str, object] = {}
        self._written_matches: tuple[Match, ...] = ()
        self.set_aside: Path | None = None

    def load(self) -> State:
        """The state as last saved, with the clock standing."""
        try:
            with suppress(sqlite3.OperationalError, OSError):  # saving will say what is wrong
                if self._version() < database.SCHEMA_VERSION:
                    self._connection = database.open_to_write(self._path)
            return self._read()
        except _ERRORS as error:
            if not database.is_damage(error):
                raise BoardctlError(f"cannot read {self._path}: {error}") from None
            self._replace_damaged(error)
        try:
            return self._read()
        except _ERRORS:
            return self._read(resume=False)

    def save(self, state: State, changes: Iterable[GameRecord | Match], trace: int) -> None:
        """One transaction. `trace` is noted for a game that is new."""
        changes = list(changes)
        try:
            self._write(state, changes, trace)
        except _ERRORS as error:
            self.close()
            if not database.is_damage(error):
                raise
            self._replace_damaged(error)
            self._write(state, [*changes, *state.games], trace)

    def close(self) -> None:
        self._written, self._written_matches = {}, ()
        if self._connection:
            self._connection.close()
            self._connection = None

    def _version(self) -> int:
        if not self._path.exists():
            return 0
        with closing(database.open_to_read(self._path)) as connection:
            return database.schema_version(connection, self._path)

    def _replace_damaged(self, error: Exception) -> None:
        self.close()
        self.set_aside = database.set_aside(self._path)
        log.error("the database is damaged (%s); it is kept as %s", error, self.set_aside)

    def _read(self, *, resume: bool = True) -> State:
        if not self._version():
            return State()
        with closing(database.open_to_read(self._path)) as connection:

            def record(table: str, id: int) -> str:
                query = f"SELECT record FROM {table} WHERE id = ?"
                if row := connection.execute(query, (id,)).fetchone():
                    return str(row[0])
                raise database.DamagedError(f"row {id} of {table} is missing")

            saved = dict(connection.execute("SELECT key, value FROM state"))
            if not resume or "state" not in saved:
                game, match = connection.execute(
                    "SELECT max(ifnull((SELECT max(id) FROM games), 0),"
                    "           ifnull((SELECT max(id) FROM records), 0)),"
                    "       max(ifnull((SELECT max(id) FROM matches), 0),"
                    "           ifnull((SELECT max(match) FROM games), 0))"
                ).fetchone()
                marks = Bookmarks(next_game=game + 1, next_match=match + 2)
                return State(bookmarks=marks, matches=(Match(match + 1),))
            state = msgspec.json.decode(saved["state"], type=State)
            recent = msgspec.json.decode(saved.get("matches", ""), type=list[int])
            state = replace(
                state,
                games=tuple(
                    msgspec.json.decode(record("records", id), type=GameRecord)
                    for id in state.bookmarks.in_hand
                ),
                matches=tuple(
                    msgspec.json.decode(record("matches", id), type=Match) for id in recent
                ),
                clock=msgspec.json.decode(saved.get("clock", ""), type=Clock | None),
            )
        state.check()
        return state

    def _write(self, state: State, changes: list[GameRecord | Match], trace: int) -> None:
        self._connection = connection = self._connection or database.open_to_write(self._path)
        # The clock has a row of its own, since it alone changes every second or two.
        rows = {
            "state": replace(state, games=(), matches=(), clock=None, closed=None, date=None),
            "matches": [match.id for match in state.matches],
            "clock": state.clock,
        }
        with connection:
            for change in (*changes, *state.matches):
                if isinstance(change, GameRecord):
                    _write_game(connection, change, trace)
                elif change not in self._written_matches:
                    _write_match(connection, change)
            for key, value in rows.items():
                if key not in self._written or self._written[key] != value:
                    connection.execute("REPLACE INTO state VALUES (?, ?)", (key, _json(value)))
        self._written, self._written_matches = rows, state.matches


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _write_game(connection: sqlite3.Connection, game: GameRecord, trace: int) -> None:
    if game.discarded and not game.plies and not game.over:
        connection.execute("DELETE FROM games WHERE id = ?", (game.id,))
        connection.execute("DELETE FROM records WHERE id = ?", (game.id,))
        return
    connection.execute(
        "INSERT INTO games VALUES (:id, :match, :date, :discarded, :trace) ON CONFLICT DO UPDATE"
        " SET match = :match, date = :date, discarded = :discarded"
        " WHERE (match, date, discarded) IS NOT (:match, :date, :discarded)",
        {
            "id": game.id,
            "match": game.match,
            "date": game.date,
            "discarded": game.discarded,
            "trace": trace,
        },
    )
    connection.execute("REPLACE INTO records VALUES (?, ?)", (game.id, _json(game)))


def _write_match(connection: sqlite3.Connection, match: Match) -> None:
    tally = match.tally
    connection.execute(
        "REPLACE INTO matches VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        (
            match.id,
            *map(folded, match.players),
            *tally.wins,
            tally.drawn,
            tally.undecided,
            _json(match),
        ),
    )
