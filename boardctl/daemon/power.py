"""Powers the Pi off when the menu asks for it."""

import asyncio
import logging

from boardctl.core.effects import Effect, PowerOff
from boardctl.daemon.core_runner import CoreRunner

log = logging.getLogger(__name__)


class Power:
    def __init__(self, runner: CoreRunner, stop: asyncio.Event, *, simulated: bool) -> None:
        """A `simulated` board only stops its daemon."""
        self._runner, self._stop, self._simulated = runner, stop, simulated
        self._task: asyncio.Task[None] | None = None

    def carry_out(self, effect: Effect) -> None:
        if isinstance(effect, PowerOff):
            self._task = asyncio.create_task(self._power_off())

    async def _power_off(self) -> None:
        if self._simulated:
            self._stop.set()
            return
        self._runner.set_notices(power_off_failed=False)
        try:
            process = await asyncio.create_subprocess_exec("systemctl", "poweroff")
            failed = await process.wait() != 0
        except OSError:
            failed = True
        if failed:
            log.error("`systemctl poweroff` failed; `boardctl doctor` checks the permission")
            self._runner.set_notices(power_off_failed=True)
