"""Winning chances from an engine's score, on Lichess's curve."""

import math

MATE = 100_000  # in centipawns, less the moves that it takes
BLUNDER = 15  # points of winning chance


def winning_chance(centipawns: int) -> float:
    """From 0 to 100."""
    return 100 / (1 + math.exp(-0.00368208 * max(-1000, min(centipawns, 1000))))


def chance_lost(before: int, after: int) -> float:
    """Both scores are for the side that moved."""
    return max(0.0, winning_chance(before) - winning_chance(after))
