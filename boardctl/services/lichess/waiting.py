"""Ways to wait that the streams and the lobby share."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from typing import Any, TypeVar

from boardctl.model.events import Seconds
from boardctl.services.lichess import patience
from boardctl.services.lichess.failures import LichessError, PauseError

Value = TypeVar("Value")


class Changes:
    """Like asyncio's Condition, but a listener can announce a change without waiting."""

    def __init__(self) -> None:
        self._next = asyncio.Event()

    def announce(self) -> None:
        self._next.set()
        self._next = asyncio.Event()

    async def until(self, holds: Callable[[], object], seconds: Seconds | None = None) -> bool:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not holds():
                    await self._next.wait()
        return bool(holds())


async def first_of(*works: Coroutine[Any, Any, Any]) -> Any:
    """Gives or raises what the first to end does, once the others have been stopped."""
    tasks = [asyncio.create_task(work) for work in works]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
    return next(task for task in tasks if task in done).result()


async def keep_trying(
    attempt: Callable[[], Awaitable[Value]],
    complain: Callable[[LichessError], object],
    longest: Seconds,
    rest: Callable[[Seconds], Awaitable[object]] = asyncio.sleep,
) -> Value:
    """At once after the first failure, and then ever more slowly."""
    pause = 0.0
    while True:
        began = time.monotonic()
        try:
            return await attempt()
        except LichessError as error:
            complain(error)
            if time.monotonic() - began > patience.STEADY:
                pause = 0.0
            await rest(error.wait if isinstance(error, PauseError) else max(pause, error.wait))
            pause = min(max(2 * pause, patience.FIRST_RETRY), longest)
