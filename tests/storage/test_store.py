import sqlite3
from contextlib import closing

import pytest
from msgspec.structs import replace

from boardctl import paths
from boardctl.core.state import Bookmarks, State
from boardctl.errors import NotFoundError, StorageError
from boardctl.model.game import GameRecord
from boardctl.model.match import Match
from boardctl.model.seats import Computer, Human, Player, Remote
from boardctl.model.setup import Setup
from boardctl.storage.archive import Archive
from boardctl.storage.store import Store
from tests.support import boardctl, json_lines
from tests.web.stored import record, store, store_a_few


def load(data):
    with closing(Store(paths.database(data))) as store:
        return store.load()


def run_sql(data, script):
    with closing(sqlite3.connect(paths.database(data))) as connection:
        connection.executescript(script)


def test_seats_a_start_position_and_a_revision_are_kept(tmp_path):
    setup = Setup.from_fen("standard", "4k3/8/8/8/8/8/4P3/4K3 b - - 0 9")
    game = GameRecord(1, 1, 1, 0, "a", setup, revision=7)
    matches = (
        Match(1, ("Ann", "Level 3"), seats=(Human(1), Computer(3))),
        Match(2, ("far", "Ann"), seats=(Remote("lichess", "far"), Human(1))),
    )
    marks = Bookmarks(live=1, next_game=2, next_match=3, next_player=5)
    state = State(bookmarks=marks, matches=matches, players=(Player(1, "Ann", 2),), games=(game,))
    with closing(Store(paths.database(tmp_path))) as store:
        store.save(state, [game], 0)
    assert load(tmp_path) == state
    with Archive(paths.database(tmp_path)) as archive:
        assert archive.revision(1) == 7


def test_one_change_to_a_large_roster_writes_one_page(tmp_path):
    players = tuple(Player(id, f"Member {id}", 1) for id in range(1, 2001))
    state = State(bookmarks=Bookmarks(next_player=2001), players=players)
    log = tmp_path / "games.sqlite-wal"
    with closing(Store(paths.database(tmp_path))) as store:
        store.save(state, [], 0)
        for changed in (players[1:], (Player(2, "Member Z", 2), *players[2:])):
            size = log.stat().st_size
            store.save(replace(state, players=changed), [], 0)
            assert (log.stat().st_size - size) // 4096 == 1
            assert load(tmp_path).players == changed


@pytest.mark.parametrize("key", ["state", "matches", "clock"])
@pytest.mark.parametrize("value", ["{", '{"options": 7}', "[77]"])
def test_a_state_that_cannot_be_decoded_is_salvaged_once(tmp_path, key, value):
    store_a_few(tmp_path)
    before = boardctl("export", "--data", tmp_path).stdout
    run_sql(tmp_path, f"UPDATE state SET value = '{value}', checksum = NULL WHERE key = '{key}'")
    assert load(tmp_path) == load(tmp_path) == load(tmp_path)
    assert len(list(tmp_path.glob("*damaged*.sqlite"))) == 1
    assert boardctl("export", "--data", tmp_path).stdout == before


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE records SET record = '{' WHERE id = 2",
        "UPDATE records SET record = replace(record, '1-0', '0-1') WHERE id = 2",
        "DELETE FROM records WHERE id = 2",
        "DELETE FROM matches WHERE id = 2",
    ],
)
def test_a_damaged_game_is_not_taken_for_a_missing_one(tmp_path, damage):
    store_a_few(tmp_path)
    run_sql(tmp_path, damage)
    with Archive(paths.database(tmp_path)) as archive:
        with pytest.raises(StorageError, match="is damaged"):
            archive.game(2)
        for find in (archive.game, archive.match, archive.revision):
            with pytest.raises(NotFoundError):
                find(9)


NAMES = {
    "Łukasz": "Lukasz",
    "Søren": "soren",
    "I\u015f\u0131k": "Isik",
    "O'Neil": "O\u2019Neil",
    "D\u2019Arcy": "d'arcy",
    "Strauß": "strauss",
    "İpek": "ipek",
    "Đức": "duc",
    "李": "李",
    "Алёна": "алена",
}


@pytest.mark.parametrize(("name", "typed"), NAMES.items())
def test_a_name_is_found_as_people_type_it(tmp_path, name, typed):
    games = [record(id, id, "e4") for id in range(1, len(NAMES) + 1)]
    store(tmp_path, games, [(each, "Alice") for each in NAMES])
    for text in (typed, name, name.upper()):
        found = json_lines(boardctl("games", "--json", "--player", text, "--data", tmp_path).stdout)
        assert [game["white"] for game in found] == [name]


def test_a_match_has_the_dates_of_its_listed_games(tmp_path):
    games = [
        record(1, 1, "e4"),
        record(2, 1, "e4", date="2026-04-01"),
        record(3, 1, "e4", date="2026-04-03"),
        record(4, 1, "e4", date="2026-04-09", discarded=True),
        record(5, 2, "e4"),
    ]
    store(tmp_path, games, [("Alice", "Ben"), ("Cleo", "Dev")])
    with Archive(paths.database(tmp_path)) as archive:
        assert [archive.dates_of(id) for id in (1, 2)] == [("2026-04-01", "2026-04-03"), None]
