"""Playing the computer: how soon it replies, and what its engine costs the scan and the screen."""

import time
from dataclasses import replace
from pathlib import Path

import chess
import chess.engine

from benchmarks.harness import Pins, Running, daemon, quantile, scratch, show
from benchmarks.play import delays, show_gaps
from benchmarks.probe import Probe
from boardctl.cli.client import ask
from boardctl.daemon.requests import GetStatus
from boardctl.services.engine.programs import path_of

MOVES = 18  # of the player's, at each level
HAND = 0.1  # seconds between one switch and the next


def make(pins: Pins, board: chess.Board, move: chess.Move) -> float:
    """Returns when it landed."""
    lifted = board.occupied & ~(1 << move.from_square)
    board.push(move)
    pins.send(f"board {lifted:016x}", then=HAND)
    if lifted >> move.to_square & 1:
        pins.send(f"board {lifted & ~(1 << move.to_square):016x}", then=HAND)
    return pins.send(f"board {board.occupied:016x}", then=HAND)


def reply_shown(running: Running) -> chess.Move | None:
    """None if the game is over. Each question is given its last answer, such as "Play on"."""
    deadline = time.monotonic() + 30
    while (status := ask(running.data, GetStatus())).computer and not status.carry_out:
        assert time.monotonic() < deadline, status.headline
        if status.answers:
            running.order(**status.answers[-1].command)
        time.sleep(0.05)
    return chess.Move.from_uci(status.carry_out) if status.carry_out else None


def play(running: Running, player: chess.engine.SimpleEngine) -> list[float]:
    """The player taps as soon as they have moved, so there is no time to think ahead in."""
    landed: list[float] = []
    board = chess.Board()
    with running.pins() as pins:
        while len(landed) < MOVES and not board.is_game_over():
            usual = [move for move in board.legal_moves if not move.promotion]
            move = player.play(board, chess.engine.Limit(depth=5), root_moves=usual or None).move
            assert move
            landed.append(make(pins, board, move))
            pins.send("press a", then=0.04)
            pins.send("release a")
            if reply := reply_shown(running):
                make(pins, board, reply)
                time.sleep(0.15)
    return landed


def measure(player: chess.engine.SimpleEngine, level: int, *, alert: bool = False) -> list[float]:
    with scratch() as data, daemon(data) as running:
        running.order("clock", time_control="15+10")
        running.order("options", warn_of_blunders=alert)
        running.order("opponent", kind="computer", level=level)
        time.sleep(1.5)
        landed = play(running, player)
        probe = ask(data, Probe())
        waits = [1000 * wait for wait in probe["replies"]]
        figures = f"{quantile(waits, 0.5):.0f} / {max(waits):.0f} ms"
        show(f"level {level}{', blunder alert on' * alert}, {len(waits)} replies", figures)
        if level == 12:
            print("With level 12 thinking")
            moves = delays(landed[1:], probe["frames"], 2)
            figures = f"{quantile(moves, 0.5):.0f} / {quantile(moves, 0.95):.0f} ms"
            show("landing to finished frame, median / p95", figures)
            show_gaps(probe["gaps"])
            show_memory(running)
        return waits


def show_memory(running: Running) -> None:
    pid = running.pids[0]
    children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    everything = replace(running, pids=(pid, *map(int, children)))
    show(
        f"memory of all {len(everything.pids)} processes, PSS / RSS",
        f"{everything.megabytes('Pss'):.0f} / {everything.megabytes('Rss'):.0f} MB",
    )


def main() -> None:
    print("From a certain move to the reply: median / longest")
    with chess.engine.SimpleEngine.popen_uci(path_of("fairy-stockfish")) as player:
        player.configure({"Skill Level": 7})
        waits = [wait for level in (3, 6, 8, 9, 10) for wait in measure(player, level)]
        show(f"all {len(waits)} of those, p95", f"{quantile(waits, 0.95):.0f} ms")
        measure(player, 6, alert=True)
        measure(player, 11)
        measure(player, 12)


if __name__ == "__main__":
    main()
