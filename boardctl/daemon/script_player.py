"""Acts out a script on a simulated board, in real time."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress

from boardctl.core.inputs import TimedCommand
from boardctl.daemon.board import Board
from boardctl.errors import BoardctlError
from boardctl.model.events import PinEvent


async def play_script(board: Board, script: Iterable[PinEvent | TimedCommand]) -> None:
    """Returns at the script's end, or as soon as the board is told to stop."""
    loop = asyncio.get_running_loop()
    start = loop.time()
    for step in script:
        # If this falls behind, the rest moves back: hurrying would swallow short contacts.
        start = max(start, loop.time() - step.time)
        with suppress(TimeoutError):
            async with asyncio.timeout_at(start + step.time):
                await board.stop.wait()
                return
        if isinstance(step, TimedCommand):
            with suppress(BoardctlError):
                board.runner.carry_out(step.command)
        else:
            board.simulator.apply(step)
