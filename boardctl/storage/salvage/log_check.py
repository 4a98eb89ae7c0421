"""Finds damage in the write-ahead log, where the latest games are after a power cut.

SQLite takes the first bad page of the log for its end, and drops what follows without a word.
"""

from contextlib import ExitStack, closing
from pathlib import Path

from boardctl.storage import database, rows
from boardctl.storage.damage import DamagedError
from boardctl.storage.salvage.raw_rows import RawFile
from boardctl.storage.salvage.remains import Remains


def check_log(path: Path) -> None:
    """For a process that does not have the database open: closing a file drops its locks."""
    with ExitStack() as stack:
        logged = Remains(RawFile(path, stack, log_only=True)).games.values()
    if finished := [found.outline for found in logged if found.outline.over]:
        with closing(database.open_to_read(path)) as connection:
            version = database.schema_version(connection, path)
            for game in finished:
                revision = rows.revision_of(connection, version, game.id)
                if revision is None or revision < game.revision:
                    raise DamagedError("its log is broken")
