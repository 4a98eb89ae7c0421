"""The service that keeps a Lichess round in step with the board.

Each push holds every game of the round, read from the archive. So there is no queue to lose: after
an outage or a restart, one push puts everything right.
"""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from boardctl.core.snapshot import Snapshot
from boardctl.model.events import Seconds
from boardctl.services.broadcast_round import MAX_GAMES, Round
from boardctl.services.lichess.push import Outcome
from boardctl.services.live_pgn import settled_game
from boardctl.services.supervisor import Report
from boardctl.settings import Broadcast

_FULL = f"the round is full at {MAX_GAMES} games, so later ones are not sent; set a new round"


@dataclass(frozen=True, slots=True)
class Pace:
    between: Seconds = 2.0
    longest: Seconds = 60.0  # also the full minute that Lichess asks for after a 429
    recheck: Seconds = 30.0  # for corrections to older games, which no snapshot shows


class Broadcaster:
    def __init__(
        self,
        settings: Broadcast,
        push: Callable[[str], Awaitable[Outcome]],
        data: Path,
        view: Snapshot,
        pace: Pace | None = None,
    ) -> None:
        self._push, self._pace = push, pace or Pace()
        self._round = Round(settings, data, view)
        self._view = view
        self._changed = asyncio.Event()
        self._asked_to_send = asyncio.Event()

    def show(self, view: Snapshot) -> None:
        before, self._view = self._view, view
        if _shown_of(before) != _shown_of(view):
            self._changed.set()

    def send_again(self) -> None:
        self._asked_to_send.set()
        self._changed.set()

    async def run(self, report: Report) -> None:
        pace, pause = self._pace, self._pace.between
        sent, trouble, retry = "", None, None
        while True:
            while self._view.online:  # a move must never wait behind a push
                self._changed.clear()
                await self._changed.wait()
            again = retry is not None or self._asked_to_send.is_set()
            self._changed.clear()
            self._asked_to_send.clear()
            pgn, overflows = await asyncio.to_thread(self._round.pgn, self._view)
            if not pgn:
                sent, trouble, retry = "", None, None
            elif again or pgn != sent:
                outcome = await self._push(pgn)
                sent, trouble, retry = pgn, outcome.trouble, outcome.retry
            report(trouble or (_FULL if overflows else None))
            if retry is None:
                pause = pace.between
            else:
                pause = min(2 * pause, pace.longest) if retry == "soon" else pace.longest
            await self.rest(pause, may_end_early=retry in ("soon", "later"))
            if retry is None:
                await _wait(self._changed, pace.recheck)

    async def rest(self, seconds: Seconds, *, may_end_early: bool) -> None:
        """No new move cuts this short. Being asked to send again does, if it `may_end_early`."""
        if may_end_early:
            await _wait(self._asked_to_send, seconds)
        else:
            await asyncio.sleep(seconds)


def _shown_of(view: Snapshot) -> object:
    return None if view.online else (settled_game(view), view.match)


async def _wait(event: asyncio.Event, seconds: Seconds) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()
