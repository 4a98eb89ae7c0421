"""The thread that checks the database while nobody plays, salvages it, and keeps copies of it."""

import logging
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import ClassVar

from boardctl import paths
from boardctl.storage import copies, database, schema
from boardctl.storage.check import Checked, check
from boardctl.storage.damage import DATABASE_ERRORS, is_damage
from boardctl.storage.store import Store

log = logging.getLogger(__name__)

IDLE_SECONDS = 30.0  # with nothing to save
IDLE_IN_A_GAME_SECONDS = 900.0  # by when it has surely been left standing
REST_SECONDS = 900.0  # between rounds, at the least
REST_PER_SECOND_OF_WORK = 100
RECHECK_SECONDS = 24 * 3600.0  # when nothing has been saved

_GAMES_IN_A_COMMIT = 100
_CLOSING_SECONDS = 5.0


class Upkeep:
    """It reads through a connection of its own, and gives up as soon as there is more to save."""

    _running: ClassVar[dict[Path, "Upkeep"]] = {}

    def __init__(self, data: Path, store: Store, on_salvage: Callable[[], object]) -> None:
        self._data = data
        self._store = store
        self._on_salvage = on_salvage
        self._checking = threading.Lock()
        self._wake = threading.Condition()
        self._due = time.monotonic() + RECHECK_SECONDS
        self._rested = 0.0
        self._disturbed = False
        self._closing = False
        self._thread = threading.Thread(target=self._run, name="upkeep", daemon=True)
        self._thread.start()
        self._running[data] = self

    @classmethod
    def of(cls, data: Path) -> "Upkeep | None":
        """The one that this process runs for a folder."""
        return cls._running.get(data)

    def postpone(self, in_a_game: bool) -> None:
        """Called with each save."""
        idle = IDLE_IN_A_GAME_SECONDS if in_a_game else IDLE_SECONDS
        with self._wake:
            due = max(time.monotonic() + idle, self._rested)
            if due < self._due:
                self._wake.notify()
            self._due, self._disturbed = due, True

    def check_and_salvage(self, give_up: Callable[[], bool] = lambda: False) -> Checked:
        """Raises one of `DATABASE_ERRORS` if the disk or `give_up` prevents either."""
        path = paths.database(self._data)
        with self._checking:
            earlier_loss = self._store.loss
            try:
                if not self._store.has_had_file and not database.exists(path):
                    return Checked(version=0, games=0, digest=0, without_checksum=[])
                return check(path, give_up)
            except DATABASE_ERRORS as error:
                if not is_damage(error) or self._closing or give_up():
                    raise
                try:
                    if self._store.loss is earlier_loss:  # or a save has met it meanwhile
                        self._store.salvage(error)
                finally:
                    self._on_salvage()
            return check(path, give_up)

    def close(self) -> None:
        self._running.pop(self._data, None)
        with self._wake:
            self._closing = self._disturbed = True
            self._wake.notify()
        self._thread.join(_CLOSING_SECONDS)

    def _run(self) -> None:
        while self._wait_until_due():
            start = time.monotonic()
            try:
                self._make_a_round(lambda: self._disturbed)
            except Exception as error:  # whatever it is, play goes on and the next round may work
                if self._disturbed:
                    continue
                log.error("cannot check or copy the database (%s)", error)
            now = time.monotonic()
            with self._wake:
                self._rested = now + max(REST_SECONDS, REST_PER_SECOND_OF_WORK * (now - start))

    def _wait_until_due(self) -> bool:
        with self._wake:
            while not self._closing and (wait := self._due - time.monotonic()) > 0:
                self._wake.wait(wait)
            self._due, self._disturbed = time.monotonic() + RECHECK_SECONDS, self._closing
            return not self._closing

    def _make_a_round(self, give_up: Callable[[], bool]) -> None:
        checked = self.check_and_salvage(give_up)
        if checked.version < schema.VERSION or not checked.games:
            return
        for start in range(0, len(checked.without_checksum), _GAMES_IN_A_COMMIT):
            if give_up():
                return
            self._store.add_checksums(checked.without_checksum[start : start + _GAMES_IN_A_COMMIT])
        copies.refresh(self._data, checked, give_up)
