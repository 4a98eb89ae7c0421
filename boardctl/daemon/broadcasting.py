"""Keeps a broadcast going to the round that is set, on the page or in the settings."""

import asyncio
import logging
import re
from functools import partial
from typing import TYPE_CHECKING

from msgspec.structs import replace

from boardctl.daemon.board import BROADCAST, Board
from boardctl.daemon.lichess import Lichess
from boardctl.daemon.lichess_requests import SetRound
from boardctl.daemon.requests import SendBroadcast
from boardctl.errors import InvalidInputError, RefusedError
from boardctl.formats.answers import Done
from boardctl.services.lichess.sign_ins import ChosenRound
from boardctl.services.supervisor import Report

if TYPE_CHECKING:
    from boardctl.services.broadcast import Broadcaster

log = logging.getLogger(__name__)

_HELD_BACK = "simulated games are not sent to Lichess without --broadcast"
_ROUND = r"(?:\S*/broadcast/[^/]+/[^/]+/)?([A-Za-z0-9]{8})(?:[/?#]\S*)?"


class Broadcasting:
    def __init__(self, board: Board, lichess: Lichess, *, is_allowed: bool) -> None:
        self._board, self._lichess, self._is_allowed = board, lichess, is_allowed
        self._broadcaster: Broadcaster | None = None
        self._sign_in = lichess.sign_ins.saved.broadcaster
        self._replaced = asyncio.Event()
        if self._round() and not is_allowed:
            log.info(_HELD_BACK)
        self._follow_sign_ins()
        lichess.sign_ins.on_change.append(self._follow_sign_ins)
        board.runner.listen(self._follow_runner)
        board.services.start(BROADCAST, self._run)
        board.handlers.add(SendBroadcast, self._send)
        board.handlers.add(SetRound, self._set_round)

    def _round(self) -> str:
        chosen, in_settings = (
            self._lichess.sign_ins.saved.round,
            self._board.settings.broadcast.round,
        )
        return chosen.id if chosen and chosen.instead_of == in_settings else in_settings

    def _follow_runner(self) -> None:
        if self._broadcaster:
            self._broadcaster.show(self._board.runner.snapshot)

    def _follow_sign_ins(self) -> None:
        before, self._sign_in = self._sign_in, self._lichess.sign_ins.saved.broadcaster
        round = self._round() if self._is_allowed else ""
        if round != self._board.round:
            self._broadcaster = self._new_broadcaster(round) if round else None
            self._board.round = round
            self._replaced.set()
        elif self._broadcaster and self._sign_in != before:
            self._broadcaster.send_again()

    def _new_broadcaster(self, round: str) -> "Broadcaster":
        from boardctl.services.broadcast import Broadcaster
        from boardctl.services.lichess.push import push

        lichess, runner = self._lichess, self._board.runner
        settings = replace(self._board.settings.broadcast, round=round)
        send = partial(push, lichess.client, lichess.sign_ins, settings)
        return Broadcaster(settings, send, runner.data, runner.snapshot)

    async def _run(self, report: Report) -> None:
        while True:
            self._replaced.clear()
            if self._broadcaster:
                from boardctl.services.lichess.waiting import first_of

                await first_of(self._broadcaster.run(report), self._replaced.wait())
                report(None)
            await self._replaced.wait()

    async def _send(self, _: SendBroadcast) -> Done:
        if self._broadcaster is None:
            raise RefusedError("nothing is being broadcast; set a round first")
        self._broadcaster.send_again()
        return Done()

    async def _set_round(self, request: SetRound) -> Done:
        found = re.fullmatch(_ROUND, request.round.strip()[:500])
        if request.round.strip() and not found:
            raise InvalidInputError("give the round's address, or the 8 characters that end it")
        if found and not self._is_allowed:
            raise RefusedError(_HELD_BACK)
        chosen = ChosenRound(found[1] if found else "", self._board.settings.broadcast.round)
        await self._lichess.sign_ins.change(lambda saved: replace(saved, round=chosen))
        return Done()
