"""CSV that a spreadsheet opens as it was meant."""

import csv
import io
from collections.abc import Iterable, Iterator


def csv_lines(heading: Iterable[object], rows: Iterable[Iterable[object]]) -> Iterator[bytes]:
    yield _line(heading).encode("utf-8-sig")  # Excel reads UTF-8 only after a byte order mark
    for row in rows:
        yield _line(row).encode()


def _as_text(cell: object) -> object:
    """Keeps a spreadsheet from taking a name for a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(("=", "+", "-", "@")) else cell


def _line(cells: Iterable[object]) -> str:
    line = io.StringIO()
    csv.writer(line).writerow(map(_as_text, cells))
    return line.getvalue()
