"""Starts the parts of the running board in order, and stops them in reverse."""

import asyncio
import logging
import random
import signal
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from boardctl import paths
from boardctl.core import commands as do
from boardctl.core.state import State
from boardctl.daemon import control, wall_date
from boardctl.daemon.core_runner import CoreRunner
from boardctl.daemon.diagnostics.jobs import Diagnostics
from boardctl.daemon.notify import notify
from boardctl.daemon.scanning import Scanning
from boardctl.devices.diagnostics.calibration import calibrated
from boardctl.devices.diagnostics.progress import Action, Job
from boardctl.devices.display.oled import Oled
from boardctl.devices.scan_process.link import Pins
from boardctl.errors import BoardctlError
from boardctl.formats.reports import Json
from boardctl.formats.trace import read_pin_event
from boardctl.model import amend
from boardctl.model.events import START_SQUARES, Squares, turned
from boardctl.model.time_control import spelled
from boardctl.settings import Settings
from boardctl.simulator.pins import SimulatedPins
from boardctl.storage.lock import sole_use_of
from boardctl.storage.store import Store

log = logging.getLogger(__name__)

DATE_CHECK_SECONDS = 30


@dataclass(slots=True)
class Board:
    """What the page, the doctor and the demo build on."""

    settings: Settings
    runner: CoreRunner
    scanning: Scanning
    oled: Oled
    handlers: dict[str, control.Handler] = field(default_factory=dict)  # for the command line
    stop: asyncio.Event = field(default_factory=asyncio.Event)

    @property
    def simulated(self) -> bool:
        return self.scanning.pins.simulated

    @property
    def simulator(self) -> SimulatedPins:
        if not isinstance(self.scanning.pins, SimulatedPins):
            raise BoardctlError("these pins are real, and only hands can move the pieces")
        return self.scanning.pins


@asynccontextmanager
async def running_board(settings: Settings, data: Path, pins: Pins) -> AsyncIterator[Board]:
    """The board is scanning when this yields."""
    async with AsyncExitStack() as stack:
        stop = asyncio.Event()
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
        stack.enter_context(sole_use_of(data))
        store = Store(paths.database(data))
        state = store.load()
        presets = tuple(map(spelled, settings.clock.presets))
        state = replace(state, presets=presets, seed=state.seed or random.getrandbits(32))

        if isinstance(pins, SimulatedPins):
            pins.build(settings.wiring, _pieces_of(state))
        scanning = Scanning(calibrated(settings, paths.calibration(data)), pins)
        stack.callback(scanning.close)
        runner = CoreRunner(data, store, state, stop)
        stack.callback(_save_at_the_end, runner, scanning)
        scanning.attach(runner)
        await scanning.first_scan

        oled = Oled(None if pins.simulated else settings.display, runner.now)
        stack.callback(oled.close)
        runner.listen(lambda: oled.show(runner.snapshot, runner.notices))
        oled.show(runner.snapshot, runner.notices)

        board = Board(settings, runner, scanning, oled, stop=stop)
        stack.callback(asyncio.create_task(_keep_date(board)).cancel)
        _power_off_when_asked(board)
        diagnostics = Diagnostics(settings, runner, scanning, oled)
        stack.callback(diagnostics.close)
        board.handlers |= _basic_handlers(board) | _doctor_handlers(diagnostics)
        await stack.enter_async_context(control.serving(paths.control_socket(data), board.handlers))
        notify("READY=1")
        stack.callback(notify, "STOPPING=1")
        yield board


def _pieces_of(state: State) -> Squares:
    """Simulated pieces stay where they were across a restart, as real ones do."""
    for game in state.games:
        if game.id == state.bookmarks.live:
            occupied = amend.board_after(game).occupied
            return occupied if game.white_end == "a" else turned(occupied)
    return START_SQUARES


def _save_at_the_end(runner: CoreRunner, scanning: Scanning) -> None:
    scanning.close()
    saved = runner.close()
    if runner.failure:
        raise runner.failure
    if not saved:
        raise BoardctlError(f"the latest changes could not be saved in {runner.data}")


def _basic_handlers(board: Board) -> dict[str, control.Handler]:
    runner = board.runner

    async def status(_: Any) -> Json:
        return runner.status()

    async def command(fields: Any) -> Json:
        await runner.command(msgspec.convert(fields, do.UserCommand))
        return runner.status()

    async def simulate(line: Any) -> None:
        board.simulator.apply(read_pin_event(msgspec.convert(line, str)))

    return {"status": status, "command": command, "simulate": simulate}


def _doctor_handlers(diagnostics: Diagnostics) -> dict[str, control.Handler]:
    async def examine(_: Any) -> Any:
        return await diagnostics.examine()

    async def begin(job: Any) -> Any:
        return diagnostics.begin(msgspec.convert(job, Job))

    async def progress(action: Any) -> Any:
        return diagnostics.progress(msgspec.convert(action, Action | None))

    return {"examine": examine, "begin": begin, "progress": progress}


async def _keep_date(board: Board) -> None:
    known = None
    while True:
        date = wall_date.today(trusted=board.simulated or board.settings.clock.trust_date)
        if date != known:
            board.runner.tell(do.SetDate(known := date))
        await asyncio.sleep(DATE_CHECK_SECONDS)


def _power_off_when_asked(board: Board) -> None:
    task: asyncio.Task[None] | None = None

    async def power_off() -> None:
        if board.simulated:
            board.stop.set()
            return
        try:
            process = await asyncio.create_subprocess_exec("systemctl", "poweroff")
            failed = await process.wait() != 0
        except OSError:
            failed = True
        if failed:
            log.error("`systemctl poweroff` failed; `boardctl doctor` checks the permission")
            board.runner.announce(power_off_failed=True)

    def on_change() -> None:
        nonlocal task
        if board.runner.snapshot.screen != "off":
            task = None
            board.runner.announce(power_off_failed=False)
        elif task is None:
            task = asyncio.create_task(power_off())

    board.runner.listen(on_change)
