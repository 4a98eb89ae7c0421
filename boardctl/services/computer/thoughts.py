"""Work for the engine, one piece at a time, kept so that thinking ahead is not done twice."""

import asyncio
from collections.abc import Callable, Coroutine, Hashable
from typing import Any, TypeVar

KEPT = 8

Result = TypeVar("Result")


class Thoughts:
    def __init__(self) -> None:
        self._tasks: dict[Hashable, asyncio.Task[Any]] = {}

    async def about(
        self, subject: Hashable, think: Callable[[], Coroutine[Any, Any, Result]]
    ) -> Result:
        """Work on the same subject is joined, and outlives a caller that is cancelled."""
        task = self._tasks.get(subject)
        if task is None or task.cancelling() or (task.done() and task.exception()):
            await self.drop_unfinished()
            task = self._tasks[subject] = asyncio.create_task(think())
            if len(self._tasks) > KEPT:
                del self._tasks[next(iter(self._tasks))]
        result: Result = await asyncio.shield(task)
        return result

    async def drop_unfinished(self) -> None:
        for task in self._tasks.values():
            task.cancel()
        await asyncio.gather(*self._tasks.values(), return_exceptions=True)
