"""Reads the reed matrix and the two buttons, waiting for the wires no longer than they need.

A column that one row pulled to the active level takes some microseconds to come back, and until
then shows a piece on the next row. So a row is first read after a short wait, and any reading that
differs from the row's last is taken again after the full `settle_microseconds`. Only that second
reading is believed. If the two keep disagreeing, this board needs a longer short wait, and gets it.
"""

from collections.abc import Sequence
from time import perf_counter
from typing import TypeAlias

from boardctl.devices.pins.lines import BUTTON_A, BUTTON_B, COLUMNS, ROWS, Lines
from boardctl.model.events import Seconds, Squares
from boardctl.settings import Wiring

SCAN_PERIOD: Seconds = 1 / 250
# A column that comes back late could hide a lifted piece from the short wait, but not from these.
FULL_WAIT_EVERY = 100
HASTY_SCANS_IN_A_ROW = 3  # more than a bouncing contact explains
WAIT_STEPS = 8  # the short wait grows by this fraction of the full one

Contacts: TypeAlias = tuple[Squares, bool, bool]
"""The closed switches, and whether buttons A and B are down."""

_EACH_ROW = tuple(1 << index for index in range(8))
_EACH_COLUMN = tuple(row << 8 for row in _EACH_ROW)


class Scanner:
    def __init__(self, wiring: Wiring, lines: Lines) -> None:
        self.short_wait: Seconds = 0.0
        self._full_wait = wiring.settle_microseconds / 1e6
        self._transposed = wiring.transposed
        self._lines = lines
        self._columns_at = dict.fromkeys(_EACH_ROW, 0)  # as last believed
        self._closed: Squares = 0
        self._scans = 0
        self._hasty_scans = 0

    def scan(self) -> Contacts:
        patient = self._scans % FULL_WAIT_EVERY == 0
        self._scans += 1
        wait = self._full_wait if patient else self.short_wait
        select, read = self._lines.select, self._lines.read
        hasty = False
        try:
            for row, believed in self._columns_at.items():
                select(row)
                if wait:
                    _spin(wait)
                columns = read(COLUMNS)
                if columns != believed and self._read_again(row, columns, wait) != columns:
                    hasty = True
        finally:
            select(0)
        if hasty:
            self._count_hasty_scan()
        else:
            self._hasty_scans = 0
        button_a, button_b = self.buttons()
        return self._closed, button_a, button_b

    def buttons(self) -> tuple[bool, bool]:
        down = self._lines.read(BUTTON_A | BUTTON_B)
        return down & BUTTON_A != 0, down & BUTTON_B != 0

    def scan_reversed(self) -> Squares:
        """The squares that conduct against the diodes: none, on a sound board.

        A closed switch with no diode shows here and in `scan`. One whose diode is the wrong
        way round shows only here.
        """
        rows_at = []
        try:
            self._lines.read(ROWS)  # a back end may have to give them their pulls back first
            for column in _EACH_COLUMN:
                self._lines.select(column)
                _spin(self._full_wait)
                rows_at.append(self._lines.read(ROWS))
        finally:
            self._lines.select(0)
        return _squares(rows_at, along_files=not self._transposed)

    def _read_again(self, row: int, columns: int, waited: Seconds) -> int:
        if waited < self._full_wait:
            _spin(self._full_wait - waited)
            columns = self._lines.read(COLUMNS)
        self._columns_at[row] = columns
        bytes_read = [each >> 8 for each in self._columns_at.values()]
        self._closed = _squares(bytes_read, along_files=self._transposed)
        return columns

    def _count_hasty_scan(self) -> None:
        self._hasty_scans += 1
        if self._hasty_scans == HASTY_SCANS_IN_A_ROW:
            self._hasty_scans = 0
            self.short_wait = min(self.short_wait + self._full_wait / WAIT_STEPS, self._full_wait)


def _spin(seconds: Seconds) -> None:
    """A sleep this short can overrun a hundredfold."""
    end = perf_counter() + seconds
    while perf_counter() < end:
        pass


def _squares(lines: Sequence[int], *, along_files: bool) -> Squares:
    """From a byte for each rank, or for each file."""
    if not along_files:
        return int.from_bytes(lines, "little")
    squares = 0
    for file, ranks in enumerate(lines):
        for rank in range(8):
            if ranks >> rank & 1:
                squares |= 1 << (8 * rank + file)
    return squares
