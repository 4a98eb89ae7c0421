"""The daemon's side of the scanner's process."""

import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterator

import msgspec

from boardctl.daemon import scan_protocol as protocol
from boardctl.daemon.scan_protocol import Heartbeat
from boardctl.devices.buzzer import Pattern
from boardctl.errors import BoardctlError
from boardctl.model.events import START_SQUARES, PinEvent, Press, Release, Scan, Squares
from boardctl.settings import Settings
from boardctl.simulator.defects import Defects

__all__ = ["Heartbeat", "ScanLink"]

EXIT_SECONDS = 2.0


class ScanLink:
    """Starts a scanner on the real pins or, given `defects`, on a simulated board with `pieces`.

    Nothing waits for the process, except to collect it once it has been closed or has died.
    """

    def __init__(
        self, settings: Settings, defects: Defects | None = None, pieces: Squares = START_SQUARES
    ) -> None:
        ours, theirs = socket.socketpair()
        self._channel = protocol.Channel[protocol.Report](ours, protocol.Report)
        self._last: protocol.Change | None = None
        self._failure: str | None = None
        start = protocol.Start(os.getpid(), theirs.fileno(), settings, defects, pieces)
        # The child inherits this mask, which covers it until it can ignore the signals itself.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, (signal.SIGINT, signal.SIGTERM))
        try:
            self._process = subprocess.Popen(
                [sys.executable, "-m", "boardctl.daemon.scan_process", msgspec.json.encode(start)],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                cwd="/",
                start_new_session=True,
            )
        except OSError as error:
            ours.close()
            raise BoardctlError(f"cannot start the scanner: {error.strerror}") from None
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
            theirs.close()

    @property
    def pid(self) -> int:
        return self._process.pid

    def fileno(self) -> int:
        """Readable whenever `read` has something to return or to raise."""
        return self._channel.connection.fileno()

    def read(self) -> list[PinEvent | Heartbeat]:
        """What has happened, raw and in order, beginning with a Scan.

        Once the scanner has failed and everything before that has been read, raises the cause.
        """
        self._channel.flush()
        try:
            reports = self._channel.receive()
        except EOFError:
            raise BoardctlError(self._failure or self._cause_of_death()) from None
        events: list[PinEvent | Heartbeat] = []
        for report in reports:
            if isinstance(report, protocol.Change):
                events += self._differences(report)
            elif isinstance(report, Heartbeat):
                events.append(report)
            else:
                self._failure = report.cause
        return events

    def doze(self, on: bool) -> None:
        """Scans slowly, until told otherwise or until anything changes."""
        self._channel.send(protocol.Doze(on))

    def beep(self, pattern: Pattern) -> None:
        self._channel.send(protocol.Beep(pattern))

    def watch_diodes(self, on: bool) -> None:
        """Has each Heartbeat carry a scan made with the drive reversed."""
        self._channel.send(protocol.WatchDiodes(on))

    def simulate(self, event: PinEvent) -> None:
        """Moves the simulated pieces or buttons now. Real ones stay where they are."""
        now = time.monotonic()
        if isinstance(event, Scan):
            self._channel.send(protocol.MovePieces(now, event.closed))
        else:
            self._channel.send(protocol.MoveButton(now, event.end, isinstance(event, Press)))

    def close(self) -> None:
        """Ends the process, which frees the pins. Closing twice is harmless."""
        self._channel.close()
        self._reap()

    def _differences(self, change: protocol.Change) -> Iterator[PinEvent]:
        last, self._last = self._last, change
        if last is None or change.closed != last.closed:
            yield Scan(change.time, change.closed)
        if change.button_a != bool(last and last.button_a):
            yield (Press if change.button_a else Release)(change.time, "a")
        if change.button_b != bool(last and last.button_b):
            yield (Press if change.button_b else Release)(change.time, "b")

    def _reap(self) -> int:
        try:
            return self._process.wait(EXIT_SECONDS)
        except subprocess.TimeoutExpired:
            self._process.kill()
            return self._process.wait()

    def _cause_of_death(self) -> str:
        status = self._reap()
        how = f"signal {-status}" if status < 0 else f"exit status {status}"
        return f"the scanner's process ended unexpectedly ({how})"
