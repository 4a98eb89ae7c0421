"""Holds the tracker to its accuracy targets, on a folder of recorded traces and real games."""

import io
import json
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import chess.pgn

TARGETS = {
    "tidy.tar.xz": 1.0,
    "club.tar.xz": 0.995,
    "blitz.tar.xz": 0.97,
    "faulty.tar.xz": 0.92,
    "packup.tar.xz": 0.98,
    "variants.tar.xz": 0.97,
    "underpromotion.tar.xz": 0.975,
    "cases": 1.0,
    "evenings": 1.0,
}
WORKED_MATCH = ["Alice", None, "Ben", None, "Ben"]
THROUGH_THE_PINS = 100


def output(*command: str | Path, stdin: str | None = None) -> str:
    return subprocess.run(
        command, input=stdin, stdout=subprocess.PIPE, text=True, check=True
    ).stdout


def meets_target(folder: Path, name: str) -> bool:
    report = output(sys.executable, folder / "score.py", folder / "traces" / name)
    print(report, end="", flush=True)
    exact, games = map(int, re.findall(r"(\d+)/(\d+) games exact", report)[0])
    return exact / games >= TARGETS[name]


def replayed(trace: str) -> list[dict[str, object]]:
    lines = output("boardctl", "replay", "--json", "-", stdin=trace).splitlines()
    return [json.loads(line) for line in lines]


def worked_match_is_right(folder: Path) -> bool:
    games = replayed((folder / "traces/worked-match.trace").read_text())
    print("worked match:", *(game["result"] for game in games))
    decided = all(game["result"] != "*" for game in games)
    return decided and [game["winner"] for game in games] == WORKED_MATCH


def real_games_come_through_the_pins(folder: Path) -> bool:
    source = folder / "games/standard.pgn"
    found = replayed(output("boardctl", "simulate", source, "--limit", str(THROUGH_THE_PINS)))
    text, exact = io.StringIO(source.read_text(encoding="utf-8")), 0
    for game in found:
        played = chess.pgn.read_game(text)
        assert played
        moves = [move.uci() for move in played.mainline_moves()]
        exact += (game["moves"], game["result"]) == (moves, played.headers["Result"])
    print(f"through the pins: {exact}/{THROUGH_THE_PINS} games exact")
    return exact == THROUGH_THE_PINS


def main() -> None:
    folder = Path(sys.argv[1])
    with ThreadPoolExecutor(2) as pool:
        checks = {name: pool.submit(meets_target, folder, name) for name in TARGETS}
        checks["worked match"] = pool.submit(worked_match_is_right, folder)
        checks["through the pins"] = pool.submit(real_games_come_through_the_pins, folder)
    if failed := [name for name, check in checks.items() if not check.result()]:
        sys.exit(f"below target: {', '.join(failed)}")


if __name__ == "__main__":
    main()
