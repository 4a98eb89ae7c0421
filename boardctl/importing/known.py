"""What an import must know of the archive. It is kept on the disk, so that memory stays flat."""

import sqlite3
from pathlib import Path

from msgspec.structs import replace

from boardctl.importing.arrivals import Arrival
from boardctl.importing.filing import pairing
from boardctl.importing.identity import export_keys, keys_of_stored, line_of
from boardctl.model.game import GameRecord, Result
from boardctl.storage.archive import Archive, Search

_TABLES = """
PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;
CREATE TABLE games (key TEXT, line TEXT, result TEXT);
CREATE INDEX games_by_key ON games (key);
CREATE TABLE matches (pairing TEXT PRIMARY KEY, id INTEGER) WITHOUT ROWID;
"""


class Known:
    def __init__(self, scratch: Path) -> None:
        self._connection = sqlite3.connect(scratch / "known.sqlite")
        self._connection.executescript(_TABLES)

    def close(self) -> None:
        self._connection.close()

    def learn(self, archive: Archive) -> None:
        """Discarded games too, so that they stay discarded."""
        for game, match in archive.games(Search(with_discarded=True)):
            self._note_game(keys_of_stored(game, match), game)
            if match.imported_from is not None:
                self.note_match(pairing(match.imported_from, match.players), match.id)

    def result_of(self, arrival: Arrival) -> Result | None:
        """None for a new game, which is known from then on."""
        game, query = arrival.game, "SELECT line, result FROM games WHERE key = ?"
        assert game.imported
        keys, line = [game.imported.key], line_of(game)
        if arrival.event.startswith("Match "):
            keys += export_keys(game, arrival.names, game.imported.tags, game.date)
        for key in keys:
            for stored, result in self._connection.execute(query, (key,)):
                # The board's own game may have been exported while it was in play.
                if stored in (None, line) or (game.result == "*" and stored.startswith(line)):
                    return result  # type: ignore[no-any-return]
        self._note_game({game.imported.key}, game)
        return None

    def with_match(self, arrival: Arrival) -> Arrival:
        query = "SELECT id FROM matches WHERE pairing = ?"
        for (id,) in self._connection.execute(query, (pairing(arrival.event, arrival.players),)):
            return replace(arrival, match=id)
        return arrival

    def note_match(self, pairing: str, id: int) -> None:
        self._connection.execute("REPLACE INTO matches VALUES (?, ?)", (pairing, id))

    def _note_game(self, keys: set[str], game: GameRecord) -> None:
        line = None if game.imported else line_of(game)  # an imported game's key holds its moves
        rows = [(key, line, game.result) for key in keys]
        self._connection.executemany("INSERT INTO games VALUES (?, ?, ?)", rows)
