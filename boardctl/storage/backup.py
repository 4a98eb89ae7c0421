"""Writes a backup: a zip of the games, the traces and the settings, and of no token."""

import json
import sqlite3
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

import msgspec

from boardctl import paths
from boardctl.errors import StorageError
from boardctl.settings import Settings
from boardctl.storage.archive import Archive, Search
from boardctl.storage.database import open_to_read
from boardctl.storage.traces import TraceFolder

SETTINGS_MEMBER = "settings.toml"


def write_backup(data: Path, settings: Settings, target: Path) -> int:
    """Safe while the daemon runs. Never overwrites `target`. Gives the number of games."""
    database = paths.database(data)
    if not database.exists():
        raise StorageError(f"there is nothing to back up: {data} holds no games")
    target.touch(mode=0o600, exist_ok=False)
    try:
        # Beside the target, because /tmp on a Pi may be in its memory.
        with (
            tempfile.TemporaryDirectory(prefix=".boardctl-", dir=target.parent) as scratch,
            zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as backup,
        ):
            copy = paths.database(Path(scratch))
            games = _copy_database(database, copy)
            backup.write(copy, copy.name)
            backup.writestr(SETTINGS_MEMBER, "".join(_toml(settings)))
            traces = TraceFolder(paths.traces(data))
            for path in map(traces.path, traces.numbers()):
                with suppress(FileNotFoundError):  # the daemon has just made room
                    backup.write(path, path.relative_to(data))
    except BaseException:
        target.unlink()
        raise
    return games


def _copy_database(source: Path, target: Path) -> int:
    try:
        with closing(open_to_read(source)) as old, closing(sqlite3.connect(target)) as new:
            old.backup(new)
            new.execute("PRAGMA journal_mode = DELETE")  # whole in one file
    except sqlite3.Error as error:
        raise StorageError(f"cannot copy {source}: {error}") from None
    with Archive(target) as archive:
        return archive.count(Search())


def _toml(settings: Settings) -> Iterator[str]:
    """From the values, since a comment in the file might hold anything."""
    for section, table in msgspec.to_builtins(settings).items():
        if section != "broadcast":  # two boards must not feed one round
            yield f"[{section}]\n"
            for key, value in table.items():
                yield f"{key} = {json.dumps(value, ensure_ascii=False)}\n"
            yield "\n"
