"""Keeps reviews in a file of their own, so that they can never harm the games or delay a save.

All but the puzzles' progress can be worked out again. A review is found by its game's moves, so
none is shown for a game that has since been amended or salvaged, and a damaged one is just absent.
"""

import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Self

import msgspec

from boardctl import paths
from boardctl.errors import StorageError
from boardctl.model.game import GameRecord
from boardctl.model.review import Review, refusal_to_review
from boardctl.storage import database, rows
from boardctl.storage.damage import DATABASE_ERRORS, DamagedError, is_damage
from boardctl.storage.review_tables import TABLES


def moves_digest(game: GameRecord) -> int:
    return zlib.crc32(msgspec.json.encode([game.setup, [ply.uci for ply in game.legal_plies]]))


class Reviews:
    """The file is made by the first write."""

    def __init__(self, data: Path) -> None:
        self._path = paths.reviews(data)
        self._reader: sqlite3.Connection | None = None
        self._writer: sqlite3.Connection | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        for connection in filter(None, (self._reader, self._writer)):
            connection.close()
        self._reader = self._writer = None

    def of(self, game: GameRecord) -> Review | None:
        """Never for a game that may go on. Every route to a stored review leads through here."""
        if refusal_to_review(game):
            return None
        query = f"SELECT {rows.stored('reviews')} FROM reviews WHERE game = ? AND moves = ?"
        with suppress(DamagedError):
            for row in self.read(query, game.id, moves_digest(game)):
                return rows.decode(Review, *row)
        return None

    def put(self, game: GameRecord, review: Review) -> None:
        with self.writing() as connection:
            connection.execute(
                "REPLACE INTO reviews (game, moves, record, checksum) VALUES (?, ?, ?, ?)",
                (game.id, moves_digest(game), *rows.encode(review)),
            )

    def read(self, query: str, *values: object) -> list[Any]:
        """Nothing, if the file is missing or cannot be read."""
        try:
            if self._reader is None and self._path.exists():
                self._reader = database.open_to_read(self._path)
            return self._reader.execute(query, values).fetchall() if self._reader else []
        except DATABASE_ERRORS:
            return []

    def discard_if_damaged(self) -> None:
        if self._path.exists():
            with self._explained():
                self._opened(check="PRAGMA quick_check(1)")

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """One transaction. Raises StorageError."""
        with self._explained(), self._opened() as connection:
            connection.execute("BEGIN IMMEDIATE")
            yield connection

    def _opened(self, check: str = "SELECT 'ok'") -> sqlite3.Connection:
        try:
            connection = self._writer or self._connect()
            if connection.execute(check).fetchone() != ("ok",):
                raise DamagedError
            return connection
        except DATABASE_ERRORS as error:
            if not (is_damage(error) or database.forbids_writing(self._path)):
                raise
        self.close()
        for suffix in database.FILE_SUFFIXES:
            Path(f"{self._path}{suffix}").unlink(missing_ok=True)
        return self._connect()

    def _connect(self) -> sqlite3.Connection:
        with suppress(FileExistsError):
            self._path.touch(exist_ok=False)
            self._path.chmod(0o660)  # whoever makes it, the service's group must write to it
        self._writer = sqlite3.connect(self._path, check_same_thread=False)
        self._writer.executescript(
            f"PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; {TABLES}"
        )
        return self._writer

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except DATABASE_ERRORS as error:
            self.close()
            cause = getattr(error, "strerror", None) or error
            raise StorageError(f"cannot keep reviews in {self._path}: {cause}") from None
