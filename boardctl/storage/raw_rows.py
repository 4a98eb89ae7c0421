"""Reads rows straight from a database's pages, which follow SQLite's published file format.

SQLite finds a row through the header, the schema and a tree, so one bad page can hide every game
from it. Here each page is read by itself, and only the rows that lie on a bad one are lost.
"""

import os
import struct
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

PAGE_SIZE = 4096

_TABLE_LEAF, _INDEX_LEAF, _INDEX_INTERIOR = 13, 10, 2
_LOG_HEADER, _FRAME_HEADER = 32, 24
_INTEGER_SIZES = {1: 1, 2: 2, 3: 3, 4: 4, 5: 6, 6: 8}
_CONSTANTS = {0: None, 8: 0, 9: 1}
_MAX_ROW_BYTES = 16 << 20
_UNREADABLE = (ValueError, IndexError, OSError, struct.error)


def log_of(database: Path) -> Path:
    return Path(f"{database}-wal")


@dataclass(frozen=True, slots=True)
class RawRow:
    id: int | None  # None in an index, and in a table without row ids
    values: list[Any]  # text as bytes, and None in place of the id
    place: tuple[int, int]  # its page, and its offset there


class RawFile:
    """A database with what its log has committed. It changes neither."""

    def __init__(self, path: Path, stack: ExitStack) -> None:
        self._pages: dict[int, tuple[int, int]] = {}  # a file descriptor and an offset
        for file, find_pages in ((path, _pages_of_database), (log_of(path), _pages_of_log)):
            with suppress(FileNotFoundError):
                descriptor = stack.enter_context(file.open("rb")).fileno()
                self._pages |= {n: (descriptor, at) for n, at in find_pages(descriptor).items()}

    def rows(self) -> Iterator[RawRow]:
        for number in sorted(self._pages.keys() - {1}):  # the first holds only the schema
            with suppress(*_UNREADABLE):
                page = self._page(number)
                for offset in _cell_offsets(page):
                    with suppress(*_UNREADABLE):
                        yield self._row(page, (number, offset))

    def row_at(self, place: tuple[int, int]) -> RawRow:
        return self._row(self._page(place[0]), place)

    def _page(self, number: int) -> bytes:
        if number not in self._pages:
            raise ValueError("no such page")
        descriptor, offset = self._pages[number]
        return os.pread(descriptor, PAGE_SIZE, offset)

    def _row(self, page: bytes, place: tuple[int, int]) -> RawRow:
        size, start = _varint(page, place[1] + 4 * (page[0] == _INDEX_INTERIOR))
        if size > _MAX_ROW_BYTES:
            raise ValueError("no row is that large")
        id = None
        if page[0] == _TABLE_LEAF:
            id, start = _varint(page, start)
        end = start + _bytes_on_page(size, page[0])
        content, link = bytearray(page[start:end]), page[end : end + 4]
        while len(content) < size:
            overflow = self._page(*struct.unpack(">I", link))
            content += overflow[4:]
            link = overflow[:4]
        return RawRow(id, _values(bytes(content[:size])), place)


def _pages_of_database(descriptor: int) -> dict[int, int]:
    return dict(enumerate(range(0, os.fstat(descriptor).st_size, PAGE_SIZE), 1))


def _pages_of_log(descriptor: int) -> dict[int, int]:
    committed: dict[int, int] = {}
    pending: dict[int, int] = {}
    frame = _FRAME_HEADER + PAGE_SIZE
    with suppress(OSError):
        salt = os.pread(descriptor, 8, 16)
        for offset in range(_LOG_HEADER, os.fstat(descriptor).st_size - frame + 1, frame):
            number, commits, its_salt = struct.unpack(">II8s", os.pread(descriptor, 16, offset))
            if its_salt == salt:  # the others are from before the log began again
                pending[number] = offset + _FRAME_HEADER
                if commits:
                    committed |= pending
                    pending.clear()
    return committed


def _cell_offsets(page: bytes) -> tuple[int, ...]:
    if page[0] not in (_TABLE_LEAF, _INDEX_LEAF, _INDEX_INTERIOR):
        return ()
    (count,) = struct.unpack_from(">H", page, 3)
    return struct.unpack_from(f">{count}H", page, 12 if page[0] == _INDEX_INTERIOR else 8)


def _bytes_on_page(size: int, kind: int) -> int:
    """How much of a row lies on its own page. The rest is on a chain of overflow pages."""
    most = PAGE_SIZE - 35 if kind == _TABLE_LEAF else (PAGE_SIZE - 12) * 64 // 255 - 23
    if size <= most:
        return size
    least = (PAGE_SIZE - 12) * 32 // 255 - 23
    filling_the_chain = least + (size - least) % (PAGE_SIZE - 4)
    return filling_the_chain if filling_the_chain <= most else least


def _values(content: bytes) -> list[Any]:
    header_end, at = _varint(content, 0)
    values: list[Any] = []
    start = header_end
    while at < header_end:
        kind, at = _varint(content, at)
        if kind in _CONSTANTS:
            values.append(_CONSTANTS[kind])
        elif kind in _INTEGER_SIZES:
            end = start + _INTEGER_SIZES[kind]
            values.append(int.from_bytes(content[start:end], signed=True))
            start = end
        elif kind >= 12:
            end = start + (kind - 12) // 2
            values.append(content[start:end])
            start = end
        else:
            raise ValueError("boardctl stores no such type")
    if start != len(content):
        raise ValueError("the values do not fill the row")
    return values


def _varint(data: bytes, at: int) -> tuple[int, int]:
    """The number, and the offset after it."""
    number = 0
    for offset in range(at, at + 8):
        number = number << 7 | data[offset] & 0x7F
        if data[offset] < 0x80:
            return number, offset + 1
    raise ValueError("boardctl stores no such number")
