"""Opens the database file."""

import sqlite3
from contextlib import closing
from pathlib import Path

from boardctl import paths
from boardctl.errors import StorageError
from boardctl.storage import schema
from boardctl.storage.damage import DamagedError, is_damage
from boardctl.storage.scratch import scratch_folder

PAGE_SIZE = 4096
FILE_SUFFIXES = ("-wal", "-shm", "-journal", "")


def log_of(path: Path) -> Path:
    return Path(f"{path}-wal")


def exists(path: Path) -> bool:
    """False on a new board. Raises DamagedError if there was a database, and it is gone."""
    if not path.exists():
        if log_of(path).exists() or any(paths.copies(path.parent).glob("*.sqlite")):
            raise DamagedError("the file is missing")
        return False
    if not path.stat().st_size:  # SQLite would take it for a new one, and delete its log
        raise DamagedError("it is cut to nothing, or not boardctl's")
    return True


def open_draft(path: Path) -> sqlite3.Connection:
    """For a database in a scratch folder, which needs no log: nothing relies on it yet."""
    is_new = not path.exists()
    path.touch(mode=0o660)  # SQLite's own mode would shut out the service's group
    return _open_writable(path, "OFF", is_new)


def open_to_write(path: Path) -> sqlite3.Connection:
    """Creates or upgrades the database. A transaction is on the disk when it commits."""
    if not exists(path):
        with scratch_folder(path.parent) as scratch:  # so that an empty file always means damage
            open_draft(scratch / path.name).close()
            (scratch / path.name).chmod(0o660)  # whoever imports first, the service must write
            (scratch / path.name).rename(path)
    return _open_writable(path, "WAL", is_new=False)


def _open_writable(path: Path, journal: str, is_new: bool) -> sqlite3.Connection:
    connection = sqlite3.connect(path.absolute().as_uri(), uri=True, check_same_thread=False)
    try:
        version = 0 if is_new else schema_version(connection, path)
        connection.execute(f"PRAGMA page_size = {PAGE_SIZE}")
        connection.execute(f"PRAGMA journal_mode = {journal}")
        connection.execute("PRAGMA synchronous = FULL")
        connection.execute("PRAGMA secure_delete = ON")  # a salvage must meet no outdated row
        if version < schema.VERSION:
            schema.upgrade(connection, version)
    except BaseException:
        connection.close()
        raise
    return connection


def read_only_uri(path: Path) -> str:
    return f"{path.absolute().as_uri()}?mode=ro"


def open_to_read(path: Path) -> sqlite3.Connection:
    try:
        return _connect(read_only_uri(path))
    except sqlite3.Error as error:
        if is_damage(error):
            raise
    # A full or read-only disk has no room for the log's index. SQLite can hold that in memory,
    # and with nothing in the log it needs none.
    has_log = log_of(path).exists() and log_of(path).stat().st_size
    return _connect(f"{read_only_uri(path)}&{'readonly_shm' if has_log else 'immutable'}=1")


def _connect(uri: str) -> sqlite3.Connection:
    connection = sqlite3.connect(uri, uri=True, check_same_thread=False)
    try:
        connection.execute("PRAGMA schema_version")
    except BaseException:
        connection.close()
        raise
    return connection


def schema_version(connection: sqlite3.Connection, path: Path) -> int:
    """Raises DamagedError unless the file has the tables of that version."""
    (application,) = connection.execute("PRAGMA application_id").fetchone()
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    if application != schema.APPLICATION_ID:
        raise DamagedError("it is not a boardctl database")
    found = schema.definitions(connection)
    if version > schema.VERSION and not _is_flipped_version(version, found):
        raise StorageError(f"{path} is from a newer boardctl (schema {version}); upgrade this one")
    if not 1 <= version <= schema.VERSION or not found >= schema.definitions_at(version):
        raise DamagedError("its tables are not boardctl's")
    return int(version)


def _is_flipped_version(version: int, found: frozenset[tuple[str, ...]]) -> bool:
    """Every new version changes the tables, so known ones under such a number are not new."""
    return any(
        (version ^ known).bit_count() == 1 and found == schema.definitions_at(known)
        for known in range(1, schema.VERSION + 1)
    )


def copy_whole(source: Path, target: Path) -> None:
    """As of one moment, even while it is being written to, and into one file."""
    with closing(open_to_read(source)) as old, closing(sqlite3.connect(target)) as new:
        old.backup(new)
        if forbids_writing(target):
            raise DamagedError("its header is broken")
        new.execute("PRAGMA journal_mode = DELETE")


def forbids_writing(path: Path) -> bool:
    """Whether the header's write version is one that SQLite takes to mean read-only."""
    with path.open("rb") as file:
        return file.read(19)[18:] > b"\x02"
