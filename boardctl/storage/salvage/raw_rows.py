"""Reads rows straight from a database's pages, which follow SQLite's published file format.

SQLite finds a row through the header, the schema and a tree, so one bad page can hide every game
from it. Here each page is read by itself, and only the rows that lie on a bad one are lost.
"""

import math
import os
import struct
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from boardctl.storage.database import PAGE_SIZE, log_of

_TABLE_LEAF, _INDEX_LEAF, _INDEX_INTERIOR = 13, 10, 2
_LOG_HEADER, _FRAME_HEADER = 32, 24
_FRAME = _FRAME_HEADER + PAGE_SIZE
_INTEGER_SIZES = {1: 1, 2: 2, 3: 3, 4: 4, 5: 6, 6: 8}
_CONSTANTS = {0: None, 8: 0, 9: 1}
_MAX_ROW_BYTES = 16 << 20
_UNREADABLE = (ValueError, IndexError, OSError, struct.error)


@dataclass(frozen=True, slots=True)
class RawRow:
    id: int | None  # None in an index, and in a table without row ids
    values: list[Any]  # text as bytes, and None in place of the id
    place: tuple[int, int]  # its page, and its offset there


class RawFile:
    """A database with what its log has committed. It changes neither.

    With `log_only`, `rows` gives those in the log, short of its last commit: a power cut may have
    torn that one, which is no damage.
    """

    def __init__(self, path: Path, stack: ExitStack, log_only: bool = False) -> None:
        self._logged: dict[int, tuple[int, int]] = {}  # a file descriptor and an offset
        self._database: int | None = None
        with suppress(FileNotFoundError):
            self._database = stack.enter_context(path.open("rb")).fileno()
        with suppress(FileNotFoundError):
            log = stack.enter_context(log_of(path).open("rb")).fileno()
            for commit in _commits(log)[: -1 if log_only else None]:
                self._logged |= {number: (log, offset) for number, offset in commit.items()}
        size = 0 if log_only or self._database is None else os.fstat(self._database).st_size
        self._numbers = {*self._logged, *range(1, math.ceil(size / PAGE_SIZE) + 1)}

    def rows(self) -> Iterator[RawRow]:
        for number in sorted(self._numbers - {1}):  # the first holds only the schema
            with suppress(*_UNREADABLE):
                page = self._page(number)
                for offset in _cell_offsets(page):
                    with suppress(*_UNREADABLE):
                        yield self._row(page, (number, offset))

    def row_at(self, place: tuple[int, int]) -> RawRow:
        return self._row(self._page(place[0]), place)

    def _page(self, number: int) -> bytes:
        descriptor, offset = self._logged.get(number, (self._database, (number - 1) * PAGE_SIZE))
        if descriptor is None or len(page := os.pread(descriptor, PAGE_SIZE, offset)) <= 4:
            raise ValueError("no such page")
        return page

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


def _commits(log: int) -> list[dict[int, int]]:
    """For each, where its pages are in the log."""
    commits: list[dict[int, int]] = [{}]
    with suppress(OSError, struct.error):
        salt = _salt(log)
        for offset in range(_LOG_HEADER, os.fstat(log).st_size - _FRAME + 1, _FRAME):
            number, ends_commit, its_salt = struct.unpack(">II8s", os.pread(log, 16, offset))
            if its_salt == salt:  # the others are from before the log began again
                commits[-1][number] = offset + _FRAME_HEADER
                if ends_commit:
                    commits.append({})
    return commits[:-1]


def _salt(log: int) -> bytes:
    """The header's or, if the first frame does not bear that out, the second frame's."""
    offsets = (16, _LOG_HEADER + 8, _LOG_HEADER + _FRAME + 8)
    header, first, second = (os.pread(log, 8, offset) for offset in offsets)
    return header if any(header) and header == first else second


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
