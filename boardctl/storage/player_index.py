"""Each player's games by colour, opening and so on, with totals that are ready to be read."""

from collections.abc import Collection, Iterable, Mapping
from typing import Literal, NamedTuple, TypeAlias

from boardctl.storage.reviews import Reviews

Facet: TypeAlias = Literal["name", "colour", "opening", "time_control", "month", "fault"]


class Entry(NamedTuple):
    """One game, in one of a player's lists."""

    player: str  # folded
    facet: Facet
    key: str
    game: int
    points: float
    accuracy: float | None
    times: int = 1
    ply: int | None = None  # where it first happened


class PuzzleEntry(NamedTuple):
    player: str
    game: int
    ply: int


class Listing(NamedTuple):
    """All that the index holds of one game."""

    stamp: int  # differs whenever the rest would
    entries: list[Entry]
    puzzles: list[PuzzleEntry]


class Total(NamedTuple):
    key: str
    games: int
    wins: int
    draws: int
    times: int
    accuracy: float | None


_TOTAL = "key, games, wins, draws, times, round(accuracy / nullif(reviewed, 0), 1)"
_ORDERS: Mapping[Facet, str] = {"month": "key DESC", "colour": "key DESC"}


class PlayerIndex:
    def __init__(self, reviews: Reviews) -> None:
        self._file = reviews

    def stamps(self) -> dict[int, int]:
        return dict(self._file.read("SELECT game, stamp FROM listed"))

    def write(self, listings: Mapping[int, Listing], dropped: Collection[int] = ()) -> None:
        if not listings and not dropped:
            return
        with self._file.writing() as connection:
            for table in ("listed", "entries", "puzzles"):
                ids: Iterable[tuple[int]] = ((id,) for id in (*listings, *dropped))
                connection.executemany(f"DELETE FROM {table} WHERE game = ?", ids)
            for id, (stamp, entries, puzzles) in listings.items():
                connection.execute("INSERT INTO listed VALUES (?, ?)", (id, stamp))
                connection.executemany(
                    "INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?, ?)", entries
                )
                connection.executemany("INSERT INTO puzzles VALUES (?, ?, ?)", puzzles)

    def players(self) -> list[Total]:
        """Their names are the keys. Those who have played most come first."""
        query = f"SELECT {_TOTAL} FROM totals WHERE facet = 'name' ORDER BY games DESC, player"
        return [Total(*row) for row in self._file.read(query)]

    def totals(self, player: str, facet: Facet, limit: int) -> list[Total]:
        order = _ORDERS.get(facet, "times DESC, key")
        query = (
            f"SELECT {_TOTAL} FROM totals WHERE facet = ? AND player = ? ORDER BY {order} LIMIT ?"
        )
        return [Total(*row) for row in self._file.read(query, facet, player, limit)]

    def entries(
        self, player: str, facet: Facet, key: str, limit: int, before: int | None = None
    ) -> list[Entry]:
        """Newest first."""
        rows = self._file.read(
            "SELECT * FROM entries WHERE player = ? AND facet = ? AND key = ? AND game < ?"
            " ORDER BY game DESC LIMIT ?",
            player, facet, key, before or 2**62, limit,
        )  # fmt: skip
        return [Entry(*row) for row in rows]
