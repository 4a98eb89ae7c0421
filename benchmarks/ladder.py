"""The roster and the ladder through the menu, the page and the command line."""

import time
from collections.abc import Callable
from functools import partial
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


def seconds(action: Callable[[], object]) -> float:
    start = time.monotonic()
    action()
    return time.monotonic() - start


def show_times(what: str, *times: float) -> None:
    show(what, ", ".join(f"{1000 * each:.0f} ms" for each in times))


def fetch(running: Running, path: str = "ladder") -> float:
    return seconds(lambda: urlopen(f"http://127.0.0.1:{running.port}/api/{path}").read())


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
        show_times(
            f"{what}; then the ladder",
            seconds(partial(running.order, do, **fields)),
            fetch(running),
        )

    timed("discard the latest game", "discard", game=games)
    timed("discard one of a week before", "discard", game=max(2, games - 280))
    timed("discard the first", "discard", game=1)
    timed("hide a player", "hide-player", name="Member 2")
    timed("rename a player", "rename-player", name="Member 1", to="Alice")
    with Archive(paths.database(running.data)) as archive:
        names = (player.name for player in archive.players() if player.name != "Alice")
        stranger = next((n for n in names if not archive.head_to_head((n, "Alice")).games), "Ben")
    running.order("new-match", players=("Ben", "Member 3"))
    timed("merge two players", "merge-players", name="Alice", into=stranger)
    timed("undo that", "unmerge-player", name="Alice")


def club_of(games: int, players: int) -> None:
    print(f"With {games:,} games among {players:,} players")
    with scratch() as data:
        build_club(data, games, players)
        first, megabytes = command("ladder", "--data", data)
        show("boardctl ladder, the first time", f"{first:.2f} s, {megabytes:.0f} MB")
        for line in ("ladder", "ladder --json", "ladder --csv", "ladder --cross", "roster list"):
            words = [*line.split(), "--data", str(data)]
            inside = median(without_start_up(*words) for _ in range(7))
            whole = median(command(*words)[0] for _ in range(3))
            show_times(f"boardctl {line}; with Python's start", inside, whole)
        with daemon(data, "[review]\nbackground = false") as running:
            for what, path in PAGES.items():
                show_times(f"page: {what}", median(fetch(running, path) for _ in range(15)))
            show_times("menu: the ladder", on_the_display(running))
            changes(running, games)


if __name__ == "__main__":
    for size in SIZES:
        club_of(*size)
