"""Runs each service as a task, and starts it again when it fails."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import TypeAlias

from boardctl.errors import BoardctlError
from boardctl.model.events import Seconds

log = logging.getLogger(__name__)

FIRST_PAUSE: Seconds = 2.0
LONGEST_PAUSE: Seconds = 60.0

Report: TypeAlias = Callable[[str | None], None]
"""Takes what is wrong, in a few words, or None once all is well."""

Service: TypeAlias = Callable[[Report], Awaitable[None]]
"""Works until it is cancelled, and never makes the loop wait."""


class Supervisor:
    def __init__(self, on_change: Callable[[], None]) -> None:
        self.troubles: dict[str, str] = {}  # by the service's name
        self._on_change = on_change
        self._tasks: list[asyncio.Task[None]] = []

    def start(self, name: str, service: Service) -> None:
        self._tasks.append(asyncio.create_task(self._keep_running(name, service), name=name))

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    async def _keep_running(self, name: str, service: Service) -> None:
        loop, pause = asyncio.get_running_loop(), FIRST_PAUSE
        while True:
            started = loop.time()
            try:
                await service(lambda trouble: self._report(name, trouble))
                return
            except BoardctlError as error:
                self._report(name, str(error))
            except Exception as error:
                self._report(name, "it failed and is being restarted; the log says why", error)
            if loop.time() - started > LONGEST_PAUSE:
                pause = FIRST_PAUSE
            await asyncio.sleep(pause)
            pause = min(2 * pause, LONGEST_PAUSE)

    def _report(self, name: str, trouble: str | None, bug: Exception | None = None) -> None:
        if trouble == self.troubles.get(name):
            return
        if trouble is None:
            del self.troubles[name]
            log.info("%s: working again", name)
        else:
            self.troubles[name] = trouble
            log.error("%s: %s", name, trouble, exc_info=bug)
        self._on_change()
