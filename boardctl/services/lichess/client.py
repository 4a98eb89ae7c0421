"""Requests to Lichess: one at a time, none for a minute after a 429, and none left to hang."""

import asyncio
import time
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Mapping
from contextlib import AsyncExitStack, aclosing, asynccontextmanager, suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeAlias

import msgspec
from msgspec import Struct

from boardctl.model.events import Seconds
from boardctl.services.lichess import patience
from boardctl.services.lichess.failures import (
    NoAnswerError,
    PauseError,
    RefusalError,
    TokenError,
    WithdrawnError,
)

if TYPE_CHECKING:
    from boardctl.services.lichess.transport import Transport

MAX_ANSWER_BYTES = 1 << 20
MAX_REASON = 200

Body: TypeAlias = Mapping[str, str] | str | None
Lines: TypeAlias = AsyncIterator[bytes]


@dataclass(frozen=True, slots=True)
class Caller:
    """A token never travels apart from the server that issued it."""

    server: str
    token: str | None = field(default=None, repr=False)


class _Failure(Struct):
    error: Any = None  # text, or a list of texts for each field of a form
    error_description: str | None = None


class Client:
    def __init__(self) -> None:
        self._transport: Transport | None = None
        self._turn = asyncio.Lock()
        self._paused_until = 0.0

    async def close(self) -> None:
        if self._transport:
            await self._transport.close()

    async def call(
        self,
        caller: Caller,
        request: str,
        body: Body = None,
        *,
        seconds: Seconds | None = None,
        wanted: Callable[[], bool] = lambda: True,
    ) -> bytes:
        """`request` is a method and a path. Raises unless Lichess has done it."""
        status, answer = await self.exchange(caller, request, body, seconds=seconds, wanted=wanted)
        _check(status, answer, caller)
        return answer

    async def exchange(
        self,
        caller: Caller,
        request: str,
        body: Body,
        *,
        seconds: Seconds | None,
        wanted: Callable[[], bool] = lambda: True,
    ) -> tuple[int, bytes]:
        """Gives any status but 429. `wanted` is asked at the last moment."""
        async with AsyncExitStack() as stack, self._in_turn(seconds):
            if not wanted():
                raise WithdrawnError
            status, chunks = await self._open(stack, caller, request, body, is_stream=False)
            return status, await _whole(chunks)

    @asynccontextmanager
    async def stream(
        self, caller: Caller, request: str, body: Body = None, *, may_be_silent: bool = False
    ) -> AsyncIterator[Lines]:
        """Gives the lines that are not blank. Other requests wait only until it has opened."""
        async with AsyncExitStack() as stack:
            async with self._in_turn(None):
                status, chunks = await self._open(stack, caller, request, body, is_stream=True)
                if status != 200:
                    _check(status, await _whole(chunks), caller)
            async with aclosing(
                _lines(chunks, None if may_be_silent else patience.SILENCE)
            ) as lines:
                yield lines

    @asynccontextmanager
    async def _in_turn(self, seconds: Seconds | None) -> AsyncIterator[None]:
        async with self._turn:
            if (left := self._paused_until - time.monotonic()) > 0:
                raise PauseError(left)
            if self._transport is None:
                self._transport = await asyncio.to_thread(_load_transport)
            try:
                async with asyncio.timeout(seconds or patience.ANSWER):
                    yield
            except TimeoutError:
                raise NoAnswerError("Lichess does not answer") from None

    async def _open(
        self, stack: AsyncExitStack, caller: Caller, request: str, body: Body, *, is_stream: bool
    ) -> tuple[int, AsyncIterator[bytes]]:
        assert self._transport
        method, path = request.split()
        url = caller.server.rstrip("/") + path
        opening = self._transport.open(method, url, caller.token, body, is_stream=is_stream)
        status, chunks = await stack.enter_async_context(opening)
        if status == 429:
            self._paused_until = time.monotonic() + patience.PAUSE
            raise PauseError(patience.PAUSE)
        return status, chunks


def read(answer: bytes, kind: Any) -> Any:
    try:
        return msgspec.json.decode(answer, type=kind)
    except (ValueError, RecursionError):
        raise NoAnswerError("the answer from Lichess cannot be read") from None


def fit_to_show(reason: str, caller: Caller) -> str:
    reason = "".join(filter(str.isprintable, reason))
    reason = reason.replace(caller.token, "...") if caller.token else reason
    return reason[:MAX_REASON] or "it gave no reason"


def _load_transport() -> "Transport":
    # httpx takes 6 MB, and on a Pi a second to load, during which moves must still be read.
    from boardctl.services.lichess.transport import Transport

    return Transport()


def _check(status: int, answer: bytes, caller: Caller) -> None:
    if status == 401:
        raise TokenError
    if status in (400, 403, 404):
        failure = _Failure()
        with suppress(NoAnswerError):
            failure = read(answer, _Failure)
        reason = failure.error_description or _in_words(failure.error)
        raise RefusalError(status, fit_to_show(reason, caller))
    if not 200 <= status < 300:
        raise NoAnswerError(f"Lichess answered with status {status}")


def _in_words(error: object) -> str:
    if isinstance(error, dict | list):
        return "; ".join(map(_in_words, error.values() if isinstance(error, dict) else error))
    return str(error or "")


async def _whole(chunks: AsyncIterator[bytes]) -> bytes:
    answer = b""
    async for chunk in chunks:
        answer += chunk
        if len(answer) > MAX_ANSWER_BYTES:
            break
    return answer


async def _lines(
    chunks: AsyncIterator[bytes], silence: Seconds | None
) -> AsyncGenerator[bytes, None]:
    rest = b""
    while len(rest) <= MAX_ANSWER_BYTES:
        try:
            async with asyncio.timeout(silence):
                chunk = await anext(chunks, None)
        except TimeoutError:
            raise NoAnswerError("Lichess has gone silent") from None
        *lines, rest = (rest + (b"\n" if chunk is None else chunk)).split(b"\n")
        for line in filter(bytes.strip, lines):
            yield line
        if chunk is None:
            return
    raise NoAnswerError("the answer from Lichess is too long")
