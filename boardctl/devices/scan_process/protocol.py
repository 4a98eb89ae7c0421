"""What the daemon and the scanner's process say to each other: lines of JSON on a socket."""

import socket
from typing import Any, Generic, TypeAlias, TypeVar

import msgspec
from msgspec import Struct

from boardctl.devices.buzzer import Pattern
from boardctl.model.events import Seconds, Squares
from boardctl.settings import Settings

GAP_BUCKETS = 101
"""Gaps between scans are counted by the millisecond. The last bucket takes 100 ms and over."""


class Message(Struct, frozen=True, tag=True, array_like=True):
    pass


class Launch(Struct, frozen=True):
    """The process's first argument."""

    parent: int
    descriptor: int
    settings: Settings


class ScanSlowly(Message, frozen=True):
    on: bool


class Beep(Message, frozen=True):
    pattern: Pattern


class WatchDiodes(Message, frozen=True):
    on: bool


class ContactsChanged(Message, frozen=True):
    """All the contacts, sent whenever one of them differs from before."""

    time: Seconds
    closed: Squares
    button_a: bool
    button_b: bool


class StillScanning(Message, frozen=True):
    """Sent several times a second, so that the daemon soon notices when scans stop."""

    time: Seconds


class Heartbeat(Message, frozen=True):
    """How well the scans are going. The figures cover the time since the last one."""

    time: Seconds
    scans: int
    gaps: dict[int, int]  # whole milliseconds, rounded down, to a count; none while dozing
    longest_gap: Seconds
    gaps_total: Seconds
    dozing: bool = False
    merged: int = 0  # changes that a full backlog folded into a later one
    conducting_backwards: Squares | None = None  # a reversed scan, while diodes are watched


class Failure(Message, frozen=True):
    cause: str


Request: TypeAlias = ScanSlowly | Beep | WatchDiodes
Report: TypeAlias = ContactsChanged | StillScanning | Heartbeat | Failure

Incoming = TypeVar("Incoming")


class Channel(Generic[Incoming]):
    """One end of the socket. It never blocks: what the socket will not take yet stays here."""

    def __init__(self, connection: socket.socket, incoming: Any) -> None:
        connection.setblocking(False)
        self.connection = connection
        self.backlog = bytearray()
        self._decoder = msgspec.json.Decoder(incoming)
        self._partial = b""

    def send(self, message: Message) -> None:
        self.backlog += msgspec.json.encode(message) + b"\n"
        self.flush()

    def flush(self) -> None:
        try:
            if self.backlog:
                del self.backlog[: self.connection.send(self.backlog)]
        except BlockingIOError:
            pass
        except OSError:  # closed at one end or the other, which `receive` reports
            self.backlog.clear()

    def receive(self) -> list[Incoming]:
        """The next whole messages, if any. Raises EOFError after the other end's last."""
        try:
            data = self.connection.recv(1 << 16)
        except BlockingIOError:
            return []
        except OSError:
            raise EOFError from None
        if not data:
            raise EOFError
        lines, _, self._partial = (self._partial + data).rpartition(b"\n")
        return self._decoder.decode_lines(lines)

    def close(self) -> None:
        self.connection.close()
