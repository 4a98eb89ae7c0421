"""The scanner's own process, where nothing that the daemon does can delay a scan.

`ScanLink` starts it. It ends when the daemon closes the socket or dies.
"""

import contextlib
import gc
import math
import os
import select
import signal
import socket
import sys
import time
from collections import Counter, deque

import msgspec

from boardctl.daemon import scan_protocol as protocol
from boardctl.devices.buzzer import Buzzer
from boardctl.devices.pins import claim_input, open_pins
from boardctl.devices.scanner import Scanner
from boardctl.errors import BoardctlError
from boardctl.model.events import Press, Release, Scan, Seconds, Squares
from boardctl.settings import I2C_PINS
from boardctl.simulator.matrix import SimulatedMatrix

PERIOD: Seconds = 1 / 250
DOZING_BUTTON_PERIOD: Seconds = 0.04  # shorter than a tap
DOZING_MATRIX_PERIOD: Seconds = 0.08  # shorter than a move
HEARTBEAT_PERIOD: Seconds = 1.0
MAX_BACKLOG_BYTES = 8 << 20  # eight minutes of a change on every scan
NICENESS = -10


def next_slot(slot: Seconds, began: Seconds, period: Seconds) -> Seconds:
    """When to scan next, if the scan due at `slot` began at `began`.

    Slots lie on a fixed grid, so lateness does not add up. Missed ones are not made good.
    """
    return slot + period * max(1, math.ceil((began - slot) / period + 0.5))


class Stagehand:
    """Moves the simulated pieces and buttons.

    Moves that arrive in a bunch, because the machine was busy, are spread out again as they
    were sent. Otherwise a press and its release could both fall between two scans.
    """

    LONGEST_HOLD: Seconds = 0.1

    def __init__(self, matrix: SimulatedMatrix) -> None:
        self.waiting: deque[protocol.MovePieces | protocol.MoveButton] = deque()
        self._matrix = matrix
        self._last_sent = self._last_made = -math.inf

    def update(self, now: Seconds) -> None:
        while self.waiting:
            move = self.waiting[0]
            hold = min(move.time - self._last_sent, self.LONGEST_HOLD)
            if now + PERIOD < self._last_made + hold:
                return
            self.waiting.popleft()
            self._last_sent, self._last_made = move.time, now
            if isinstance(move, protocol.MovePieces):
                self._matrix.apply(Scan(now, move.pieces))
            else:
                self._matrix.apply((Press if move.down else Release)(now, move.end))


