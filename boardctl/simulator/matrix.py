"""The reed matrix and the buttons, modelled at gpiozero's mock pins.

Each closed switch joins a row wire to a column wire, one way through its diode or both ways
without one. An input follows an output that it has a path to, however long, and otherwise its
pull. Ghost pieces on a board without diodes come from those paths alone.
"""

import errno
import heapq
import os
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from operator import attrgetter
from random import Random
from typing import Any

from gpiozero.pins.mock import MockFactory, MockPin

from boardctl.devices.pins.gpiozero_lines import GpiozeroLines
from boardctl.model.events import START_SQUARES, PinEvent, Press, Scan, Seconds, Squares
from boardctl.settings import Settings, Wiring
from boardctl.simulator.defects import ALL_SQUARES, Defects

BUTTON_CONTACTS = {"a": 1 << 64, "b": 1 << 65}  # above the 64 reeds, in the same bit set


def _each_bit(bits: int) -> Iterator[int]:
    while bits:
        yield (lowest := bits & -bits)
        bits ^= lowest


class _Contacts:
    """Which of the 66 contacts are closed, given what presses on them and the time."""

    def __init__(self, defects: Defects, pieces: Squares, clock: Callable[[], Seconds]) -> None:
        self._defects, self._clock = defects, clock
        self._random = Random(defects.seed)
        self._stuck = defects.stuck | sum({BUTTON_CONTACTS[end] for end in defects.stuck_buttons})
        self._held = pieces
        self._flipped = 0
        # A heap of (when, contact, whether it goes on for ever).
        self.flips = [(clock(), contact, True) for contact in _each_bit(defects.chattering)]

    def apply(self, event: PinEvent) -> None:
        if isinstance(event, Scan):
            held = self._held & ~ALL_SQUARES | event.closed
        elif isinstance(event, Press):
            held = self._held | BUTTON_CONTACTS[event.end]
        else:
            held = self._held & ~BUTTON_CONTACTS[event.end]
        if self._defects.bounce:
            now = self._clock()
            for contact in _each_bit(held ^ self._held):
                for _ in range(2 * self._random.randint(0, 2)):  # in pairs, so that it settles
                    when = now + self._random.uniform(0, self._defects.bounce)
                    heapq.heappush(self.flips, (when, contact, False))
        self._held = held

    def closed(self) -> int:
        now = self._clock()
        while self.flips and self.flips[0][0] <= now:
            _, contact, chattering = heapq.heappop(self.flips)
            self._flipped ^= contact
            if chattering:
                pause = self._random.expovariate(1 / self._defects.chatter)
                heapq.heappush(self.flips, (now + pause + 1e-6, contact, True))
        return (self._held ^ self._flipped) & ~self._defects.dead | self._stuck


class _WiredPin(MockPin):  # type: ignore[misc]
    """A mock pin that keeps no history and tells the matrix when it drives its wire."""

    _state: bool
    _function: str

    def __init__(self, factory: MockFactory, info: Any) -> None:
        super().__init__(factory, info)
        self.matrix: SimulatedMatrix = factory.matrix

    def output_with_state(self, state: float) -> None:
        self._function, self._state = "output", bool(state)
        self.matrix.drive(self)

    def _set_function(self, value: str) -> None:
        if value == "input":
            self._function, self._state = value, self._pull == "up"
            self.matrix.release(self)
        else:
            super()._set_function(value)
            self.output_with_state(False)

    def _set_state(self, value: float) -> None:
        super()._set_state(value)
        self.matrix.drive(self)

    def _set_pull(self, value: str) -> None:
        super()._set_pull(value)
        self._set_function("input")

    def _change_state(self, value: bool) -> bool:
        changed, self._state = self._state != value, value
        return changed

    # These skip two Python calls on each of a scan's 74 uses.
    state = property(attrgetter("_state"), _set_state)
    function = property(attrgetter("_function"), _set_function)


class _ButtonPin(_WiredPin):
    contact: int
    level_when_down: bool

    def _get_state(self) -> bool:
        return self.level_when_down if self.matrix.contacts() & self.contact else self._state

    state = property(_get_state, _WiredPin._set_state)


