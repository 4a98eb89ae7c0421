"""Prompts on the OLED and the terminal alike, and takes an answer from either."""

import asyncio

from boardctl.core.ui.buttons import Buttons
from boardctl.daemon.core_runner import CoreRunner
from boardctl.daemon.scanning import Scanning
from boardctl.model.events import End, PinEvent, Press, Scan, Squares


class Dialogue:
    def __init__(self, runner: CoreRunner, scanning: Scanning) -> None:
        self._runner = runner
        self._buttons = Buttons()
        self._tapping: End | None = None  # pressed since the question was put
        self._answer: asyncio.Future[End | None] | None = None
        scanning.on_event(self._hear)

    @property
    def waiting(self) -> bool:
        return self._answer is not None and not self._answer.done()

    def say(self, text: str, squares: Squares = 0) -> None:
        self._runner.set_notices(advice=text, prompt=squares)

    async def ask(self, text: str) -> End | None:
        """Waits for a tap, or for Enter in the terminal, which gives None."""
        self._answer = asyncio.get_running_loop().create_future()
        self._tapping = None
        self.say(text)
        return await self._answer

    def reply(self, end: End | None) -> None:
        if self._answer and self.waiting:
            self._answer.set_result(end)

    def _hear(self, event: PinEvent) -> None:
        if isinstance(event, Scan):
            return
        gestures = self._buttons.advance(event.time)
        gestures += self._buttons.edge(event.time, event.end, isinstance(event, Press))
        for gesture in gestures:
            if gesture.kind == "down":
                self._tapping = gesture.end
            elif gesture.kind == "tap" and gesture.end == self._tapping:
                self.reply(gesture.end)
