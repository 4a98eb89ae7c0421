"""Follows the game on the board, and sends each of the player's moves exactly once."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import TypeAlias

from boardctl.core import commands as do
from boardctl.core.effects import GameCall
from boardctl.core.snapshot import MoveToSend
from boardctl.errors import BoardctlError
from boardctl.model.online import OnlineGame, OnlineState
from boardctl.model.setup import Setup
from boardctl.services.lichess import messages, patience
from boardctl.services.lichess.client import Client, Lines
from boardctl.services.lichess.failures import (
    LichessError,
    NoAnswerError,
    PauseError,
    RefusalError,
    WithdrawnError,
)
from boardctl.services.lichess.sign_ins import SignIn
from boardctl.services.lichess.troubles import Troubles
from boardctl.services.lichess.waiting import Changes, first_of, keep_trying

Tell: TypeAlias = Callable[[do.OnlineNews], object]


@asynccontextmanager
async def game_stream(
    client: Client, account: SignIn, id: str
) -> AsyncIterator[tuple[do.OnlineUpdate, Lines]]:
    """Gives the game as it stands, and the lines that follow."""
    async with client.stream(account.caller, f"GET /api/board/game/stream/{id}") as lines:
        full = messages.message_in(await anext(lines, b""))
        if not isinstance(full, messages.GameFull) or full.id != id:
            raise NoAnswerError("Lichess did not begin with the game")
        game = full.game_for(account)
        yield do.OnlineUpdate(game, full.state.state_of(game)), lines


async def look_at(client: Client, account: SignIn, id: str) -> do.OnlineUpdate:
    async with game_stream(client, account, id) as (update, _):
        return update


class GameFollower:
    def __init__(
        self, client: Client, account: SignIn, id: str, tell: Tell, troubles: Troubles
    ) -> None:
        self.account, self.id = account, id
        self._client, self._tell, self._troubles = client, tell, troubles
        self._to_send: MoveToSend | None = None
        self._heard: do.OnlineUpdate | None = None  # None while it may be out of date
        self._changes = Changes()
        self._reopening = asyncio.Event()

    def follow(self, to_send: MoveToSend | None) -> None:
        if to_send != self._to_send:
            self._to_send = to_send
            self._changes.announce()

    async def run(self) -> None:
        """Until the game is over."""
        listening = keep_trying(self._stay_open, self._lose, patience.LONGEST_RETRY_IN_GAME)
        try:
            await first_of(listening, self._send_moves())
        finally:
            self._troubles.note("game", None)
            self._troubles.note("move", None)

    async def ask(self, call: GameCall) -> None:
        """Soon or never: later it could mean something else."""
        deadline = time.monotonic() + patience.ANSWER_IN_GAME
        self._troubles.note_in_passing(None)
        try:
            await self._post(call, lambda: time.monotonic() < deadline)
        except RefusalError as error:
            self._troubles.note_in_passing(error)
        except (LichessError, WithdrawnError) as error:
            cause = f"{call.partition('/')[0]} may not have arrived, so ask again"
            cause += f": {error}" if isinstance(error, LichessError) else ""
            self._troubles.note_in_passing(LichessError(cause, "Not sent: ask again"))

    async def _stay_open(self) -> None:
        is_over = False
        while not is_over:
            self._reopening.clear()
            is_over = await first_of(self._reopened(), self._listen())

    async def _reopened(self) -> bool:
        await self._reopening.wait()
        return False

    async def _listen(self) -> bool:
        async with game_stream(self._client, self.account, self.id) as (update, lines):
            game = update.game
            self._hear(game, update.state)
            if update.state.is_over:
                return True
            self._pass_on(do.OpponentGone(self.id, None))  # they may have come back unheard
            async for line in lines:
                match messages.message_in(line):
                    case messages.GameState() as message:
                        state = message.state_of(game)
                        self._hear(game, state)
                        if state.is_over:
                            return True
                    case messages.Gone(gone, seconds) if not gone or seconds is not None:
                        self._pass_on(do.OpponentGone(self.id, seconds if gone else None))
        raise NoAnswerError("Lichess closed the connection")

    def _hear(self, game: OnlineGame, state: OnlineState) -> None:
        update = do.OnlineUpdate(game, state)
        if not self._reopening.is_set():
            self._heard = update
        self._troubles.note("game", None)
        self._pass_on(update)
        self._changes.announce()

    def _pass_on(self, news: do.OnlineNews) -> None:
        try:
            self._tell(news)
        except BoardctlError as error:
            cause = f"the board cannot follow the game: {error}"
            self._troubles.note("game", LichessError(cause, "Cannot follow the game"))

    def _lose(self, error: LichessError) -> None:
        self._heard = None
        self._troubles.note("game", error)
        if isinstance(error, RefusalError) and self._to_send:  # or it could never be put aside
            self._refuse(self._to_send, error.reason)

    def _reopen(self) -> None:
        """Nothing is sent until a new stream has given the whole game."""
        self._heard = None
        self._reopening.set()

    def _is_due(self, move: MoveToSend | None) -> bool:
        heard = self._heard
        if move is None or move is not self._to_send or heard is None or heard.state.is_over:
            return False
        return same_moves(heard.game.setup, move.after, heard.state.moves)

    async def _send_moves(self) -> None:
        await self._changes.until(lambda: self._heard)
        warm_for = 0.0
        while True:
            if await self._changes.until(lambda: self._to_send, warm_for):
                assert self._to_send
                await keep_trying(
                    partial(self._deliver, self._to_send),
                    partial(self._troubles.note, "move"),
                    patience.LONGEST_RETRY_IN_GAME,
                    partial(self._until_withdrawn, self._to_send),
                )
                self._troubles.note("move", None)
            elif self._heard:
                await self._keep_warm()
            warm_for = patience.KEEP_WARM

    async def _until_withdrawn(self, move: MoveToSend, seconds: float | None = None) -> bool:
        """The core withdraws it once Lichess has shown it, or has shown something else."""
        return await self._changes.until(lambda: self._to_send is not move, seconds)

    async def _until_due(self, move: MoveToSend) -> bool:
        await self._changes.until(lambda: self._to_send is not move or self._is_due(move))
        return self._to_send is move

    async def _deliver(self, move: MoveToSend) -> None:
        if not await self._until_due(move):
            return
        try:
            await self._post(f"move/{move.uci}", partial(self._is_due, move))
        except WithdrawnError:
            return
        except RefusalError as error:
            await self._give_up(move, error.reason)
        except PauseError:
            raise
        except LichessError:
            self._reopen()
            raise
        else:
            if not await self._until_withdrawn(move, patience.NEWS):
                self._reopen()
                if await self._until_due(move):  # Lichess took it, and has it no more
                    await self._give_up(move, "it was taken back")

    async def _give_up(self, move: MoveToSend, reason: str) -> None:
        self._refuse(move, reason)
        await self._until_withdrawn(move)

    def _refuse(self, move: MoveToSend, reason: str) -> None:
        if self._to_send is move:
            self._pass_on(do.MoveRefused(self.id, len(move.after) + 1, reason))

    async def _keep_warm(self) -> None:
        with suppress(LichessError):  # the stream tells of any trouble
            await self._client.call(self.account.caller, "GET /api/account", seconds=patience.NEWS)

    async def _post(self, call: str, wanted: Callable[[], bool]) -> None:
        request = f"POST /api/board/game/{self.id}/{call}"
        seconds = patience.ANSWER_IN_GAME
        await self._client.call(self.account.caller, request, seconds=seconds, wanted=wanted)


def same_moves(setup: Setup, ours: Sequence[str], theirs: Sequence[str]) -> bool:
    """Castling has two spellings, so they are played out as far as the last that differs."""
    if len(ours) != len(theirs):
        return False
    pairs = list(zip(ours, theirs, strict=True))
    while pairs and pairs[-1][0] == pairs[-1][1]:
        pairs.pop()
    board = setup.board()
    try:
        return all(board.parse_uci(one) == board.push_uci(other) for one, other in pairs)
    except ValueError:
        return False
