"""Which puzzle a player gets next. Turns are counted, not days: a Pi may not know the date."""

from collections.abc import Iterator
from typing import Annotated, NamedTuple, TypeAlias

import msgspec

from boardctl.storage.reviews import Reviews

RETURNS_AFTER = 3  # other puzzles
_AT_A_TIME = 20

_Number: TypeAlias = Annotated[int, msgspec.Meta(ge=-(2**53), le=2**53)]
_Attempts: TypeAlias = list[tuple[_Number, _Number, _Number, _Number]]

# The cross join makes SQLite begin with the few failures.
_FAILED = (
    "SELECT game, ply, 1 FROM attempts INDEXED BY failed CROSS JOIN puzzles USING (game, ply)"
    " WHERE NOT solved AND player = ?"
)
_UNTRIED = (
    "SELECT game, ply, 0 FROM puzzles LEFT JOIN attempts USING (game, ply)"
    " WHERE player = ? AND solved ISNULL ORDER BY game DESC, ply DESC"
)


class Queued(NamedTuple):
    game: int
    ply: int
    was_failed: bool


class PuzzleQueue:
    def __init__(self, reviews: Reviews) -> None:
        self._file = reviews

    def of(self, player: str) -> Iterator[Queued]:
        """Failed ones whose turn has come, then new ones, latest first, then the rest."""
        by_turn = f"{_FAILED} AND wait {{}} 0 ORDER BY wait"
        for query in (by_turn.format("<="), _UNTRIED, by_turn.format(">")):
            offset = 0
            while rows := self._file.read(f"{query} LIMIT ? OFFSET ?", player, _AT_A_TIME, offset):
                yield from (Queued(game, ply, bool(failed)) for game, ply, failed in rows)
                offset += _AT_A_TIME

    def progress(self) -> bytes | None:
        """Everyone's, as JSON for a backup."""
        attempts = self._file.read("SELECT game, ply, solved, wait FROM attempts")
        return msgspec.json.encode(attempts) if attempts else None

    def restore(self, progress: bytes) -> None:
        attempts = msgspec.json.decode(progress, type=_Attempts)
        with self._file.writing() as connection:
            connection.executemany("REPLACE INTO attempts VALUES (?, ?, ?, ?)", attempts)

    def note(self, player: str, game: int, ply: int, *, solved: bool) -> None:
        with self._file.writing() as connection:
            connection.execute(
                f"UPDATE attempts SET wait = wait - 1"
                f" WHERE (game, ply) IN (SELECT game, ply FROM ({_FAILED}))",
                (player,),
            )
            connection.execute(
                "REPLACE INTO attempts VALUES (?, ?, ?, ?)", (game, ply, solved, RETURNS_AFTER)
            )
