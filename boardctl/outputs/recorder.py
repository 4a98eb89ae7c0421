"""Writes traces, in bounded disk space."""

import re
from pathlib import Path

import msgspec

from boardctl.core.events import Press, Release, Scan, Seconds
from boardctl.core.inputs import Input, Order, Start, Stop
from boardctl.core.state import State

TRACE_HEADING = "boardctl-trace 1\n"
MAX_TRACE_BYTES = 16 << 20
MAX_TOTAL_BYTES = 200 << 20
MAX_TRACES = 5000

_NAME = re.compile(r"\d{8}\.trace")


def trace_header(state: State) -> str:
    return f"{TRACE_HEADING}state {_json(state)}\n"


def trace_line(item: Input) -> str:
    match item:
        case Scan():
            words = f"board {item.closed:016x}"
        case Press():
            words = f"press {item.end}"
        case Release():
            words = f"release {item.end}"
        case Order():
            words = f"command {_json(item.command)}"
        case Start():
            words = f"restart {_json(item.state)}"
        case Stop():
            words = "end"
    return f"{item.time:.3f} {words}\n"


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


class TraceFolder:
    """Numbered traces. The oldest go when there are too many."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def path(self, number: int) -> Path:
        return self._folder / f"{number:08}.trace"

    def numbers(self) -> list[int]:
        names = (path.name for path in self._folder.glob("*.trace"))
        return sorted(int(name[:8]) for name in names if _NAME.fullmatch(name))

    def resume_point(self, number: int) -> tuple[int, Seconds] | None:
        """The length of a trace's whole lines and the last time in them, if it can be added to."""
        try:
            whole = self.path(number).read_bytes().partition(b"\0")[0].rpartition(b"\n")[0]
            return len(whole) + 1, float(whole.rpartition(b"\n")[2].partition(b" ")[0])
        except (OSError, ValueError):
            return None

    def write(self, number: int, offset: int, text: bytes) -> None:
        """Replaces everything from `offset`, so a write that failed halfway can be repeated."""
        if offset == 0:
            self._folder.mkdir(exist_ok=True)
            self._make_room()
        elif not self.path(number).exists():  # deleted under us; the rest alone is of no use
            return
        with self.path(number).open("ab") as file:
            file.truncate(offset)
            file.write(text)

    def _make_room(self) -> None:
        total = MAX_TRACE_BYTES
        for age, number in enumerate(reversed(self.numbers()), 1):
            total += self.path(number).stat().st_size
            if total > MAX_TOTAL_BYTES or age >= MAX_TRACES:
                self.path(number).unlink()
