"""The Unix socket that the command line talks to: one line of JSON each way for each request."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any, TypeAlias

import msgspec

from boardctl import paths
from boardctl.errors import BoardctlError

log = logging.getLogger(__name__)

MAX_REQUEST_BYTES = 64 * 1024

Handler: TypeAlias = Callable[[Any], Awaitable[Any]]
"""Takes a request's `with` and gives the `answer`, or raises BoardctlError."""


class _Request(msgspec.Struct):
    ask: str
    argument: Any = msgspec.field(name="with", default=None)


@asynccontextmanager
async def serving(path: Path, handlers: dict[str, Handler]) -> AsyncIterator[None]:
    async def answer(line: bytes) -> dict[str, Any]:
        try:
            request = msgspec.json.decode(line, type=_Request)
            if request.ask not in handlers:
                raise BoardctlError(f"this daemon does not know {request.ask!r}")
            return {"answer": await handlers[request.ask](request.argument)}
        except (BoardctlError, ValueError, RecursionError) as error:
            return {"error": str(error)}

    async def converse(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(ConnectionError, ValueError, asyncio.CancelledError):  # or a line too long
            while line := await reader.readline():
                writer.write(msgspec.json.encode(await answer(line)) + b"\n")
                await writer.drain()
        writer.close()

    try:
        with paths.short_socket_address(path) as address:
            server = await asyncio.start_unix_server(converse, address, limit=MAX_REQUEST_BYTES)
        path.chmod(0o660)
    except OSError as error:
        # The board needs no command line, so a bad disk must not keep it from starting.
        log.error("no command line: cannot listen on %s: %s", path, error.strerror or error)
        yield
        return
    try:
        yield
    finally:
        server.close()
        with suppress(OSError):
            path.unlink()
