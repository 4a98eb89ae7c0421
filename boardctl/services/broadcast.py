"""The thread that keeps a Lichess round in step with the board.

Each push holds every game since the round was set, read from the archive. So there is no queue to
lose: after an outage or a restart, one push puts everything right.
"""

import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from boardctl import paths
from boardctl.core.snapshot import Snapshot
from boardctl.errors import BoardctlError
from boardctl.files import write_atomically
from boardctl.formats.reports import Json
from boardctl.model.events import Seconds
from boardctl.services import lichess
from boardctl.services.live_pgn import pgn_from, settled_game
from boardctl.settings import Broadcast
from boardctl.storage.archive import Archive, Search

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Pace:
    between: Seconds = 2.0
    longest: Seconds = 60.0  # also the full minute that Lichess asks for after a 429
    recheck: Seconds = 30.0  # for corrections to older games, which no snapshot shows


class Broadcaster:
    def __init__(
        self, settings: Broadcast, data: Path, view: Snapshot, pace: Pace | None = None
    ) -> None:
        self.on_report: Callable[[], object] = lambda: None  # called on this thread
        self._settings, self._data, self._pace = settings, data, pace or Pace()
        self._view = self._first_view = view
        self._first_game: int | None = None
        self._sent = ""
        self._last = lichess.Outcome()  # of the push of `_sent`
        self._trouble: str | None = None
        self._wake = threading.Event()
        self._closing = threading.Event()
        threading.Thread(target=self._run, name="broadcast", daemon=True).start()

    def show(self, view: Snapshot) -> None:
        before, self._view = self._view, view
        if (settled_game(before), before.match) != (settled_game(view), view.match):
            self._wake.set()

    def report(self) -> Json:
        return {"round": self._settings.round, "trouble": self._trouble}

    def close(self) -> None:
        """Waits for no network: what is left unsent goes at the next start."""
        self.on_report = lambda: None
        self._closing.set()
        self._wake.set()

    def _run(self) -> None:
        pace = self._pace
        pause = pace.between
        while not self._closing.is_set():
            self._wake.clear()
            outcome = self._attempt()
            self._announce(outcome.trouble)
            longer = min(2 * pause, pace.longest)
            pause = {None: pace.between, "soon": longer, "later": pace.longest}[outcome.retry]
            self.rest(pause)
            if not outcome.retry:
                self._wake.wait(pace.recheck)

    def rest(self, seconds: Seconds) -> None:
        """No new move cuts this short."""
        self._closing.wait(seconds)

    def _attempt(self) -> lichess.Outcome:
        try:
            with Archive(paths.database(self._data)) as archive:
                self._first_game = self._first_game or self._find_first_game(archive)
                pgn = pgn_from(self._first_game, archive, self._view)
        except BoardctlError as error:
            return lichess.Outcome(str(error), "later")
        if pgn and (pgn != self._sent or self._last.retry):
            self._sent, self._last = pgn, lichess.push(self._settings, pgn)
        return self._last

    def _find_first_game(self, archive: Archive) -> int:
        """Games that were over before the round was set stay private."""
        mark, view = paths.broadcast_mark(self._data), self._first_view
        with suppress(OSError, ValueError):
            round, first = mark.read_text().split()
            if round == self._settings.round:
                return int(first)
        if view.game and not view.game.over:
            number = view.game.id
        else:
            over = [game.id for game, _ in archive.latest(Search(), 2) if game.over]
            number = max(over, default=0) + 1
        with suppress(OSError):
            write_atomically(mark, f"{self._settings.round} {number}\n".encode())
        return number

    def _announce(self, trouble: str | None) -> None:
        if trouble != self._trouble:
            self._trouble = trouble
            log.log(
                logging.ERROR if trouble else logging.INFO, "broadcast: %s", trouble or "in step"
            )
            self.on_report()
