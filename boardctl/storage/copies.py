"""Checked copies of the database, from which a salvage fills its gaps.

The oldest copy is brought up to date row by row and becomes the newest, so that the card is
written to in proportion to the games played and not to the games kept.
"""

import shutil
import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from boardctl import paths
from boardctl.storage import database
from boardctl.storage.check import STEPS_BETWEEN_ASKING, Checked, check
from boardctl.storage.damage import DATABASE_ERRORS, is_damage
from boardctl.storage.scratch import scratch_folder

KEPT = 3
SPARE_BYTES = 256 << 20  # left free for games and traces

_TABLES = ("matches", "players", "games", "records", "state")


def newest_first(data: Path) -> list[Path]:
    """By number, since a Pi may not know the date."""
    return sorted(paths.copies(data).glob(f"{'[0-9]' * 8}.sqlite"), reverse=True)


def refresh(data: Path, source: Checked, give_up: Callable[[], bool]) -> None:
    """For a database that has just been checked. Writes nothing if the newest copy equals it."""
    copies = newest_first(data)
    number = int(copies[0].stem) + 1 if copies else 1
    if copies:
        newest = _checked_or_removed(copies[0], give_up)
        if newest and newest.digest == source.digest:
            return
        copies = newest_first(data)
    has_room = shutil.disk_usage(data).free > paths.database(data).stat().st_size + SPARE_BYTES
    if not has_room and len(copies) < 2:  # the only copy is not put at risk
        return
    with scratch_folder(data) as scratch:
        draft = scratch / "copy.sqlite"
        if len(copies) >= KEPT or not has_room:
            copies[-1].rename(draft)
        _bring_up_to_date(draft, paths.database(data), give_up)
        check(draft, give_up)
        paths.copies(data).mkdir(exist_ok=True)
        draft.rename(paths.copies(data) / f"{number:08}.sqlite")


def _checked_or_removed(copy: Path, give_up: Callable[[], bool]) -> Checked | None:
    try:
        return check(copy, give_up)
    except DATABASE_ERRORS as error:
        if not is_damage(error):
            raise
    copy.unlink()
    return None


def _bring_up_to_date(copy: Path, source: Path, give_up: Callable[[], bool]) -> None:
    with closing(database.open_draft(copy)) as connection:
        connection.execute("ATTACH ? AS source", (database.read_only_uri(source),))
        connection.set_progress_handler(give_up, STEPS_BETWEEN_ASKING)
        for table in _TABLES:
            _copy_changes(connection, table)
        connection.commit()


def _copy_changes(connection: sqlite3.Connection, table: str) -> None:
    key, *others = (row[1] for row in connection.execute(f"PRAGMA main.table_info({table})"))
    old, new = ", ".join(others), ", ".join(f"excluded.{name}" for name in others)
    connection.execute(
        f"DELETE FROM main.{table} WHERE {key} NOT IN (SELECT {key} FROM source.{table})"
    )
    connection.execute(
        f"INSERT INTO main.{table} SELECT * FROM source.{table} WHERE true"
        f" ON CONFLICT DO UPDATE SET ({old}) = ({new}) WHERE ({old}) IS NOT ({new})"
    )
