"""Keeps the scanner's process running, and passes on what it reports."""

import asyncio
import logging
from collections.abc import Callable

from boardctl.core import commands as do
from boardctl.core.snapshot import Alarm
from boardctl.daemon.core_runner import CoreRunner
from boardctl.daemon.notify import notify
from boardctl.daemon.scan_link import Heartbeat, ScanLink
from boardctl.errors import BoardctlError
from boardctl.model.events import End, PinEvent, Press, Release, Scan, Squares
from boardctl.settings import Settings
from boardctl.simulator.defects import Defects

log = logging.getLogger(__name__)

RESTART_SECONDS = 1.0


class Scanning:
    def __init__(self, settings: Settings, defects: Defects | None, pieces: Squares) -> None:
        """Starts the process at once, so that it gets ready while the daemon does."""
        self.settings = settings
        self.defects = defects
        self.pieces = pieces  # where the simulated ones stand
        self.buttons_down: set[End] = set()
        self.on_event: list[Callable[[PinEvent], None]] = []
        self.on_heartbeat: list[Callable[[Heartbeat], None]] = []
        self._loop = asyncio.get_running_loop()
        self.first_scan: asyncio.Future[None] = self._loop.create_future()
        self.link: ScanLink | None = ScanLink(settings, defects, pieces)
        self._retry: asyncio.TimerHandle | None = None
        self._dozing = False
        self._beat = asyncio.Event()
        self._sounded: Alarm | None = None

    def attach(self, runner: CoreRunner) -> None:
        assert self.link
        self._runner = runner
        runner.before_acting(self._read)
        runner.listen(self._follow_snapshot)
        self._loop.add_reader(self.link.fileno(), self._read)

    def simulate(self, event: PinEvent) -> None:
        """Moves the simulated pieces or buttons, now."""
        if isinstance(event, Scan):
            self.pieces = event.closed
        if self.link:
            self.link.simulate(event)

    async def next_heartbeat(self) -> None:
        self._beat.clear()
        await self._beat.wait()

    def restart(self, settings: Settings) -> None:
        self.close()
        self._let_go_of_the_buttons()
        self.settings, self._dozing = settings, False
        try:
            self.link = ScanLink(settings, self.defects, self.pieces)
        except BoardctlError as error:
            self._fail(error)
        else:
            self._loop.add_reader(self.link.fileno(), self._read)

    def close(self) -> None:
        if self._retry:
            self._retry.cancel()
        if self.link:
            self._loop.remove_reader(self.link.fileno())
            self.link.close()
            self.link = None

    def _read(self) -> None:
        try:
            reports = self.link.read() if self.link else []
        except BoardctlError as error:
            self._fail(error)
            return
        if events := [report for report in reports if not isinstance(report, Heartbeat)]:
            self._runner.feed(events)
            for event in events:
                self._pass_on(event)
            self._runner.announce(scanner=None)
            if not self.first_scan.done():
                self.first_scan.set_result(None)
        for report in reports:
            if isinstance(report, Heartbeat):
                notify("WATCHDOG=1")
                self._beat.set()
                if self._dozing and not report.dozing and self.link:  # woken by a broken switch
                    self.link.doze(True)
                for listener in self.on_heartbeat:
                    listener(report)

    def _pass_on(self, event: PinEvent) -> None:
        if isinstance(event, Press):
            self.buttons_down.add(event.end)
        elif isinstance(event, Release):
            self.buttons_down.discard(event.end)
        for hear in self.on_event:
            hear(event)

    def _fail(self, error: BoardctlError) -> None:
        self.close()
        if not self.first_scan.done():
            self.first_scan.set_exception(error)
            return
        runner = self._runner
        if runner.notices.scanner != str(error):
            log.error("%s; restarting the scanner", error)
        runner.announce(scanner=str(error))
        self._let_go_of_the_buttons()
        # Nobody can press a button now, so nobody's time may run.
        if runner.snapshot.clock and runner.snapshot.clock.running:
            runner.tell(do.Pause())
        self._retry = self._loop.call_later(RESTART_SECONDS, self.restart, self.settings)

    def _let_go_of_the_buttons(self) -> None:
        """A new scanner reports only those that are down."""
        held, self.buttons_down = self.buttons_down, set()
        self._runner.feed([Release(self._loop.time(), end) for end in sorted(held)])

    def _follow_snapshot(self) -> None:
        view = self._runner.snapshot
        if self.link is None:
            return
        if self._dozing != (view.light == "blank"):
            self._dozing = not self._dozing
            self.link.doze(self._dozing)
        if view.alarm != self._sounded:
            self._sounded = view.alarm
            if view.alarm and view.options.sound:
                self.link.beep(view.alarm.kind)
