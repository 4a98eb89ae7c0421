"""How often careless hands send a wrong move to Lichess, and how often the board has to ask."""

import argparse
import random
from collections import Counter
from itertools import islice, product

from benchmarks.reading import games_in, generated_game
from boardctl.model.setup import Setup
from boardctl.simulator.hands import BLITZ, CLUB
from tests.core.on_lichess import OnLichess, play_carelessly

COLUMNS = ("moves", "wrong", "asked", "tapped")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pgn", help="play the games in this file instead of generated ones")
    parser.add_argument("--games", type=int, default=20, help="for each kind of hands")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    whim = random.Random(options.seed)
    if options.pgn:
        games = list(islice(games_in(options.pgn), 2 * options.games))
    else:
        games = [generated_game(Setup(), whim) for _ in range(2 * options.games)]
    print(f"{'Sent on':<9}{'Hands':<7}", *(f"{name:>7}" for name in COLUMNS))
    for sent_on, hands in product(("press", "move"), ("club", "blitz")):
        counts: Counter[str] = Counter()
        for setup, moves in games[hands == "blitz" :: 2]:
            table = OnLichess(whim.random() < 0.5, setup, send_on_move=sent_on == "move")
            habits = CLUB if hands == "club" else BLITZ
            counts += play_carelessly(table, moves, habits, whim.getrandbits(32))
        print(f"{sent_on:<9}{hands:<7}", *(f"{counts[name]:>7}" for name in COLUMNS), flush=True)


if __name__ == "__main__":
    main()
