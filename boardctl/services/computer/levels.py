"""How each level thinks. docs/computer.md has what `benchmarks.levels` measures of them."""

from typing import NamedTuple


class Fallible(NamedTuple):
    """Weighs a few moves that catch the eye, against the replies that it notices."""

    candidates: int
    depth: int  # plies that it looks beyond a candidate
    nodes: int  # at most, for each candidate
    insight: float  # the chance that the engine's own choice comes to mind too
    oversight: float  # the chance of overlooking a plain capture; other replies scale from it
    vagueness: int  # centipawns by which it misjudges a position, as a standard deviation


class Exact(NamedTuple):
    """Plays the engine's own choice."""

    nodes: int


LEVELS: dict[int, Fallible | Exact] = {
    1: Fallible(1, 1, 1000, 0.00, 1.50, 400),
    2: Fallible(2, 1, 1000, 0.04, 0.80, 200),
    3: Fallible(3, 1, 1000, 0.22, 0.36, 100),
    4: Fallible(4, 1, 1000, 0.40, 0.22, 60),
    5: Fallible(5, 2, 1000, 0.62, 0.12, 42),
    6: Fallible(5, 3, 1000, 0.77, 0.07, 30),
    7: Fallible(5, 4, 1500, 0.89, 0.035, 18),
    8: Fallible(5, 5, 2000, 0.97, 0.015, 11),
    9: Fallible(4, 7, 3000, 1.00, 0.005, 7),
    10: Exact(15_000),
    11: Exact(70_000),
    12: Exact(500_000),
}
