"""The page: how soon a move reaches its viewers, and how it answers from a large archive."""

import asyncio
import http.client
import json
import multiprocessing
import shutil
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from multiprocessing.connection import Connection
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import Page, sync_playwright

from benchmarks.archive_fixture import build_archive
from benchmarks.harness import Pins, daemon, quantile, scratch, show
from benchmarks.play import play
from boardctl import paths
from boardctl.cli.client import ask
from boardctl.core import commands as do
from boardctl.daemon.command_request import GiveCommand
from boardctl.daemon.requests import GetStatus
from boardctl.daemon.startup import running_board
from boardctl.settings import Settings, Web
from boardctl.simulator.pins import SimulatedPins
from boardctl.web.page import serving_page

VIEWERS = 50  # of which one is Chromium, and one is stalled
PLIES = 56  # over before the daemon gives up on the stalled one
_QUIET = "--disable-background-networking --disable-component-update --disable-quic --no-first-run"
_NOTE_MOVES = """
window.arrived = {};
const list = document.querySelector(".moves");
const note = () => (arrived[list.querySelectorAll("li > *").length] ??= Date.now() / 1000);
new MutationObserver(note).observe(list, { childList: true });
"""

Times = dict[int, float]
"""For each number of plies, the wall time at which it was first seen."""


def _board_process(data: Path, pipe: Connection) -> None:
    """Sends the page's address and, once terminated, when the core showed each move."""
    shown: Times = {}

    async def run() -> None:
        async with running_board(Settings(), data, SimulatedPins()) as board:

            def note() -> None:
                if (game := board.runner.snapshot.game) and not game.over:
                    shown.setdefault(len(game.plies), time.time())

            board.runner.listen(note)
            async with serving_page(board, Web(port=0)) as site:
                await site.settled.wait()
                pipe.send(site.url)
                await board.stop.wait()

    asyncio.run(run())
    pipe.send(shown)


def _get(port: int, path: str) -> http.client.HTTPResponse:
    connection = http.client.HTTPConnection("127.0.0.1", port)
    connection.request("GET", path, headers={"Connection": "close"})
    response = connection.getresponse()
    assert response.status == 200, response.read()
    return response


def _download(port: int, path: str) -> int:
    with closing(_get(port, path)) as response:
        return sum(map(len, iter(lambda: response.read(1 << 16), b"")))


def _watch(stream: http.client.HTTPResponse, arrived: Times) -> None:
    with closing(stream), suppress(OSError, ValueError, http.client.HTTPException):
        for line in stream:
            if line.startswith(b"data:") and (game := json.loads(line[5:])["game"]):
                arrived.setdefault(game["plies"], time.time())


def _keep_exporting(port: int) -> None:
    with suppress(OSError, http.client.HTTPException):
        while True:
            _download(port, "/api/games.pgn")


@contextmanager
def _stalled_viewer(port: int, data: Path) -> Iterator[None]:
    with socket.socket() as stalled:
        stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        stalled.connect(("127.0.0.1", port))
        stalled.sendall(b"GET /api/events HTTP/1.1\r\nHost: localhost\r\n\r\n")
        for turn in range(300):  # enough events to fill every buffer on the way to it
            ask(data, GiveCommand(do.SetOptions(sound=bool(turn % 2))))
        yield


@contextmanager
def _browser(url: str) -> Iterator[Page | None]:
    if not (chromium := shutil.which("chromium")):
        yield None
        return
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium, args=_QUIET.split()).new_page()
        page.goto(url)
        page.wait_for_selector("[data-piece=K]")
        page.evaluate(_NOTE_MOVES)
        yield page


def _show_delays(what: str, shown: Times, viewers: list[Times]) -> None:
    # A viewer that skipped a move has it as soon as it has a later one.
    delays = [
        1000 * (min((t for n, t in arrived.items() if n >= plies), default=float("inf")) - start)
        for arrived in viewers
        for plies, start in shown.items()
        if plies
    ]
    figures = f"{quantile(delays, 0.5):.1f} / {quantile(delays, 0.95):.1f} ms"
    show(f"{what}, median / p95", f"{figures} ({len(delays)} arrivals)")


