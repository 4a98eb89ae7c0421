"""An active buzzer behind a transistor: it sounds while its pin is high."""

from collections import deque
from itertools import accumulate
from typing import TYPE_CHECKING, Literal, TypeAlias

from boardctl.model.events import Seconds

if TYPE_CHECKING:
    from gpiozero import Pin

Pattern: TypeAlias = Literal["low", "flag"]

PATTERNS: dict[Pattern, tuple[Seconds, ...]] = {  # sound, silence, sound and so on
    "low": (0.06, 0.08, 0.06),
    "flag": (0.4, 0.15, 0.4, 0.15, 0.4),
}


class Buzzer:
    """Starts no thread and never waits: the scan loop calls `update`."""

    def __init__(self, pin: "Pin") -> None:
        self._pin = pin
        self._edges: deque[Seconds] = deque()
        pin.output_with_state(False)

    def play(self, pattern: Pattern, now: Seconds) -> None:
        """Starts `pattern`, in place of any that is still sounding."""
        self._edges = deque(accumulate(PATTERNS[pattern], initial=now))
        self.update(now)

    def update(self, now: Seconds) -> None:
        if self._edges and self._edges[0] <= now:
            while self._edges and self._edges[0] <= now:
                self._edges.popleft()
            self._pin.state = len(self._edges) % 2 == 1

    def silence(self) -> None:
        self._edges.clear()
        self._pin.state = False
