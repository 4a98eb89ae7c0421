"""After years of use: starting, the command line on large archives, and memory over many games."""

import asyncio
import random
import resource
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from statistics import median

from click.testing import CliRunner

from benchmarks.archive_fixture import build_archive, random_moves
from benchmarks.harness import daemon, scratch, show
from boardctl import paths
from boardctl.cli import main as boardctl
from boardctl.core import commands as do
from boardctl.core.inputs import TimedCommand
from boardctl.daemon.startup import running_board
from boardctl.formats.pgn_reader import PgnGame
from boardctl.formats.trace import TRACE_HEADING, trace_line
from boardctl.model.setup import Setup
from boardctl.settings import Settings
from boardctl.simulator.evening import evening
from boardctl.simulator.hands import TIDY
from boardctl.simulator.pins import SimulatedPins
from boardctl.storage.check import check
from boardctl.storage.copies import refresh
from boardctl.storage.salvage.rebuild import replace_damaged

LISTS = (
    "games",
    "games --player zoe",
    "games --player nobody",
    "games --since 2021-01-01 --until 2021-01-31",
    "score",
    "score --matches",
)
# Peak memory as the kernel has it after exec; getrusage would report this process's instead.
_WITH_PEAK = """
import atexit, sys
status = lambda: open("/proc/self/status").read()
atexit.register(lambda: sys.stderr.write(status().split("VmHWM:")[1].split()[0]))
from boardctl.cli import main
main()
"""


def command(*arguments: str | Path) -> tuple[float, float]:
    """Its seconds and its peak megabytes, as a process of its own."""
    start = time.monotonic()
    line = [sys.executable, "-c", _WITH_PEAK, *arguments]
    run = subprocess.run(line, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True)
    return time.monotonic() - start, int(run.stderr.split()[-1]) / 1024


def without_start_up(*arguments: str) -> float:
    start = time.monotonic()
    assert CliRunner().invoke(boardctl, arguments).exit_code == 0
    return time.monotonic() - start


def archive_of(games: int) -> None:
    print(f"With {games:,} stored games")
    with scratch() as data:
        build_archive(data, games)
        starts = []
        for _ in range(5):
            with daemon(data, probed=False) as running:
                starts.append(running.started_in)
                status = median(command("status", "--data", data)[0] for _ in range(3))
        show("start to first scan", f"{1000 * median(starts):.0f} ms")
        show("boardctl status", f"{1000 * status:.0f} ms")
        for line in LISTS:
            arguments = (*line.split(), "--data", str(data))
            work = median(without_start_up(*arguments) for _ in range(5))
            whole = median(command(*arguments)[0] for _ in range(3))
            show(line, f"{1000 * work:.0f} ms ({1000 * whole:.0f} with Python's start)")
        for line in ("export", "score --csv"):
            show(line, "{:.1f} s, {:.0f} MB".format(*command(*line.split(), "--data", data)))
        upkeep(data)


def upkeep(data: Path) -> None:
    """In processor time, since the board does this while nobody waits for it."""
    path = paths.database(data)
    work = {
        "checking the database": lambda: check(path),
        "checking it and making a first copy": lambda: refresh(data, check(path), lambda: False),
        "salvaging it": lambda: replace_damaged(path),
    }
    for name, job in work.items():
        start = time.process_time()
        job()
        show(name, f"{time.process_time() - start:.2f} s")


def games(count: int) -> Iterator[PgnGame]:
    whim = random.Random(count)
    for _ in range(count):
        yield PgnGame(Setup(), tuple(random_moves(whim, 40)), "1-0")


def long_traces() -> None:
    print("Replaying one trace")
    with scratch() as folder:
        for count in (10, 300):
            with (folder / "long.trace").open("w") as trace:
                trace.write(TRACE_HEADING)
                trace.writelines(map(trace_line, evening(games(count), TIDY, seed=1)))
            show(
                f"{count} games",
                "{:.1f} s, {:.0f} MB".format(*command("replay", folder / "long.trace")),
            )


async def a_thousand_games(data: Path) -> None:
    """The daemon's own core, writer and screen, fed faster than life."""
    marks = [100, 500, 1000]
    async with running_board(Settings(), data, SimulatedPins()) as board:
        runner, start = board.runner, time.monotonic() + 1
        runner.carry_out(do.SetClock("90+30"))
        played = games(marks[-1] + 1)  # each is filed when the pieces are set up for the next
        for step in evening(played, replace(TIDY, presses_clock=True), seed=2):
            if not isinstance(step, TimedCommand):
                runner.take_pin_events([replace(step, time=start + step.time)])
                await asyncio.sleep(0)
            if marks and runner.snapshot.match.tally.games >= marks[0]:
                pages = int(Path("/proc/self/statm").read_text().split()[1])
                show(
                    f"resident after {marks.pop(0)} games",
                    f"{pages * resource.getpagesize() / 2**20:.1f} MB",
                )


def main() -> None:
    if sys.argv[1:] == ["soak"]:  # in a fresh process, whose memory nothing else has used
        with scratch() as data:
            asyncio.run(a_thousand_games(data))
        return
    for count in (10, 10_000, 100_000):
        archive_of(count)
    long_traces()
    print("Game after game", flush=True)
    subprocess.run([sys.executable, "-m", "benchmarks.years", "soak"], check=True)


if __name__ == "__main__":
    main()
