"""All that can be checked without help, and without disturbing a game."""

import asyncio
from collections import deque

from boardctl.core.snapshot import Snapshot
from boardctl.daemon.core_runner import CoreRunner
from boardctl.daemon.diagnostics.stored_games import check_storage
from boardctl.daemon.diagnostics.switch_monitor import SwitchMonitor
from boardctl.daemon.scanning import Scanning
from boardctl.devices.diagnostics import switches, system
from boardctl.devices.diagnostics.finding import Finding
from boardctl.devices.diagnostics.scan_rate import check_scan_rate
from boardctl.devices.display.oled import Oled
from boardctl.devices.scan_process.protocol import Heartbeat
from boardctl.model.events import START_SQUARES, Squares, turned
from boardctl.model.moves import board_after
from boardctl.services.engine.failures import EngineError
from boardctl.services.engine.programs import path_of

TIMED_HEARTBEATS = 30


class Examination:
    def __init__(
        self, runner: CoreRunner, scanning: Scanning, oled: Oled, monitor: SwitchMonitor
    ) -> None:
        self._runner, self._scanning, self._oled, self._monitor = runner, scanning, oled, monitor
        self._beats: deque[Heartbeat] = deque(maxlen=TIMED_HEARTBEATS)
        scanning.on_heartbeat(self._hear_heartbeat)

    async def run(self) -> list[Finding]:
        machine = await asyncio.to_thread(self._check_machine)
        matrix = await self._check_switches()
        return [
            *self._check_scanner(),
            *machine,
            system.check_date(self._runner.snapshot.date),
            self._check_engine(),
            *matrix,
            *self._check_buttons(),
        ]

    def _hear_heartbeat(self, beat: Heartbeat) -> None:
        if beat.gaps:  # it has none while dozing
            self._beats.append(beat)

    def _check_scanner(self) -> list[Finding]:
        if trouble := self._runner.notices.scanner:
            return [Finding("pins", "Cannot read the pins", trouble)]
        simulated = self._scanning.pins.simulated
        return [
            Finding("pins", "Simulated pins" if simulated else "Scanning the real pins"),
            check_scan_rate(self._beats, self._scanning.settings.wiring),
        ]

    def _check_machine(self) -> list[Finding]:
        findings: list[Finding] = []
        if not self._scanning.pins.simulated:
            display, module = self._scanning.settings.display, self._oled.module
            findings += system.check_devices(display)
            findings.append(system.check_power_off())
            findings.append(system.check_display(display, module.error if module else None))
        return [*findings, *check_storage(self._runner.data, self._runner.notices.disk)]

    async def _check_switches(self) -> list[Finding]:
        watch = await self._monitor.watch(None)
        view = self._runner.snapshot
        if watch.looks_set_up and not view.playing:
            moved = self._monitor.ever_changed | _left_out_of_place(view)
            watch.assume_set_up(except_on=moved)
        return switches.judge([watch], self._scanning.settings.wiring, view.faults)

    def _check_engine(self) -> Finding:
        """A missing one is a fault only for those who have chosen the computer."""
        try:
            return Finding("engine", path_of(self._scanning.settings.engine.program))
        except EngineError as error:
            if self._runner.snapshot.next_match.computer:
                return Finding("engine", error.headline, str(error))
            return Finding("engine", f"Not needed until you play the computer: {error}")

    def _check_buttons(self) -> list[Finding]:
        fix = "Free it, or check its wires. Until then that clock switches on the move."
        down = sorted(self._scanning.buttons_down)
        stuck = [Finding("buttons", f"Button {end} is held down", fix) for end in down]
        return stuck or [Finding("buttons", "Neither is stuck")]


def _left_out_of_place(view: Snapshot) -> Squares:
    """Where the last game's end, or the next one's start, is not as the pieces are usually set."""
    next_start = view.setup.board().occupied
    squares = (next_start ^ START_SQUARES) | (turned(next_start) ^ START_SQUARES)
    if view.game:
        end = board_after(view.game).occupied
        squares |= (end if view.game.white_end == "a" else turned(end)) ^ START_SQUARES
    return squares
