"""The running daemon in play: delays, scan gaps, processor time, memory and writes."""

import itertools
import random
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

import chess

from benchmarks.archive_fixture import random_moves
from benchmarks.harness import Pins, Running, daemon, quantile, scratch, show
from benchmarks.probe import Probe
from boardctl.cli.client import ask
from boardctl.daemon.requests import GetStatus

NO_SETTLING = "[wiring]\nsettle_microseconds = 0\n"
VIEWERS = 50


def play(pins: Pins, plies: int, think: float, seed: int) -> tuple[list[float], list[float]]:
    """Returns when each move landed, and when each press was made."""
    whim, board, landed, pressed = random.Random(seed), chess.Board(), [], []
    for move in random_moves(whim, plies):
        before = board.occupied
        board.push(move)
        lifted = before & ~(1 << move.from_square)
        pins.send(f"board {lifted:016x}", then=0.15)
        if before >> move.to_square & 1:
            pins.send(f"board {lifted & ~(1 << move.to_square):016x}", then=0.15)
        landed.append(pins.send(f"board {board.occupied:016x}", then=0.2))
        end = "ab"[board.turn]
        pressed.append(pins.send(f"press {end}", then=0.06))
        pins.send(f"release {end}", then=think + whim.uniform(0, 0.02))
    return landed, pressed


def delays(starts: list[float], frames: list[list[float]], part: int) -> list[float]:
    """Milliseconds to the first frame in which that part of the picture had changed."""
    changes = [now[0] for was, now in itertools.pairwise(frames) if was[part] != now[part]]
    return [
        1000 * (next((t for t in changes if t > start), start + 99) - start) for start in starts
    ]


def show_gaps(counts: list[list[int]]) -> None:
    gaps = [gap + 1 for gap, count in counts for _ in range(count)]
    show("gap between scans, p99 / longest", f"under {quantile(gaps, 0.99)} / {max(gaps)} ms")


@contextmanager
def viewers(running: Running) -> Iterator[None]:
    """One of them never reads."""

    def read(connection: socket.socket) -> None:
        with suppress(OSError):
            while connection.recv(1 << 16):
                pass

    with ExitStack() as stack:
        for number in range(VIEWERS):
            connection = stack.enter_context(socket.create_connection(("127.0.0.1", running.port)))
            host = f"127.0.0.1:{running.port}"
            connection.sendall(f"GET /api/events HTTP/1.1\r\nHost: {host}\r\n\r\n".encode())
            assert b" 200 " in connection.recv(99)
            if number:
                threading.Thread(target=read, args=(connection,), daemon=True).start()
        yield


def responsiveness(watched: bool) -> None:
    print(f"A 5+3 game with {VIEWERS if watched else 'no'} viewers")
    with scratch() as data, daemon(data) as running, running.pins() as pins, ExitStack() as stack:
        running.order("clock", time_control="5+3")
        if watched:
            stack.enter_context(viewers(running))
        time.sleep(1.5)
        ask(data, Probe())
        landed, pressed = play(pins, 100, think=0.1, seed=1)
        for turn in range(300):
            pressed.append(pins.send(f"press {'ab'[turn % 2]}", then=0.045))
            pins.send(f"release {'ab'[turn % 2]}", then=random.uniform(0.01, 0.02))
        probe = ask(data, Probe())
        # The first move and press have no earlier frame of a game to differ from.
        moves, presses = (
            delays(landed[1:], probe["frames"], 2),
            delays(pressed[1:], probe["frames"], 1),
        )
        show(
            "landing to finished frame, median / p95",
            f"{quantile(moves, 0.5):.0f} / {quantile(moves, 0.95):.0f} ms",
        )
        show(
            "press to finished frame, median / p99",
            f"{quantile(presses, 0.5):.1f} / {quantile(presses, 0.99):.1f} ms",
        )
        show_gaps(probe["gaps"])
        show(
            "memory of both processes, PSS / RSS",
            f"{running.megabytes('Pss'):.0f} / {running.megabytes('Rss'):.0f} MB",
        )


def processor_and_writes() -> None:
    print("Processor time and writes, with the rows' settling time set to 0")
    with scratch() as data, daemon(data, NO_SETTLING) as running, running.pins() as pins:
        time.sleep(1.5)
        written = running.bytes_written()
        play(pins, 80, think=0.3, seed=2)
        running.order("result", result="1-0")
        show(
            "written for a 40-move game with no clock",
            f"{(running.bytes_written() - written) / 1e6:.2f} MB",
        )
    with scratch() as data, daemon(data, NO_SETTLING) as running, running.pins() as pins:
        running.order("clock", time_control="5+3")
        time.sleep(1.5)
        start, cpu = time.monotonic(), running.cpu_seconds()
        play(pins, 30, think=0.6, seed=3)
        show(
            "in play, at a ply a second",
            f"{(running.cpu_seconds() - cpu) / (time.monotonic() - start):.1%} of a core",
        )
        written = running.bytes_written()
        time.sleep(15)
        show(
            "written for each minute that a clock runs",
            f"{4 * (running.bytes_written() - written) / 1e6:.2f} MB",
        )


def asleep() -> None:
    print("Asleep, with the usual settling time")
    with scratch() as data, daemon(data, BLANK_AFTER="2") as running, running.pins() as pins:
        time.sleep(6)
        cpu, written = running.cpu_seconds(), running.bytes_written()
        time.sleep(10)
        show("processor time", f"{(running.cpu_seconds() - cpu) / 10:.2%} of a core")
        show("written", f"{running.bytes_written() - written} bytes")
        play(pins, 1, think=0.3, seed=4)
        show("plies recorded of the one that woke it", str(ask(data, GetStatus()).game.plies))


def main() -> None:
    responsiveness(watched=False)
    responsiveness(watched=True)
    processor_and_writes()
    asleep()


if __name__ == "__main__":
    main()
