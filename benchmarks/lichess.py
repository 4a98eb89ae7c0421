"""A game against the stand-in for Lichess: how soon a move leaves, and how soon a reply shows."""

import random
import time

import chess

from benchmarks.archive_fixture import random_moves
from benchmarks.harness import Pins, daemon, quantile, scratch, show
from benchmarks.probe import Probe
from boardctl.cli.client import ask
from boardctl.daemon.lichess_requests import SignInWithToken
from boardctl.daemon.requests import GetStatus
from tests.lichess.stand_in.games import Terms
from tests.lichess.stand_in.server import StandIn
from tests.support import eventually

PLIES = 100


def make(pins: Pins, board: chess.Board, move: chess.Move) -> None:
    lifted = board.occupied & ~(1 << move.from_square)
    board.push(move)
    pins.send(f"board {lifted:016x}", then=0.15)
    if lifted & ~(board.occupied ^ 1 << move.to_square):
        pins.send(f"board {lifted & board.occupied & ~(1 << move.to_square):016x}", then=0.15)
    pins.send(f"board {board.occupied:016x}", then=0.3)


def percentiles(seconds: list[float]) -> str:
    return " / ".join(f"{1000 * quantile(seconds, share):.1f}" for share in (0.5, 0.95, 1)) + " ms"


def main() -> None:
    print(f"{PLIES} plies against the stand-in for Lichess, on loopback")
    with (
        StandIn() as site,
        scratch() as data,
        daemon(data, f'lichess.server = "{site.url}"') as running,
        running.pins() as pins,
    ):
        time.sleep(2)
        without = running.megabytes("Pss")
        ask(data, SignInWithToken("Alice", site.token("Alice_L")))
        # With no clock, the only frame that follows a reply is the one that shows it.
        game = site.start("Alice_L", "Rival", Terms(None))
        eventually(lambda: ask(data, GetStatus()).lobby.games)
        running.order("pick-up", id=game.id)
        eventually(lambda: ask(data, GetStatus()).online)
        whim, board, leaving, replies = random.Random(1), chess.Board(), [], []
        for move in random_moves(whim, PLIES):
            time.sleep(0.1 + whim.uniform(0, 0.02))
            if board.turn == chess.BLACK:
                replies.append(time.monotonic())
                game.play(board.san(move))
                time.sleep(0.2)
                make(pins, board, move)
                continue
            make(pins, board, move)
            pressed = pins.send("press a", then=0.06)
            pins.send("release a", then=0.1)
            if ask(data, GetStatus()).answers:  # a promotion, which is not timed
                running.order("send-move", ply=board.ply(), move=move.uci())
                eventually(lambda: game.board.ply() == board.ply())
            else:
                leaving.append(next(r.at for r in site.received[::-1] if "/move/" in r.request))
                leaving[-1] -= pressed
        assert game.posted == game.moves[::2] and min(leaving) > 0
        frames = [frame[0] for frame in ask(data, Probe())["frames"]]
        showing = [next(at for at in frames if at > reply) - reply for reply in replies]
        show("press to the move's arrival, median / p95 / longest", percentiles(leaving))
        show("reply to finished frame, median / p95 / longest", percentiles(showing))
        show(
            "memory that signing in and playing add, PSS",
            f"{running.megabytes('Pss') - without:.0f} MB",
        )


if __name__ == "__main__":
    main()
