"""Puts a backup in place, once all of it has been checked, and sets aside what was there."""

import itertools
import os
import re
import shutil
import sqlite3
import tempfile
import zipfile
import zlib
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import msgspec

from boardctl import paths
from boardctl.errors import BoardctlError, StorageError
from boardctl.model.game import GameRecord
from boardctl.model.match import Match
from boardctl.model.seats import clean_names
from boardctl.model.time_control import allowances
from boardctl.settings import MAX_SETTINGS_BYTES
from boardctl.storage import database, schema
from boardctl.storage.archive import Archive, Search
from boardctl.storage.backup import SETTINGS_MEMBER
from boardctl.storage.damage import DamagedError
from boardctl.storage.store import Store
from boardctl.storage.traces import MAX_TRACE_BYTES, MAX_TRACES

MAX_DATABASE_BYTES = 4 << 30

_DATABASE = paths.database(Path()).name
_TRACES = paths.traces(Path()).name
_RESTORED_SETTINGS = "restored-settings.toml"
_LARGEST = {
    re.escape(_DATABASE): MAX_DATABASE_BYTES,
    re.escape(SETTINGS_MEMBER): MAX_SETTINGS_BYTES,
    rf"{_TRACES}/[0-9]{{8}}\.trace": 2 * MAX_TRACE_BYTES,
}
_REPLACED = (
    *(_DATABASE + suffix for suffix in ("", "-wal", "-shm", "-journal")),
    _TRACES,
    _RESTORED_SETTINGS,
    paths.broadcast_mark(Path()).name,  # it counts the old games
)
_FAULTS = (
    *(zipfile.BadZipFile, zlib.error, EOFError, RuntimeError),
    *(sqlite3.Error, DamagedError, ValueError, TypeError, BoardctlError),
)


@dataclass(frozen=True, slots=True)
class Restored:
    games: int
    set_aside: Path | None
    settings: Path | None


def restore_backup(source: Path, data: Path) -> Restored:
    """The caller holds the lock on `data`."""
    with tempfile.TemporaryDirectory(prefix=".restoring-", dir=data) as scratch:
        staged = Path(scratch)
        try:
            _unpack(source, staged)
            games = _check_database(staged / _DATABASE)
        except _FAULTS as error:
            cause = str(error).replace(f"{staged}/", "")
            raise StorageError(f"cannot restore {source}: {cause}; nothing was changed") from None
        with suppress(FileNotFoundError):
            (staged / SETTINGS_MEMBER).rename(staged / _RESTORED_SETTINGS)
        for path in staged.rglob("*"):
            _share(path, data)
        set_aside = _exchange(staged, data)
    settings = data / _RESTORED_SETTINGS
    return Restored(games, set_aside, settings if settings.exists() else None)


def _unpack(source: Path, staged: Path) -> None:
    with zipfile.ZipFile(source) as backup:
        members = [member for member in backup.infolist() if member.filename != f"{_TRACES}/"]
        if _DATABASE not in backup.namelist():
            raise ValueError(f"it holds no {_DATABASE}, so it is not a boardctl backup")
        if len(members) > MAX_TRACES + len(_LARGEST):
            raise ValueError("it holds more files than a backup can")
        for member in members:
            _check_member(member)
        needed = sum(member.file_size for member in members)
        if needed > shutil.disk_usage(staged).free:
            raise ValueError(f"it needs {needed >> 20} MiB, which the disk does not have free")
        # This makes plain files only, and reads no more than the sizes just checked.
        backup.extractall(staged, members)


def _check_member(member: zipfile.ZipInfo) -> None:
    name = member.filename
    largest = next((size for form, size in _LARGEST.items() if re.fullmatch(form, name)), None)
    if largest is None:
        raise ValueError(f"{name[:60]!r} does not belong in a backup")
    if member.file_size > largest:
        raise ValueError(f"{name} is larger than a board writes")
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError(f"{name} is not packed as a backup is")


def _check_database(path: Path) -> int:
    with closing(sqlite3.connect(path)) as found:
        version = database.schema_version(found, path)
        # Before any row is read: a view or a trigger would be a stranger's code.
        if not version or schema.definitions(found) != schema.definitions_at(version):
            raise ValueError("its tables are not boardctl's")
        if found.execute("PRAGMA integrity_check").fetchone() != ("ok",):
            raise ValueError("its database is damaged")
        for (record,) in found.execute("SELECT record FROM matches"):
            players = msgspec.json.decode(record, type=Match).players
            if clean_names(*players) != players:
                raise ValueError("it holds a name that a board would not have stored")
        for (record,) in found.execute("SELECT record FROM records"):
            _check_game(msgspec.json.decode(record, type=GameRecord))
    with closing(Store(path)) as store:
        store.load()
        if store.set_aside:
            raise ValueError("its saved state is damaged")
    with Archive(path) as archive:
        return archive.count(Search())


def _check_game(game: GameRecord) -> None:
    """Its form only: replaying every move of a large archive would take a Pi hours."""
    allowances(game.time_control)
    if game.date is not None:
        date.fromisoformat(game.date)
    if not re.fullmatch(r"[a-hKQRBNOx1-8=+#-]*", "".join(ply.san for ply in game.plies)):
        raise ValueError(f"game {game.id} holds something that is not a move")


def _share(path: Path, data: Path) -> None:
    """Gives it the data folder's group and, under sudo, its owner."""
    owner = data.stat()
    with suppress(PermissionError):
        os.chown(path, owner.st_uid if os.geteuid() == 0 else -1, owner.st_gid)
    path.chmod(0o2770 if path.is_dir() else 0o660)


def _exchange(staged: Path, data: Path) -> Path | None:
    names = (data / f"before-restore-{number}" for number in itertools.count(1))
    aside = next(name for name in names if not name.exists())
    leaving = [(data / name, aside / name) for name in _REPLACED if (data / name).exists()]
    coming = [(staged / name, data / name) for name in _REPLACED if (staged / name).exists()]
    if leaving:
        aside.mkdir()
        _share(aside, data)
    os.sync()
    done = []
    try:
        for old, new in leaving + coming:
            done.append((old.rename(new), old))
    except BaseException:
        for new, old in reversed(done):
            new.rename(old)
        raise
    os.sync()
    return aside if leaving else None
