"""The database file: its schema, opening it, and setting a damaged one aside."""

import itertools
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from boardctl.errors import BoardctlError

APPLICATION_ID = 0x62_63_74_6C  # "bctl"

# Each script makes the next version. Never edit one that has been released: add another.
MIGRATIONS = (
    """
    CREATE TABLE matches (
        id INTEGER PRIMARY KEY,
        first TEXT NOT NULL, second TEXT NOT NULL,  -- folded, for searching
        first_wins INTEGER NOT NULL, second_wins INTEGER NOT NULL,
        drawn INTEGER NOT NULL, undecided INTEGER NOT NULL,
        record TEXT NOT NULL
    );
    CREATE INDEX matches_by_players
        ON matches (first, second, first_wins, second_wins, drawn, undecided);
    -- Narrow, so that a search reads few pages. The games themselves are in `records`.
    CREATE TABLE games (
        id INTEGER PRIMARY KEY,
        match INTEGER NOT NULL, date TEXT, discarded INTEGER NOT NULL, trace INTEGER
    );
    CREATE INDEX games_by_match ON games (match);
    CREATE TABLE records (id INTEGER PRIMARY KEY, record TEXT NOT NULL);
    CREATE TABLE state (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
    """,
)
SCHEMA_VERSION = len(MIGRATIONS)
_TABLES = ("matches", "games", "records", "state")
# After a salvage: every record that can be read is listed, and nothing else is.
_MAKE_WHOLE = """
    DELETE FROM records WHERE NOT json_valid(record);
    DELETE FROM matches WHERE NOT json_valid(record);
    DELETE FROM games WHERE id NOT IN (SELECT id FROM records);
    INSERT OR IGNORE INTO games
        SELECT id, json_extract(record, '$.match'), json_extract(record, '$.date'),
               json_extract(record, '$.discarded'), NULL FROM records;
    INSERT OR IGNORE INTO matches
        SELECT match, '', '', 0, 0, 0, 0, json_object('id', match) FROM games;
"""


class DamagedError(Exception):
    pass


def is_damage(error: Exception) -> bool:
    """As opposed to a disk that is full, read-only or busy, which may pass."""
    if isinstance(error, sqlite3.Error):
        # Text that is not UTF-8 has no code, and a broken header has only the general one.
        code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
        broken_header = "unsupported file format" in str(error)
        return broken_header or code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
    return isinstance(error, DamagedError | ValueError)


def open_to_write(path: Path) -> sqlite3.Connection:
    """Creates or upgrades the database. A transaction is on the disk when it commits."""
    if not path.exists():
        path.touch(mode=0o660)  # SQLite's own mode would shut out the service's group
    connection = sqlite3.connect(path, check_same_thread=False)
    try:
        version = schema_version(connection, path)
        connection.execute("PRAGMA journal_mode = WAL")
        connection.execute("PRAGMA synchronous = FULL")
        for number, script in enumerate(MIGRATIONS[version:], version + 1):
            connection.executescript(
                f"BEGIN; {script}; PRAGMA application_id = {APPLICATION_ID};"
                f"PRAGMA user_version = {number}; COMMIT;"
            )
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
    if tables and application != APPLICATION_ID:
        raise DamagedError("it is not a boardctl database")
    if version > SCHEMA_VERSION:
        raise BoardctlError(f"{path} is from a newer boardctl (schema {version}); upgrade this one")
    return int(version)


def set_aside(path: Path) -> Path:
    """Renames a damaged database, and starts a new one with whatever can still be read."""
    names = (path.with_suffix(f".damaged-{number}.sqlite") for number in itertools.count(1))
    aside = next(name for name in names if not name.exists())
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
                for row in old.execute(f"SELECT * FROM {table} ORDER BY 1 {order}"):
                    marks = ", ".join("?" * len(row))
                    new.execute(f"INSERT OR IGNORE INTO {table} VALUES ({marks})", row)
        new.executescript(_MAKE_WHOLE)
    return aside