class ScanLoop:
    """Scans, and reports each change. `step` and `obey` take the time and never wait."""

    def __init__(
        self,
        channel: protocol.Channel[protocol.Order],
        scanner: Scanner,
        buzzer: Buzzer | None = None,
        stagehand: Stagehand | None = None,
    ) -> None:
        self._channel, self._scanner = channel, scanner
        self._buzzer, self._stagehand = buzzer, stagehand
        self._dozing = self._watching_diodes = False
        self._seen: tuple[Squares, bool, bool] | None = None
        self._unsent: protocol.Change | None = None
        self._last_scan: Seconds | None = None
        self._matrix_due = self._heartbeat_due = -math.inf
        self._gaps: Counter[int] = Counter()
        self._scans = self._merged = 0
        self._longest_gap = 0.0

    def run(self, parent: int) -> None:
        watched = [self._channel.connection]
        slot = time.monotonic()
        # A fork of the daemon could keep the socket open after the daemon's death.
        while os.getppid() == parent:
            if select.select(watched, (), (), max(0.0, slot - time.monotonic()))[0]:
                for order in self._channel.receive():
                    self.obey(order, time.monotonic())
            now = time.monotonic()
            if now >= slot:
                slot = next_slot(slot, now, self.step(now))

    def obey(self, order: protocol.Order, now: Seconds) -> None:
        match order:
            case protocol.Doze(on):
                self._dozing = on
                if on:
                    self._last_scan = None
            case protocol.WatchDiodes(on):
                self._watching_diodes = on
            case protocol.Beep(pattern) if self._buzzer:
                self._buzzer.play(pattern, now)
            case protocol.MovePieces() | protocol.MoveButton() if self._stagehand:
                self._stagehand.waiting.append(order)
                if self._seen:  # real hands do not wait for a scan either
                    self._stagehand.update(now)

    def step(self, now: Seconds) -> Seconds:
        """Does one slot's work, and returns the length of the slot."""
        if self._buzzer:
            self._buzzer.update(now)
        if self._stagehand and self._seen:
            self._stagehand.update(now)
        if self._seen:  # a press need not wait for the rows to settle
            self._see(now, (self._seen[0], *self._scanner.buttons()))
        if not self._dozing or now >= self._matrix_due:
            self._scan(now)
        if now >= self._heartbeat_due:
            self._beat(now)
        return DOZING_BUTTON_PERIOD if self._dozing else PERIOD

    def _see(self, now: Seconds, contacts: tuple[Squares, bool, bool]) -> None:
        if contacts != self._seen:
            self._dozing &= self._seen is None
            self._merged += self._unsent is not None
            self._seen, self._unsent = contacts, protocol.Change(now, *contacts)
        if self._channel.backlog:
            self._channel.flush()
        if self._unsent and len(self._channel.backlog) < MAX_BACKLOG_BYTES:
            self._channel.send(self._unsent)
            self._unsent = None

    def _scan(self, now: Seconds) -> None:
        contacts = self._scanner.scan()
        self._scans += 1
        if self._last_scan is not None:
            gap = now - self._last_scan
            self._gaps[min(int(gap * 1000), protocol.GAP_BUCKETS - 1)] += 1
            self._longest_gap = max(self._longest_gap, gap)
        self._see(now, contacts)
        self._last_scan = None if self._dozing else now
        self._matrix_due = now + DOZING_MATRIX_PERIOD - DOZING_BUTTON_PERIOD / 2

    def _beat(self, now: Seconds) -> None:
        first = self._heartbeat_due == -math.inf
        self._heartbeat_due = next_slot(
            now if first else self._heartbeat_due, now, HEARTBEAT_PERIOD
        )
        if first or self._channel.backlog:  # a stalled reader gets the sum when it is back
            return
        self._channel.send(
            protocol.Heartbeat(
                time=now,
                scans=self._scans,
                gaps=dict(self._gaps),
                longest_gap=self._longest_gap,
                dozing=self._dozing,
                merged=self._merged,
                conducting_backwards=(
                    self._scanner.scan_reversed() if self._watching_diodes else None
                ),
            )
        )
        self._gaps.clear()
        self._scans = self._merged = 0
        self._longest_gap = 0.0


def scan_until_closed(start: protocol.Start, channel: protocol.Channel[protocol.Order]) -> None:
    settings, stagehand, buzzer = start.settings, None, None
    if start.defects is None:
        factory = open_pins(settings.wiring.backend)
    else:
        matrix = SimulatedMatrix(settings.wiring, start.defects, pieces=start.pieces)
        factory, stagehand = matrix.factory, Stagehand(matrix)
    try:
        scanner = Scanner(settings.wiring, factory)
        if settings.buzzer.fitted:
            pin = settings.buzzer.pin
            buzzer = Buzzer(claim_input(factory, pin, "up" if pin in I2C_PINS else "down"))
        gc.freeze()  # a collection then has almost nothing to walk
        with contextlib.suppress(PermissionError):  # the service is allowed to; a user may not be
            os.setpriority(os.PRIO_PROCESS, 0, NICENESS)
        ScanLoop(channel, scanner, buzzer, stagehand).run(start.parent)
    finally:
        # After a GPIO error these may fail too, and would hide the cause.
        with contextlib.suppress(Exception):
            if buzzer:
                buzzer.silence()
        with contextlib.suppress(Exception):
            factory.close()


def main() -> None:
    for number in (signal.SIGINT, signal.SIGTERM):  # the daemon saves the game, then closes us
        signal.signal(number, signal.SIG_IGN)
    start = msgspec.json.decode(sys.argv[1], type=protocol.Start)
    connection = socket.socket(fileno=start.descriptor)
    channel = protocol.Channel[protocol.Order](connection, protocol.Order)
    try:
        scan_until_closed(start, channel)
    except EOFError:
        pass
    except Exception as error:  # each pin library has classes of its own
        cause = str(error) if isinstance(error, BoardctlError) else f"GPIO error: {error}"
        channel.send(protocol.Failure(cause))
        with contextlib.suppress(OSError):
            connection.setblocking(True)
            connection.sendall(channel.backlog)
        sys.exit(1)


if __name__ == "__main__":
    main()
