"""How long an import takes, in how much memory, and what a running board feels of it."""

import argparse
import os
import random
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.archive_fixture import random_moves
from benchmarks.harness import daemon, quantile, scratch, show
from boardctl.cli.client import ask
from boardctl.daemon.requests import GetStatus
from boardctl.model.setup import Setup


def write_games(path: Path, count: int) -> None:
    """Of 80 plies, each with its clock, among 1,000 players."""
    whim, lines = random.Random(1), []
    for _ in range(200):
        sans = enumerate(map(Setup().board().san_and_push, random_moves(whim, 80)))
        clocked = (f"{n // 2 + 1}. {san} {{ [%clk 0:04:{59 - n // 2}] }}" for n, san in sans)
        lines.append(" ".join(clocked))
    with path.open("w") as file:
        for round in range(count):
            white, black = whim.sample(range(1000), 2)
            file.write(f'[Round "{round}"]\n[White "Member {white}"]\n[Black "Member {black}"]\n')
            file.write(f'[Result "1-0"]\n[TimeControl "300+2"]\n\n{whim.choice(lines)} 1-0\n\n')


def start_import(file: Path, data: Path) -> subprocess.Popen[bytes]:
    command = [sys.executable, "-m", "boardctl", "import", str(file), "--data", str(data)]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL)


def measure(what: str, file: Path, data: Path) -> None:
    began = time.monotonic()
    _, status, usage = os.wait4(start_import(file, data).pid, 0)
    assert status == 0
    cpu, wall = usage.ru_utime + usage.ru_stime, time.monotonic() - began
    show(what, f"{cpu:.1f} s of CPU, {wall:.1f} s in all, {usage.ru_maxrss / 1024:.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=10_000)
    most = parser.parse_args().games
    with scratch() as folder:
        file = folder / "games.pgn"
        for count in (1, most // 10, most):
            write_games(file, count)
            measure(f"Import of {count} games", file, folder / str(count))
        measure("The same file again", file, folder / str(most))
        with daemon(folder / "running", "[review]\nbackground = false") as board:
            before, waits, process = board.cpu_seconds(), [], start_import(file, board.data)
            while process.poll() is None:
                asked = time.monotonic()
                ask(board.data, GetStatus())
                waits.append(1000 * (time.monotonic() - asked))
                time.sleep(0.05)
            assert process.returncode == 0
            show("With a daemon: its own CPU", f"{board.cpu_seconds() - before:.1f} s")
            show(
                "Its status meanwhile",
                f"p95 {quantile(waits, 0.95):.0f} ms, {max(waits):.0f} at worst",
            )


if __name__ == "__main__":
    main()
