"""One account's event stream: its challenges, and its games in progress."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress

from msgspec import Struct

from boardctl.model.events import Seconds
from boardctl.model.online import Username
from boardctl.services.lichess import messages, patience
from boardctl.services.lichess.client import Client, read
from boardctl.services.lichess.failures import LichessError, NoAnswerError, RefusalError
from boardctl.services.lichess.messages import ChallengeInfo, GameInfo
from boardctl.services.lichess.sign_ins import SignIn
from boardctl.services.lichess.waiting import Changes, first_of, keep_trying

MAX_LISTED = 50
MAX_FOLLOWED = 20


class _Followed(Struct):
    username: Username


class Events:
    def __init__(self, client: Client, account: SignIn, on_change: Callable[[], None]) -> None:
        self.account = account
        self.is_open = False
        self.trouble: LichessError | None = None
        self.challenges: dict[str, ChallengeInfo] = {}
        self.games: dict[str, GameInfo] = {}
        self.first_seen: dict[str, float] = {}  # of each game, also across a reconnection
        self.followed: tuple[str, ...] = ()
        self.endings = 0  # rises whenever a game may have ended
        self.changes = Changes()
        self._client, self._on_change = client, on_change
        self._reopening, self._needed = asyncio.Event(), asyncio.Event()

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(
                keep_trying(self._list_followed, lambda _: None, patience.LONGEST_RETRY)
            )
            await keep_trying(self._stay_open, self._lose, patience.LONGEST_RETRY, self._rest)

    async def opened(self, *, afresh: bool = False) -> None:
        """Does not wait for the next try to come round. Raises if this one fails."""
        if self.is_open and not afresh:
            return
        earlier, self.is_open = self.trouble, False
        if afresh:
            self._reopening.set()
        self._needed.set()
        await self.changes.until(lambda: self.is_open or self.trouble is not earlier)
        if self.trouble:
            raise self.trouble

    def forget_challenge(self, id: str) -> None:
        self.challenges.pop(id, None)
        self._changed()

    async def _rest(self, seconds: Seconds) -> None:
        self._needed.clear()
        with suppress(TimeoutError):
            await asyncio.wait_for(self._needed.wait(), seconds)

    async def _stay_open(self) -> None:
        while True:
            self._reopening.clear()
            await first_of(self._listen(), self._reopening.wait())

    async def _listen(self) -> None:
        async with self._client.stream(self.account.caller, "GET /api/stream/event") as lines:
            self.is_open, self.trouble, self.challenges, self.games = True, None, {}, {}
            self.endings += 1
            self._changed()
            async for line in lines:
                with suppress(NoAnswerError):  # one odd challenge must not hide the rest
                    self._hear(messages.message_in(line))
                self._changed()
        raise NoAnswerError("Lichess closed the connection")

    def _hear(self, message: object) -> None:
        match message:
            case messages.GameStart(game):
                self.challenges.pop(game.game_id, None)
                if game.suits_a_board:
                    self.games = dict([*self.games.items(), (game.game_id, game)][-MAX_LISTED:])
                    self.first_seen.setdefault(game.game_id, time.monotonic())
            case messages.GameFinish(game):
                self.games.pop(game.game_id, None)
                self.first_seen.pop(game.game_id, None)
                self.endings += 1
            case messages.ChallengeMade(challenge):
                if message.is_open_to(self.account.username) and len(self.challenges) < MAX_LISTED:
                    self.challenges[challenge.id] = challenge
            case messages.ChallengeCanceled(challenge) | messages.ChallengeDeclined(challenge):
                self.challenges.pop(challenge.id, None)

    def _lose(self, error: LichessError) -> None:
        self.is_open, self.trouble, self.challenges, self.games = False, error, {}, {}
        self._changed()

    async def _list_followed(self) -> None:
        await self.changes.until(lambda: self.is_open)
        names: list[str] = []
        with suppress(RefusalError):  # a pasted token need not have the scope
            async with self._client.stream(self.account.caller, "GET /api/rel/following") as lines:
                while len(names) < MAX_FOLLOWED and (line := await anext(lines, None)):
                    names.append(read(line, _Followed).username)
        self.followed = tuple(names)
        self._changed()

    def _changed(self) -> None:
        self.changes.announce()
        self._on_change()