class SimulatedMatrix:
    """A board on the pins of `factory`, wired as `defects.wiring` or else as `wiring`."""

    def __init__(
        self,
        wiring: Wiring,
        defects: Defects | None = None,
        clock: Callable[[], Seconds] = time.monotonic,
        pieces: Squares = START_SQUARES,
    ) -> None:
        defects = defects or Defects()
        wiring = defects.wiring or wiring
        self.short_circuits = 0  # the times that a high output has met a low one
        self.factory = MockFactory(revision="a02082", pin_class=_WiredPin)
        self.factory.matrix = self
        self._clock = clock
        after = defects.gpio_error_after
        self._fails_at = None if after is None else clock() + after
        self._contacts = _Contacts(defects, pieces, clock)
        self._closed = self._contacts.closed()
        self._outputs: set[_WiredPin] = set()
        self._followers: list[_WiredPin] = []
        self._reach: dict[tuple[_WiredPin, bool], list[_WiredPin]] = {}
        self._branches = self._solder(wiring, defects)
        for end, number in (("a", wiring.button_a), ("b", wiring.button_b)):
            button = self.factory.pin(number, pin_class=_ButtonPin)
            button.contact = BUTTON_CONTACTS[end]
            button.level_when_down = wiring.buttons_active == "high"

    def lines(self, settings: Settings) -> GpiozeroLines:
        return GpiozeroLines(self.factory, settings)

    def apply(self, event: PinEvent) -> None:
        """Puts the pieces on a Scan's squares, or moves a button: now, whatever its time says."""
        self._contacts.apply(event)
        self._sample()
        self._spread()

    def contacts(self) -> int:
        if self._contacts.flips:
            self._sample()
        return self._closed

    def drive(self, pin: _WiredPin) -> None:
        if self._fails_at is not None and self._clock() >= self._fails_at:
            raise OSError(errno.EIO, os.strerror(errno.EIO))
        if self._contacts.flips:
            self._sample()
        self._outputs.add(pin)
        self._spread()

    def release(self, pin: _WiredPin) -> None:
        self._outputs.discard(pin)
        self._spread()

    def _sample(self) -> None:
        closed = self._contacts.closed()
        if closed != self._closed:
            self._closed = closed
            self._reach.clear()

    def _spread(self) -> None:
        """Gives each input the level of an output that reaches it, or else that of its pull."""
        outputs = self._outputs
        for pin in self._followers:
            if pin not in outputs:
                pin._state = pin._pull == "up"
        self._followers = followers = []
        for output in outputs:
            level = output._state
            reached = self._reach.get((output, level))
            if reached is None:
                reached = self._reach[output, level] = self._trace(output, level)
            followers += reached
            for pin in reached:
                if pin not in outputs:
                    pin._state = level
                elif level and not pin._state:
                    self.short_circuits += 1

    def _trace(self, output: _WiredPin, level: bool) -> list[_WiredPin]:
        """The pins that current can reach from a high output, or come from to a low one."""
        found = [output]
        for wire in found:
            for square, other in self._branches[wire, level]:
                if self._closed & square and other not in found:
                    found.append(other)
        return [wire for wire in found[1:] if isinstance(wire, _WiredPin)]

    def _solder(
        self, wiring: Wiring, defects: Defects
    ) -> defaultdict[tuple[Any, bool], list[tuple[Squares, Any]]]:
        """For a wire and a level on it: the wires that it spreads to, and by which switch."""

        def wires(pins: tuple[int, ...], broken: tuple[int, ...]) -> list[Any]:
            # A cut wire reaches no pin, but still joins its eight squares to each other.
            return [object() if i in broken else self.factory.pin(n) for i, n in enumerate(pins)]

        branches = defaultdict(list)
        columns = wires(wiring.columns, defects.broken_columns)
        for r, row in enumerate(wires(wiring.rows, defects.broken_rows)):
            for c, column in enumerate(columns):
                square = 1 << (8 * c + r if wiring.transposed else 8 * r + c)
                ways = [(column, row), (row, column)]
                if not square & defects.missing_diodes:
                    ways = [
                        ways[(wiring.active == "high") ^ bool(square & defects.reversed_diodes)]
                    ]
                for anode, cathode in ways:
                    branches[anode, True].append((square, cathode))
                    branches[cathode, False].append((square, anode))
        return branches
