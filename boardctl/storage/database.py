"""Opens the database file, and sets a damaged one aside."""

import itertools
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from boardctl.errors import StorageError
from boardctl.storage import schema
from boardctl.storage.damage import DamagedError, is_damage

_TABLES = ("matches", "games", "records", "players", "state")
# After a salvage: every record that can be read is listed, and nothing else is.
_MAKE_WHOLE = """
    DELETE FROM records WHERE NOT json_valid(record);
    DELETE FROM matches WHERE NOT json_valid(record);
    DELETE FROM games WHERE id NOT IN (SELECT id FROM records);
    INSERT OR IGNORE INTO games
        SELECT id, json_extract(record, '$.match'), json_extract(record, '$.date'),
               json_extract(record, '$.discarded'), NULL FROM records;
    INSERT OR IGNORE INTO matches
        SELECT match, '', '', 0, 0, 0, 0, json_object('id', match), NULL FROM games;
"""


def open_to_write(path: Path) -> sqlite3.Connection:
    """Creates or upgrades the database. A transaction is on the disk when it commits."""
    if not path.exists():
        path.touch(mode=0o660)  # SQLite's own mode would shut out the service's group
    connection = sqlite3.connect(path, check_same_thread=False)
    try:
        version = schema_version(connection, path)
        connection.execute("PRAGMA journal_mode = WAL")
        connection.execute("PRAGMA synchronous = FULL")
        if version < schema.VERSION:
            schema.upgrade(connection, version)
    except BaseException:
        connection.close()
        raise
    return connection


def open_to_read(path: Path) -> sqlite3.Connection:
    uri = f"{path.absolute().as_uri()}?mode=ro"
    connection = sqlite3.connect(uri, uri=True, check_same_thread=False)
    try:
        connection.execute("PRAGMA schema_version")
    except sqlite3.Error as error:
        connection.close()
        if is_damage(error) or Path(f"{path}-wal").exists():
            raise
        # A read-only or full disk has no room for WAL's index, and with no log none is needed.
        connection = sqlite3.connect(f"{uri}&immutable=1", uri=True, check_same_thread=False)
    return connection


def schema_version(connection: sqlite3.Connection, path: Path) -> int:
    application, version, tables = connection.execute(
        "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master)"
        " FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if tables and application != schema.APPLICATION_ID:
        raise DamagedError("it is not a boardctl database")
    if version > schema.VERSION:
        raise StorageError(f"{path} is from a newer boardctl (schema {version}); upgrade this one")
    return int(version)


def set_aside(path: Path) -> Path:
    """Renames a damaged database, and starts a new one with whatever can still be read."""
    asides = (path.with_suffix(f".damaged-{number}.sqlite") for number in itertools.count(1))
    aside = next(name for name in asides if not name.exists())
    for suffix in ("-wal", "-shm", ""):
        with suppress(FileNotFoundError):
            Path(f"{path}{suffix}").rename(f"{aside}{suffix}")
    with (
        closing(open_to_write(path)) as new,
        new,
        suppress(sqlite3.DatabaseError),
        closing(sqlite3.connect(f"{aside.absolute().as_uri()}?mode=ro", uri=True)) as old,
    ):
        old.execute("PRAGMA writable_schema = ON")  # lets SQLite read a file that was cut short
        for table, order in itertools.product(_TABLES, ("ASC", "DESC")):
            with suppress(sqlite3.DatabaseError):  # from each end, as far as the damage
                found = old.execute(f"SELECT * FROM {table} ORDER BY 1 {order}")
                for row in found:
                    marks = ", ".join("?" * len(row))
                    names = ", ".join(column[0] for column in found.description)
                    new.execute(f"INSERT OR IGNORE INTO {table} ({names}) VALUES ({marks})", row)
        new.executescript(_MAKE_WHOLE)
    return aside
