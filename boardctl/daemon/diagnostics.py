"""The doctor's tests and calibration, run inside the daemon so that they can share its pins.

Each is one procedure that prompts on the OLED and the terminal alike, and that either can answer.
"""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from typing import Any, Literal

import chess
import msgspec
from msgspec.structs import replace

from boardctl import paths
from boardctl.core import commands as do
from boardctl.core.ui.buttons import Buttons
from boardctl.daemon.core_runner import CoreRunner
from boardctl.daemon.scan_link import Heartbeat
from boardctl.daemon.scanning import Scanning
from boardctl.devices.diagnostics import calibration, switches, system
from boardctl.devices.diagnostics.finding import Finding
from boardctl.devices.display.oled import Oled
from boardctl.errors import BoardctlError
from boardctl.model.events import ENDS, START_SQUARES, End, PinEvent, Press, Scan, Squares
from boardctl.settings import Settings
from boardctl.tracking.view import Faults

WATCH_SECONDS = 2.2  # long enough for two heartbeats, the second surely with a reversed scan
REST_SECONDS = 0.6  # a piece that stays this long is not just passing
ABANDONED_SECONDS = 10.0

Job = Literal["live", "switches", "calibrate"]


class Diagnostics:
    def __init__(
        self, settings: Settings, runner: CoreRunner, scanning: Scanning, oled: Oled
    ) -> None:
        self._settings, self._runner, self._scanning, self._oled = settings, runner, scanning, oled
        self._task: asyncio.Task[None] | None = None
        self._lease: asyncio.TimerHandle | None = None
        self._watches: list[switches.Watch] = []
        self._buttons = Buttons()
        self._tapping: End | None = None  # pressed since the question was put
        self._answer: asyncio.Future[End | None] | None = None
        self._moved = asyncio.Event()
        self._outcome: list[Finding] | None = None
        scanning.on_event.append(self._hear)
        scanning.on_heartbeat.append(self._hear_heartbeat)
        runner.listen(self._follow_screen)

    @property
    def handlers(self) -> dict[str, Callable[[Any], Awaitable[Any]]]:
        return {"examine": self._examine, "begin": self._begin, "progress": self._progress}

    def close(self) -> None:
        task, self._task = self._task, None
        for each in (task, self._lease):
            if each:
                each.cancel()
        self._runner.announce(advice="", prompt=0)

    async def _examine(self, _: Any = None) -> list[Finding]:
        """All that can be checked without help, and without disturbing a game."""
        findings = await asyncio.to_thread(self._check_system)
        watch, view = await self._watch(None), self._runner.snapshot
        if watch.looks_set_up and not view.playing:
            watch.pieces = START_SQUARES
        findings += switches.judge([watch], self._scanning.settings.wiring, view.faults)
        fix = "Free it, or check its wires. Until then that clock switches on the move."
        stuck = [
            Finding("buttons", f"Button {end} is held down", fix)
            for end in sorted(self._scanning.buttons_down)
        ]
        return findings + (stuck or [Finding("buttons", "Neither is stuck")])

    async def _begin(self, name: Any) -> None:
        jobs = {"live": self._show_live, "switches": self._test, "calibrate": self._calibrate}
        job = jobs[msgspec.convert(name, Job)]
        self._runner.tell(do.Inspect(on=True))
        self._start(job)
        await self._progress(None)

    async def _progress(self, action: Any) -> dict[str, Any]:
        """The terminal polls this. When it stops doing so, the board goes back to the game."""
        if self._lease:
            self._lease.cancel()
        if action == "leave":
            self._leave()
        elif self._task:
            self._lease = asyncio.get_running_loop().call_later(ABANDONED_SECONDS, self._leave)
        if action == "next":
            self._reply(None)
        return {
            "open": self._task is not None,
            "prompt": self._runner.notices.advice,
            "waiting": self._answer is not None and not self._answer.done(),
            "closed": self._runner.snapshot.closed,
            "buttons": sorted(self._scanning.buttons_down),
            "findings": self._outcome,
        }

    def _leave(self) -> None:
        self._runner.tell(do.Inspect(on=False))

    def _start(self, job: Callable[[], Coroutine[Any, Any, None]]) -> None:
        task = self._task
        self._task, self._outcome = asyncio.create_task(job()), None
        if task:
            task.cancel()

    def _follow_screen(self) -> None:
        on_screen = self._runner.snapshot.screen == "doctor"
        if on_screen and self._task is None:
            self._start(self._from_the_menu)
        elif self._task and not on_screen:
            self.close()

    async def _from_the_menu(self) -> None:
        self._say("Checking. Hands off.")
        await self._page_through(await self._examine())
        await self._test()
        await self._page_through(self._outcome or [])
        await self._show_live()

    async def _page_through(self, findings: list[Finding]) -> None:
        for finding in findings:
            if finding.fix:
                await self._ask(f"{finding.text}. Tap for the cure.")
                await self._ask(finding.fix)
        if not any(finding.fix for finding in findings):
            await self._ask("All is well. Tap to go on.")

    async def _show_live(self) -> None:
        self._say("Each block is a closed switch.")

    async def _test(self) -> None:
        watches = []
        for pieces, prompt in (
            (START_SQUARES, "Switch test. Set up the pieces, then tap."),
            (switches.MIDDLE_SQUARES, "Move them all to the four middle ranks, then tap."),
        ):
            await self._ask(prompt)
            self._say("Watching. Hands off.")
            watches.append(await self._watch(pieces))
        findings = switches.judge(watches, self._scanning.settings.wiring, Faults())
        for end, rank in zip(ENDS, (1, 8), strict=True):
            pressed = await self._ask(f"Tap the button at the rank {rank} end.")
            fix = (
                "Run boardctl calibrate." if pressed else "Check its wires to the Pi and to ground."
            )
            text = f"Button {end} works" if pressed == end else f"Button {end} was not seen"
            findings.append(Finding("buttons", text, None if pressed == end else fix))
        self._outcome = findings

    async def _calibrate(self) -> None:
        wiring = self._scanning.settings.wiring
        await self._ask("Take all pieces off, then tap.")
        self._say("Watching. Hands off.")
        empty = await self._watch(0)
        unusable = empty.closed | empty.chattering
        seen: list[chess.Square] = []
        refused = ""
        while len(seen) < len(calibration.PROMPTS):
            square = calibration.PROMPTS[len(seen)]
            self._say(f"{refused}Put one piece on {chess.square_name(square)}.", 1 << square)
            found = await self._one_new_piece(unusable)
            if calibration.fits(wiring, [*seen, found]):
                seen.append(found)
                refused = ""
            else:
                refused = "Not that square. "
        button = await self._ask("Tap the button at the rank 1 end.")
        wiring = calibration.learnt(wiring, seen, button or "a")
        try:
            calibration.save(paths.calibration(self._runner.data), self._settings.wiring, wiring)
        except BoardctlError as error:
            self._outcome = [Finding("wiring", "Not saved", str(error))]
            return
        self._scanning.restart(replace(self._settings, wiring=wiring))
        self._say("Saved.")
        await self._scanning.next_heartbeat()  # so that the game resumes on scans of the new wiring
        turned = ", transposed" if wiring.transposed else ""
        text = f"Saved: rows {list(wiring.rows)}, columns {list(wiring.columns)}{turned}"
        self._outcome = [Finding("wiring", text)]
        self._runner.tell(do.Inspect(on=False, rewired=True))

    async def _one_new_piece(self, unusable: Squares) -> chess.Square:
        def pieces() -> Squares:
            return self._runner.snapshot.closed & ~unusable

        before = pieces()
        while True:
            standing = pieces()
            with suppress(TimeoutError):
                async with asyncio.timeout(REST_SECONDS):
                    while pieces() == standing:
                        self._moved.clear()
                        await self._moved.wait()
                continue
            if standing != before and standing.bit_count() == 1:
                return chess.lsb(standing)
            before &= standing

    async def _watch(self, pieces: Squares | None) -> switches.Watch:
        watch = switches.Watch(self._runner.snapshot.closed, pieces)
        self._watches.append(watch)
        try:
            if link := self._scanning.link:
                link.doze(False)
                link.watch_diodes(True)
            await asyncio.sleep(WATCH_SECONDS)
        finally:
            self._watches = [other for other in self._watches if other is not watch]
            if (link := self._scanning.link) and not self._watches:
                link.watch_diodes(False)
        return watch

    def _check_system(self) -> list[Finding]:
        notices, settings = self._runner.notices, self._settings
        simulated = self._scanning.defects is not None
        if notices.scanner:
            findings = [Finding("pins", "Cannot read the pins", notices.scanner)]
        else:
            findings = [
                Finding("pins", "Simulated pins" if simulated else "Scanning the real pins")
            ]
        if not simulated:
            findings += [*system.check_devices(settings.display), system.check_power_off()]
            module = self._oled.module
            findings.append(
                system.check_display(settings.display, module.error if module else None)
            )
        return [*findings, *system.check_disk(self._runner.data, notices.disk)]

    def _say(self, text: str, squares: Squares = 0) -> None:
        self._runner.announce(advice=text, prompt=squares)

    async def _ask(self, text: str) -> End | None:
        """Waits for a tap, or for Enter in the terminal, which gives None."""
        self._answer = asyncio.get_running_loop().create_future()
        self._tapping = None
        self._say(text)
        return await self._answer

    def _reply(self, end: End | None) -> None:
        if self._answer and not self._answer.done():
            self._answer.set_result(end)

    def _hear(self, event: PinEvent) -> None:
        if isinstance(event, Scan):
            self._moved.set()
            for watch in self._watches:
                watch.see(event.closed)
            return
        gestures = self._buttons.advance(event.time)
        for gesture in gestures + self._buttons.edge(
            event.time, event.end, isinstance(event, Press)
        ):
            if gesture.kind == "down":
                self._tapping = gesture.end
            elif gesture.kind == "tap" and gesture.end == self._tapping:
                self._reply(gesture.end)

    def _hear_heartbeat(self, beat: Heartbeat) -> None:
        for watch in self._watches:
            watch.backwards = beat.conducting_backwards or 0
