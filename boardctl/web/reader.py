"""Reads the archive on a thread of its own, in pieces so small that the loop hardly waits."""

import asyncio
import time
from collections.abc import AsyncGenerator, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from boardctl.storage.archive import Archive

Found = TypeVar("Found")

MAX_DOWNLOADS = 2  # the others wait their turn, since each holds a page of games in memory
# While the thread computes, each write to a viewer waits for the interpreter's lock.
_CHUNK_SECONDS = 0.003


class Reader:
    def __init__(self, database: Path) -> None:
        self._database = database
        self._thread = ThreadPoolExecutor(1, "archive")
        self._downloads = asyncio.Semaphore(MAX_DOWNLOADS)

    async def read(self, question: Callable[[Archive], Found]) -> Found:
        def ask() -> Found:
            with Archive(self._database) as archive:
                return question(archive)

        return await asyncio.wrap_future(self._thread.submit(ask))

    async def stream(
        self, parts_of: Callable[[Archive], Iterator[bytes]]
    ) -> AsyncGenerator[bytes, None]:
        def all_parts() -> Iterator[bytes]:
            with Archive(self._database) as archive:
                yield from parts_of(archive)

        async with self._downloads:
            parts = all_parts()
            while chunk := await asyncio.wrap_future(self._thread.submit(_next_chunk, parts)):
                yield chunk


def _next_chunk(parts: Iterator[bytes]) -> bytes:
    chunk, until = bytearray(), time.monotonic() + _CHUNK_SECONDS
    for part in parts:
        chunk += part
        if time.monotonic() > until or len(chunk) > 1 << 16:
            break
    return bytes(chunk)
