"""The Unix socket that the command line talks to: one line of JSON each way for each request."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import msgspec

from boardctl import paths
from boardctl.daemon.handlers import Handlers
from boardctl.daemon.requests import Reply
from boardctl.errors import BoardctlError

log = logging.getLogger(__name__)

MAX_REQUEST_BYTES = 2 << 20  # the longest game that an import may hand over


@asynccontextmanager
async def serving(path: Path, handlers: Handlers) -> AsyncIterator[None]:
    async def answer(line: bytes) -> Reply[object]:
        try:
            return Reply(await handlers.answer(handlers.decode(line)))
        except BoardctlError as error:
            return Reply(error=str(error), kind=type(error).__name__)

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
