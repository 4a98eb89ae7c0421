"""What the board does with its database while nobody plays."""

import sqlite3
import time
from contextlib import closing

import pytest
from msgspec.structs import replace

from benchmarks.archive_fixture import build_archive
from boardctl import paths
from boardctl.storage import copies, upkeep
from boardctl.storage.check import check
from tests.storage import released
from tests.storage.board import PAGE, listed, make_copy, running, spoil_game, zero_page
from tests.support import boardctl, eventually


@pytest.fixture(autouse=True)
def soon_idle(monkeypatch):
    for name in ("IDLE_SECONDS", "REST_SECONDS", "REST_PER_SECOND_OF_WORK"):
        monkeypatch.setattr(upkeep, name, 0.02)


@pytest.fixture
def data(tmp_path):
    build_archive(tmp_path / "data", 30)
    return tmp_path / "data"


def names(data):
    return [int(path.stem) for path in copies.newest_first(data)]


def test_damage_is_found_when_idle_and_the_copy_fills_the_gap(data):
    games = listed(data)
    with running(data):
        eventually(lambda: names(data))
    spoil_game(paths.database(data), 7)
    with running(data) as board:
        eventually(lambda: board.trouble == "Database was damaged")
    assert listed(data) == games
    assert str(board.store.loss).startswith("No game was lost. Taken from a copy")


def test_three_copies_are_kept_and_only_changes_are_written_to_them(data):
    with running(data) as board:
        eventually(lambda: names(data) == [1])
        first = copies.newest_first(data)[0]
        before, inode = first.read_bytes(), first.stat().st_ino
        for number in (2, 3, 4):
            board.save(replace(board.state.games[0], date=f"2030-01-0{number}"))
            eventually(lambda number=number: names(data)[0] == number)
    assert names(data) == [4, 3, 2]
    newest = copies.newest_first(data)[0]
    after = newest.read_bytes()
    pages = range(0, len(after), PAGE)
    assert newest.stat().st_ino == inode
    assert sum(before[at : at + PAGE] != after[at : at + PAGE] for at in pages) <= 5
    assert check(newest) == check(paths.database(data))
    make_copy(data)
    assert (names(data), newest.read_bytes()) == ([4, 3, 2], after)


def test_a_damaged_copy_is_replaced(data):
    make_copy(data)
    zero_page(copies.newest_first(data)[0], 9)
    make_copy(data)
    assert names(data) == [2]
    assert check(copies.newest_first(data)[0]) == check(paths.database(data))


def test_no_copy_takes_the_last_of_the_disk(data, monkeypatch):
    monkeypatch.setattr(copies, "SPARE_BYTES", 1 << 60)
    make_copy(data)
    assert names(data) == []


def test_a_check_gives_up_when_asked(data):
    with pytest.raises(sqlite3.OperationalError, match="interrupted"):
        check(paths.database(data), give_up=lambda: True)


def test_a_game_in_play_is_left_in_peace_and_old_games_then_get_checksums(tmp_path, monkeypatch):
    data = released.copy_data(tmp_path / "data")
    with running(data) as board:
        time.sleep(0.3)
        assert names(data) == []
        monkeypatch.setattr(upkeep, "IDLE_IN_A_GAME_SECONDS", 0.02)
        board.save()
        eventually(lambda: names(data))
    assert boardctl("export", "--data", data).stdout == released.printed("export.pgn")
    with closing(sqlite3.connect(paths.database(data))) as connection:
        connection.executescript("UPDATE records SET record = replace(record, 'Nc6', 'Nh6')")
    assert "game 2 had to be left out" in boardctl("export", "--data", data).stderr


def test_a_restore_takes_the_old_games_copies_away(data):
    make_copy(data)
    assert boardctl("restore", released.BACKUP, "--data", data).exit_code == 0
    assert (names(data), names(data / "before-restore-1")) == ([], [1])