def latency(exporting: bool) -> None:
    print(f"{VIEWERS} viewers, one stalled{', while an export runs' if exporting else ''}")
    ours, theirs = multiprocessing.Pipe()
    with scratch() as data, ExitStack() as stack:
        build_archive(data, 2000)
        process = multiprocessing.get_context("spawn").Process(
            target=_board_process, args=(data, theirs)
        )
        process.start()
        stack.callback(process.join)
        stack.callback(process.kill)
        url = ours.recv()
        port = urlsplit(url).port
        ask(data, GiveCommand(do.NewMatch()))
        ask(data, GiveCommand(do.SetClock("5+3")))
        page = stack.enter_context(_browser(url))
        stack.enter_context(_stalled_viewer(port, data))
        viewers: list[Times] = [{} for _ in range(VIEWERS - 1 - bool(page))]
        for arrived in viewers:
            stream = _get(port, "/api/events")
            threading.Thread(target=_watch, args=(stream, arrived), daemon=True).start()
        if exporting:
            threading.Thread(target=_keep_exporting, args=(port,), daemon=True).start()
        control = stack.enter_context(socket.socket(socket.AF_UNIX))
        control.connect(str(paths.control_socket(data)))
        play(Pins(control), PLIES, think=0, seed=1)
        time.sleep(0.5)
        drawn = page and {int(plies): at for plies, at in page.evaluate("arrived").items()}
        process.terminate()
        shown = ours.recv()
    _show_delays("shown to received", shown, viewers)
    if drawn:
        _show_delays("shown to the move list in Chromium", shown, [drawn])


def archive(games: int) -> None:
    print(f"Through HTTP, with {games:,} stored games")
    with scratch() as data:
        build_archive(data, games)
        with daemon(data) as running:
            match = ask(data, GetStatus()).match.id
            questions = {
                "latest games": "/api/games",
                "games of a player": "/api/games?player=zoe",
                "games of nobody": "/api/games?player=nobody",
                "games of the first week": "/api/games?until=2020-01-08",
                "games of a player in the first month": "/api/games?player=mei&until=2020-02-01",
                "table of a match with half the games": f"/api/games?match={match}&limit=12",
                "matches": "/api/matches",
                "matches of a player": "/api/matches?player=zoe",
                "one match, with the head-to-head": f"/api/matches/{match}",
                "one game, with its opening": f"/api/games/{games // 2}",
                "live PGN of 100 games": "/live.pgn",
            }
            for what, path in questions.items():
                times = [_timed(running.port, path)[0] * 1000 for _ in range(21)]
                show(
                    f"{what}, median / p95",
                    f"{quantile(times, 0.5):.0f} / {quantile(times, 0.95):.0f} ms",
                )
            before = running.megabytes("Rss")
            for kind in ("pgn", "csv"):
                seconds, size = _timed(running.port, f"/api/games.{kind}")
                show(f"everything as {kind.upper()}", f"{size / 1e6:.1f} MB in {seconds:.1f} s")
            status = Path(f"/proc/{running.pids[0]}/status").read_text()
            peak = int(status.partition("VmHWM:")[2].split()[0]) / 1024
            show(
                "RSS of both processes, before / after the exports",
                f"{before:.0f} / {running.megabytes('Rss'):.0f} MB",
            )
            show(
                "PSS of both afterwards; the daemon's peak RSS",
                f"{running.megabytes('Pss'):.0f}; {peak:.0f} MB",
            )


def _timed(port: int, path: str) -> tuple[float, int]:
    start = time.monotonic()
    size = _download(port, path)
    return time.monotonic() - start, size


def main() -> None:
    latency(exporting=False)
    latency(exporting=True)
    archive(10_000)
    archive(100_000)


if __name__ == "__main__":
    main()
