"""Finds the game that the board has asked for. Cancelling any of these withdraws the request."""

import time
from contextlib import suppress

from msgspec import Struct

from boardctl.core import commands as do
from boardctl.model.online import LichessId, Terms, lichess_clock
from boardctl.model.time_control import spelled
from boardctl.services.lichess import patience
from boardctl.services.lichess.client import Client, Lines, read
from boardctl.services.lichess.events import Events
from boardctl.services.lichess.failures import (
    LichessError,
    NoAnswerError,
    RefusalError,
    TokenError,
)
from boardctl.services.lichess.game import look_at
from boardctl.services.lichess.messages import VARIANT_KEYS
from boardctl.services.lichess.waiting import first_of, keep_trying

_NOT_USERS = ("ai", "open")  # these addresses make other kinds of game
_FROM_A_SEEK = ("lobby", "pool", None)


class _Made(Struct):
    id: LichessId


class _Done(Struct):
    done: str | None = None


class Finder:
    def __init__(self, client: Client, events: Events) -> None:
        self._client, self._events, self._caller = client, events, events.account.caller

    async def find(self, wish: do.LobbyCommand) -> do.OnlineUpdate:
        await self._events.opened()
        match wish:
            case do.Seek(terms):
                return await self._seek(terms)
            case do.Challenge(int(level), terms):
                form = _challenge_form(terms) | {"level": str(level)}
                made = await self._client.call(self._caller, "POST /api/challenge/ai", form)
                return await self._look_at(read(made, _Made).id)
            case do.Challenge(str(username), terms):
                return await self._look_at(await self._challenge(username, terms))
            case do.AnswerChallenge(id):
                await self.answer(id, "accept")
                await self._events.changes.until(lambda: id in self._events.games, patience.NEWS)
                return await self._look_at(id)
            case _:
                assert isinstance(wish, do.PickUp)
                return await self._look_at(wish.id)

    async def answer(self, id: str, answer: str) -> None:
        try:
            await self._client.call(self._caller, f"POST /api/challenge/{id}/{answer}")
        except RefusalError as error:
            if error.status != 404:
                raise
            self._events.forget_challenge(id)  # one that lapses is not announced
            raise LichessError("that challenge has lapsed", "The challenge has lapsed") from None
        self._events.forget_challenge(id)

    async def _look_at(self, id: str) -> do.OnlineUpdate:
        """The game has begun, so it is not given up for a bad connection."""

        def give_up_if_final(error: LichessError) -> None:
            if isinstance(error, RefusalError | TokenError) or type(error) is LichessError:
                raise error

        return await keep_trying(
            lambda: look_at(self._client, self._events.account, id),
            give_up_if_final,
            patience.LONGEST_RETRY_IN_GAME,
        )

    async def _seek(self, terms: Terms) -> do.OnlineUpdate:
        clock = lichess_clock(terms.time_control, is_seek=True)
        assert clock
        form = _form(terms) | _rated(terms)
        form |= {"time": f"{clock[0] / 60:g}", "increment": str(clock[1])}
        began, request = time.monotonic(), "POST /api/board/seek"
        ending = LichessError("the seek ended with no opponent", "No opponent was found")
        async with self._client.stream(self._caller, request, form, may_be_silent=True) as lines:
            try:
                await first_of(_to_the_end(lines), self._fail_with_the_events())
            except NoAnswerError as error:
                ending = LichessError(f"the seek has stopped: {error}", "Link lost: seek again")
        # A seek is not told its game, which is the one that began on its terms as it ended.
        since = max(began, time.monotonic() - patience.NEWS)
        if found := await self._begun_on(terms, since):
            return found
        with suppress(LichessError):
            await self._events.opened(afresh=True)  # it may have been silent
            if found := await self._begun_on(terms, since):
                return found
        raise ending

    async def _begun_on(self, terms: Terms, since: float) -> do.OnlineUpdate | None:
        events, tried = self._events, set[str]()

        def untried() -> list[str]:
            sought = (id for id, game in events.games.items() if game.source in _FROM_A_SEEK)
            return [id for id in sought if events.first_seen[id] >= since and id not in tried]

        while await events.changes.until(untried, patience.NEWS):
            tried.add(id := untried()[-1])
            update = await self._look_at(id)
            if _fits(update, terms):
                return update
        return None

    async def _challenge(self, username: str, terms: Terms) -> str:
        if username.lower() in _NOT_USERS:
            raise LichessError(f"nobody is called {username} on Lichess", "No such user")
        form = _challenge_form(terms) | _rated(terms) | {"keepAliveStream": "true"}
        request, id, done = f"POST /api/challenge/{username}", None, None
        try:
            async with self._client.stream(
                self._caller, request, form, may_be_silent=True
            ) as lines:
                id = (await first_of(_next(lines, _Made), self._fail_with_the_events())).id
                done = await first_of(_answer_in(lines), self._outcome_of(id))
        except NoAnswerError as error:
            cause = f"the challenge has stopped: {error}"
            raise LichessError(cause, "Link lost: ask again") from None
        finally:
            if id and not done:
                with suppress(LichessError):  # one with a clock soon lapses anyway
                    await self._client.call(
                        self._caller, f"POST /api/challenge/{id}/cancel", seconds=patience.NEWS
                    )
        if done == "declined":
            raise LichessError(f"{username} declined the challenge", "Challenge declined")
        if done != "accepted":
            raise LichessError(f"the challenge to {username} was cancelled", "Challenge cancelled")
        return str(id)

    async def _outcome_of(self, challenge: str) -> str:
        events = self._events
        await events.changes.until(lambda: challenge in events.games or events.trouble)
        if events.trouble:
            raise events.trouble
        return "accepted"

    async def _fail_with_the_events(self) -> None:
        """These streams may rightly say nothing, so only that one can tell of a dead line."""
        await self._events.changes.until(lambda: self._events.trouble)
        raise self._events.trouble or NoAnswerError("the connection broke")


async def _to_the_end(lines: Lines) -> None:
    async for _ in lines:
        pass


async def _next(lines: Lines, kind: type[Struct]) -> object:
    return read(await anext(lines, b""), kind)


async def _answer_in(lines: Lines) -> str:
    async for line in lines:
        if done := read(line, _Done).done:
            return str(done)
    raise NoAnswerError("Lichess closed the connection")


def _fits(update: do.OnlineUpdate, terms: Terms) -> bool:
    game, state = update.game, update.state
    asked = spelled(terms.time_control), terms.variant, terms.rated
    has_colour = terms.colour in ("random", "white" if game.plays_white else "black")
    is_untouched = len(state.moves) <= (not game.plays_white)
    return (game.time_control, game.setup.variant, game.rated) == asked and (
        has_colour and is_untouched
    )


def _form(terms: Terms) -> dict[str, str]:
    return {"variant": VARIANT_KEYS[terms.variant], "color": terms.colour}


def _rated(terms: Terms) -> dict[str, str]:
    return {"rated": "true" if terms.rated else "false"}


def _challenge_form(terms: Terms) -> dict[str, str]:
    clock = lichess_clock(terms.time_control, is_seek=False) or ()
    return _form(terms) | dict(
        zip(("clock.limit", "clock.increment"), map(str, clock), strict=False)
    )
