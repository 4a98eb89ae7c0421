"""The doctor's check of the stored games."""

from dataclasses import dataclass
from pathlib import Path

from boardctl import paths
from boardctl.errors import StorageError
from boardctl.storage import copies, database
from boardctl.storage.check import check
from boardctl.storage.damage import DATABASE_ERRORS, is_damage
from boardctl.storage.salvage.rebuild import salvaging
from boardctl.storage.upkeep import Upkeep


@dataclass(frozen=True, slots=True)
class Verdict:
    text: str  # short enough for the OLED
    fix: str | None = None  # None when all is well; otherwise it says exactly what was lost


def check_games(data: Path) -> list[Verdict]:
    """Reads every game, so the daemon calls it on a thread.

    In the daemon's process, damage is salvaged at once. In any other, nothing is changed. Each
    earlier salvage is reported too, until its files are moved away.
    """
    return [_check_now(data), *_earlier_salvages(data)]


def _check_now(data: Path) -> Verdict:
    path = paths.database(data)
    try:
        if upkeep := Upkeep.of(data):
            games = upkeep.check_and_salvage().games
        else:
            games = check(path).games if database.exists(path) else 0
    except (*DATABASE_ERRORS, StorageError) as error:
        if is_damage(error):
            with salvaging(path) as salvage:
                fix = f"Start the board, which rebuilds it when idle. {salvage.loss}"
            return Verdict("The database is damaged", fix)
        return Verdict("Cannot check the games", f"{path}: {error}")
    kept = len(copies.newest_first(data))
    return Verdict(f"{games} checked, {kept} {'copy' if kept == 1 else 'copies'} kept")


def _earlier_salvages(data: Path) -> list[Verdict]:
    names = {path.name.rpartition(".")[0] for path in data.glob("*.damaged-*.*")}
    verdicts = []
    for name in sorted(names):
        note = data / f"{name}.txt"
        loss = note.read_text(errors="replace").strip() if note.exists() else "Check the games."
        fix = f"{loss} Make a backup, then move {data / name}.* away."
        verdicts.append(Verdict("A database was damaged", fix))
    return verdicts
