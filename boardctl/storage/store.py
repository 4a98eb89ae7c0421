"""Saves what the core must not forget, and loads it again."""

import logging
import sqlite3
from collections.abc import Iterable, Mapping
from contextlib import closing, suppress
from pathlib import Path

from boardctl.core.state import Bookmarks, State
from boardctl.errors import StorageError
from boardctl.model.game import GameRecord
from boardctl.model.match import Match
from boardctl.model.seats import Player
from boardctl.storage import database, rows, saved_state, schema
from boardctl.storage.damage import DATABASE_ERRORS, is_damage

log = logging.getLogger(__name__)


class Store:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._connection: sqlite3.Connection | None = None
        self._written: Mapping[str, object] = {}
        self._written_matches: tuple[Match, ...] = ()
        self._written_players: tuple[Player, ...] | None = None
        self.set_aside: Path | None = None

    def load(self) -> State:
        """The state as last saved, with the clock standing."""
        try:
            with suppress(sqlite3.OperationalError, OSError):  # saving will say what is wrong
                if self._version() < schema.VERSION:
                    self._connection = database.open_to_write(self._path)
            return self._read()
        except DATABASE_ERRORS as error:
            if not is_damage(error):
                raise StorageError(f"cannot read {self._path}: {error}") from None
            self._replace_damaged(error)
        try:
            return self._read()
        except DATABASE_ERRORS:
            return self._start_afresh()

    def save(self, state: State, changes: Iterable[GameRecord | Match], trace: int) -> None:
        """One transaction. `trace` is noted for a game that is new."""
        changes = list(changes)
        try:
            self._write(state, changes, trace)
        except DATABASE_ERRORS as error:
            self.close()
            if not is_damage(error):
                raise
            self._replace_damaged(error)
            self._write(state, [*changes, *state.games], trace)

    def close(self) -> None:
        self._written, self._written_matches, self._written_players = {}, (), None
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

    def _read(self) -> State:
        if not (version := self._version()):
            return State()
        with closing(database.open_to_read(self._path)) as connection:
            state = saved_state.read_state(connection, version)
        saved_state.check_resumable(state)
        return state

    def _start_afresh(self) -> State:
        """Saved at once, or the next start would find the same damage."""
        with closing(database.open_to_read(self._path)) as connection:
            game, match = connection.execute(
                "SELECT (SELECT ifnull(max(id), 0) FROM games), ifnull(max(id), 0) FROM matches"
            ).fetchone()
            players = rows.all_players(connection, schema.VERSION)
        marks = Bookmarks(next_game=game + 1, next_match=match + 2)
        state = State(bookmarks=marks, matches=(Match(match + 1),))
        state = saved_state.with_players(state, players)
        self._write(state, [], 0)
        return state

    def _write(self, state: State, changes: list[GameRecord | Match], trace: int) -> None:
        self._connection = connection = self._connection or database.open_to_write(self._path)
        state_rows = saved_state.state_rows(state)
        with connection:
            for change in (*changes, *state.matches):
                if isinstance(change, GameRecord):
                    rows.write_game(connection, change, trace)
                elif change not in self._written_matches:
                    rows.write_match(connection, change)
            if state.players != self._written_players:
                _write_players(connection, state.players)
            for key, value in state_rows.items():
                if key not in self._written or self._written[key] != value:
                    saved_state.write_state_row(connection, key, value)
        self._written, self._written_matches = state_rows, state.matches
        self._written_players = state.players


def _write_players(connection: sqlite3.Connection, players: Iterable[Player]) -> None:
    stored = {player.id: player for player in rows.all_players(connection, schema.VERSION)}
    for player in players:
        if stored.pop(player.id, None) != player:
            rows.write_player(connection, player)
    connection.executemany("DELETE FROM players WHERE id = ?", [(id,) for id in stored])
