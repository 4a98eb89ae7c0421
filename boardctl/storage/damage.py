"""Tells a damaged database from a disk that is full, read-only or busy, which may pass."""

import sqlite3


class DamagedError(Exception):
    """The database does not hold what was written to it."""


DATABASE_ERRORS = (sqlite3.Error, DamagedError, UnicodeDecodeError, OSError)


def is_damage(error: Exception) -> bool:
    if not isinstance(error, sqlite3.Error):
        return isinstance(error, DamagedError | UnicodeDecodeError)
    # Text that is not UTF-8 has no code, and a broken header has only the general one.
    code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT)
    return (
        code & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
        or code == sqlite3.SQLITE_IOERR_CORRUPTFS
        or "unsupported file format" in str(error)
    )
