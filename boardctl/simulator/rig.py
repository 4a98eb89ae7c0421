"""The real scanner on the simulated matrix, on a clock that jumps over the quiet stretches."""

import math
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from boardctl.core.inputs import Input, Stop, TimedCommand
from boardctl.devices.scanner import SCAN_PERIOD, Scanner
from boardctl.model.events import ENDS, PinEvent, Press, Release, Scan, Seconds
from boardctl.settings import Settings, Wiring
from boardctl.simulator.defects import Defects
from boardctl.simulator.matrix import SimulatedMatrix

LINGER: Seconds = 3.0


class Rig:
    def __init__(self, wiring: Wiring | None = None, defects: Defects | None = None) -> None:
        wiring = replace(wiring or Wiring(), settle_microseconds=0)
        self._defects = defects or Defects()
        self.now: Seconds = 0.0
        self._scans = 0
        self._busy_until = self._defects.bounce + SCAN_PERIOD
        self._matrix = SimulatedMatrix(wiring, self._defects, lambda: self.now)
        self.scanner = Scanner(wiring, self._matrix.lines(Settings(wiring)))
        self._seen: tuple[int | None, bool, bool] = (None, False, False)

    def apply(self, event: PinEvent) -> Iterator[PinEvent]:
        """Gives what the scanner reports up to the event's time, and then makes it happen."""
        yield from self.run_until(event.time)
        self._matrix.apply(event)
        self._busy_until = self.now + self._defects.bounce + SCAN_PERIOD

    def run_until(self, time: Seconds) -> Iterator[PinEvent]:
        busy_until = time if self._defects.chattering else min(time, self._busy_until + SCAN_PERIOD)
        while self._scans * SCAN_PERIOD < busy_until:
            self.now = round(self._scans * SCAN_PERIOD, 3)
            self._scans += 1
            before, self._seen = self._seen, self.scanner.scan()
            closed, *buttons = self._seen
            if closed != before[0]:
                yield Scan(self.now, closed)
            for end, down, was_down in zip(ENDS, buttons, before[1:], strict=True):
                if down != was_down:
                    yield (Press if down else Release)(self.now, end)
        self._scans = max(self._scans, math.ceil(time / SCAN_PERIOD))
        self.now = max(self.now, time)


def scanned(script: Iterable[PinEvent | TimedCommand], rig: Rig | None = None) -> Iterator[Input]:
    """A script as the core gets it: what the scanner made of the hands, and the commands."""
    rig = rig or Rig()
    for step in script:
        if isinstance(step, TimedCommand):
            yield from rig.run_until(step.time)
            yield step
        else:
            yield from rig.apply(step)
    yield from rig.run_until(rig.now + LINGER)
    yield Stop(rig.now)
