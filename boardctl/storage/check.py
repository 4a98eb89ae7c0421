"""Reads a whole database, to find damage before it costs a game."""

import re
import sqlite3
import unicodedata
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any, TypeVar

from boardctl.errors import BoardctlError
from boardctl.model.game import GameRecord
from boardctl.model.match import Match
from boardctl.model.seats import MAX_NAME, Player
from boardctl.model.time_control import allowances
from boardctl.storage import database, rows, saved_state, schema
from boardctl.storage.damage import DamagedError

Record = TypeVar("Record", GameRecord, Match, Player)

STEPS_BETWEEN_ASKING = 500
_SAN = re.compile(r"[a-hKQRBNOx1-8=+#-]*")


@dataclass(frozen=True, slots=True)
class Checked:
    version: int
    games: int  # without the discarded ones
    digest: int  # equal for databases that hold the same
    without_checksum: list[int]  # games


def check(path: Path, give_up: Callable[[], bool] = lambda: False) -> Checked:
    """Raises one of `DATABASE_ERRORS`: an interruption, once `give_up` says so."""
    with closing(_open(path)) as connection:
        connection.set_progress_handler(give_up, STEPS_BETWEEN_ASKING)
        return _check(connection, database.schema_version(connection, path), trusted=True)


def check_restorable(path: Path) -> Checked:
    """The stricter check for a backup, which anyone may have edited."""
    with closing(_open(path)) as connection:
        version = database.schema_version(connection, path)
        # Before any row is read: a view or a trigger would be a stranger's code.
        if schema.definitions(connection) != schema.definitions_at(version):
            raise DamagedError("its tables are not boardctl's")
        checked = _check(connection, version, trusted=False)
        saved_state.check_resumable(saved_state.read_state(connection, version))
    return checked


def sound(kind: type[Record], id: int, text: bytes, checksum: int | None, trusted: bool) -> Record:
    """Decodes a row. Where no checksum can vouch for it, its form is checked."""
    record = rows.decode(kind, text, checksum)
    if record.id != id:
        raise DamagedError(f"row {id} holds record {record.id}")
    if checksum is None or not trusted:
        try:
            _check_form(record)
        except (ValueError, BoardctlError) as error:
            raise DamagedError(error) from None
    return record


def _open(path: Path) -> sqlite3.Connection:
    if not database.exists(path):
        raise DamagedError("the file is missing")
    connection = database.open_to_read(path)
    connection.execute("BEGIN")  # everything as of one moment
    return connection


def _check(connection: sqlite3.Connection, version: int, trusted: bool) -> Checked:
    if connection.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
        raise DamagedError("its database is damaged")
    digest = zlib.crc32(b"".join(_state_texts(connection)))

    def records(kind: type[Record], table: str, others: str, joins: str = "") -> Iterator[Any]:
        nonlocal digest
        query = f"SELECT {table}.id, {rows.stored(table, version)}, {others} FROM {table} {joins}"
        for id, text, checksum, *columns in connection.execute(query):
            record = sound(kind, id, text, checksum, trusted)
            digest = zlib.crc32(text, digest)
            yield record, checksum, tuple(columns)

    matches = set()
    summary = "first, second, first_wins, second_wins, drawn, undecided"
    for match, checksum, columns in records(Match, "matches", summary):
        matches.add(match.id)
        if checksum is not None and columns != rows.match_summary(match):
            raise DamagedError(f"match {match.id} is listed wrongly")
    if version > 1:
        list(records(Player, "players", "NULL"))
    games, discarded, without_checksum = 0, 0, []
    listing = f"match, date, discarded, {'revision, imported' if version > 1 else '0, 0'}"
    for game, checksum, columns in records(
        GameRecord, "records", listing, "LEFT JOIN games USING (id)"
    ):
        if columns != (game.match, game.date, game.discarded, game.revision, bool(game.imported)):
            raise DamagedError(f"game {game.id} is listed wrongly")
        if game.match not in matches:
            raise DamagedError(f"match {game.match} is missing")
        games += 1
        discarded += game.discarded
        if checksum is None:
            without_checksum.append(game.id)
    if connection.execute("SELECT count(*) FROM games").fetchone() != (games,):
        raise DamagedError("a listed game is missing")
    saved_state.read_state(connection, version)
    return Checked(version, games - discarded, digest, without_checksum)


def _state_texts(connection: sqlite3.Connection) -> Iterator[bytes]:
    for (text,) in connection.execute("SELECT CAST(value AS BLOB) FROM state ORDER BY key"):
        yield text or b""


def _check_form(record: GameRecord | Match | Player) -> None:
    """No more than that: replaying every move of a large archive would take a Pi hours."""
    if isinstance(record, GameRecord):
        allowances(record.time_control)
        if record.date is not None:
            date.fromisoformat(record.date)
        if record.setup.fen is not None:
            record.setup.board()
        if not _SAN.fullmatch("".join(ply.san for ply in record.plies)):
            raise ValueError(f"game {record.id} holds something that is not a move")
        return
    # Looser than the rule for a new name, since any that was ever accepted must stay readable.
    for name in record.players if isinstance(record, Match) else (record.name,):
        breaks_lines = any(unicodedata.category(letter) in ("Cc", "Zl", "Zp") for letter in name)
        if breaks_lines or not 0 < len(name) <= MAX_NAME:
            raise ValueError("it holds a name that a board would not have stored")
