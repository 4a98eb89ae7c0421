"""What is wrong at present, of which the most pressing is shown."""

import asyncio
from collections.abc import Callable
from typing import Literal, TypeAlias, get_args

from boardctl.services.lichess import patience
from boardctl.services.lichess.failures import LichessError

Source: TypeAlias = Literal["move", "game", "passing"]
"""The most pressing first."""


class Troubles:
    def __init__(self, on_change: Callable[[], None]) -> None:
        self._on_change = on_change
        self._by_source: dict[Source, LichessError | None] = dict.fromkeys(get_args(Source))
        self._passing: asyncio.TimerHandle | None = None

    @property
    def first(self) -> LichessError | None:
        return next(filter(None, self._by_source.values()), None)

    def note(self, source: Source, error: LichessError | None) -> None:
        if error is not self._by_source[source]:
            self._by_source[source] = error
            self._on_change()

    def note_in_passing(self, error: LichessError | None) -> None:
        """For what is not tried again, and so would never be cleared."""
        if self._passing:
            self._passing.cancel()
        loop = asyncio.get_running_loop()
        self._passing = loop.call_later(patience.PASSING_TROUBLE, self.note, "passing", None)
        self.note("passing", error)
