"""The roster and the ladder through the menu, the page and the command line."""

import os
import resource
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from urllib.request import urlopen

from benchmarks.archive_fixture import build_club
from benchmarks.harness import Running, daemon, scratch, show
from benchmarks.probe import Probe
from benchmarks.years import command, without_start_up
from boardctl import paths
from boardctl.cli.client import ask
from boardctl.daemon.requests import GetStatus
from boardctl.storage.archive import Archive

SIZES = ((200, 8), (100_000, 1000))
PAGES = {
    "the ladder": "ladder",
    "an evening's cross-table": "ladder/cross",
    "a year's cross-table": "ladder/cross?since=2019-01-01&until=2019-12-31",
    "a player's plot": "ladder/history?name=Member+1",
    "the roster": "roster",
}


def own_cpu() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def daemons_cpu(running: Running) -> float:
    """With the processes that have rated for it."""
    ticks = Path(f"/proc/{running.pids[0]}/stat").read_text().split()[15:17]
    return running.cpu_seconds() + sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")


def measure(
    what: str, cpu: Callable[[], float], action: Callable[[], object], times: int = 1
) -> None:
    waits, costs = [], []
    for _ in range(times):
        used, start = cpu(), time.monotonic()
        action()
        waits.append(time.monotonic() - start)
        costs.append(cpu() - used)
    show(what, f"{1000 * median(waits):.0f} ms, {1000 * median(costs):.0f} ms of CPU")


def fetch(running: Running, path: str = "ladder") -> None:
    urlopen(f"http://127.0.0.1:{running.port}/api/{path}").read()


def on_the_display(running: Running) -> float:
    """From the release of the button to the last frame that it causes."""
    with running.pins() as pins:

        def tap(end: str, then: float) -> float:
            pins.send(f"press {end}", 0.05)
            return pins.send(f"release {end}", then)

        for line, then in (("press a", 0.05), ("press b", 1.2), ("release a", 0), ("release b", 1)):
            pins.send(line, then)
        while ask(running.data, GetStatus()).menu != "Ladder":
            tap("a", 0.1)
        chosen = tap("b", 1.0)
        return float(ask(running.data, Probe())["frames"][-1][0]) - chosen


def changes(running: Running, games: int) -> None:
    def timed(what: str, do: str, **fields: object) -> None:
        cpu = partial(daemons_cpu, running)
        measure(what, cpu, partial(running.order, do, **fields))
        measure("  and then the ladder", cpu, partial(fetch, running))

    running.order("result", result="1/2-1/2")
    fetch(running)
    timed("correct the latest game", "result", result="1-0")
    timed("winner stays on", "winner-stays", challenger="Ben")
    timed("discard a game of a week before", "discard", game=max(2, games - 280))
    timed("hide a player", "hide-player", name="Member 2")
    timed("rename a player", "rename-player", name="Member 1", to="Alice")
    with Archive(paths.database(running.data)) as archive:
        names = (player.name for player in archive.players() if player.name != "Alice")
        stranger = next(n for n in names if not archive.head_to_head((n, "Alice")).games)
    running.order("new-match", players=("Ben", "Member 3"))
    timed("merge two players of long standing", "merge-players", name="Alice", into=stranger)
    timed("undo that", "unmerge-player", name="Alice")


def club_of(games: int, players: int) -> None:
    print(f"With {games:,} games among {players:,} players")
    with scratch() as data:
        build_club(data, games, players)
        measure(
            "boardctl ladder, the first time", own_cpu, partial(command, "ladder", "--data", data)
        )
        for line in ("ladder", "ladder --json", "ladder --csv", "ladder --cross", "roster list"):
            words = [*line.split(), "--data", str(data)]
            measure(f"boardctl {line}", own_cpu, partial(without_start_up, *words), 7)
            measure("  with Python's start", own_cpu, partial(command, *words), 3)
        with daemon(data, "[review]\nbackground = false") as running:
            for what, path in PAGES.items():
                measure(f"page: {what}", running.cpu_seconds, partial(fetch, running, path), 15)
            show("menu: the ladder", f"{1000 * on_the_display(running):.0f} ms")
            changes(running, games)


if __name__ == "__main__":
    for size in SIZES:
        club_of(*size)
