"""Finds the moments at which the pieces may have stood in a game's last position.

A position can come up twice, and a switch can miss its piece. So all the game's positions are laid
along the trace in order, in the way that leaves the fewest squares wrong.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import inf
from typing import NamedTuple

from boardctl.model.events import Scan, Seconds, Squares, turned
from boardctl.model.game import GameRecord
from boardctl.model.moves import moves_of
from boardctl.repair.sittings import Sitting

SHORTEST_REST: Seconds = 0.1
MOST_WRONG_SQUARES = 4
MOST_PLIES = 300  # the latest ones; those before would not change the answer
_UNSEEN_PIECE = 1.0
_EXTRA_PIECE = 1.5
_NO_REST_OF_ITS_OWN = 1.0
_PASSING = 0.25  # for a rest so short that the piece may still have been on its way
_PASSING_UNDER: Seconds = 0.6
_WITHIN = 2.0  # of the best


class Moment(NamedTuple):
    sitting: int
    place: int  # in its inputs
    closed: Squares  # from White's side
    lasted: Seconds


def moments_of(game: GameRecord, sittings: Sequence[Sitting]) -> list[Moment]:
    """The likeliest first."""
    rests = list(_rests(sittings))
    board = game.setup.board()
    positions = []
    for move in moves_of(game):
        board.push(move)
        positions.append(board.occupied)
    costs = [0.0] * len(rests)
    for occupied in positions[-MOST_PLIES:]:
        costs = _with_position(costs, rests, occupied)
    ranked = sorted(zip(costs, rests, strict=True))
    return [
        rest
        for cost, rest in ranked
        if cost <= ranked[0][0] + _WITHIN
        and (rest.closed ^ board.occupied).bit_count() <= MOST_WRONG_SQUARES
    ]


def _with_position(costs: list[float], rests: list[Moment], occupied: Squares) -> list[float]:
    """For each rest, the least cost of the positions so far if this one stood then."""
    earlier, after = inf, []
    for cost, rest in zip(costs, rests, strict=True):
        misfit = _UNSEEN_PIECE * (occupied & ~rest.closed).bit_count()
        misfit += _EXTRA_PIECE * (rest.closed & ~occupied).bit_count()
        misfit += _PASSING * (rest.lasted < _PASSING_UNDER)
        after.append(misfit + min(earlier, cost + _NO_REST_OF_ITS_OWN))
        earlier = min(earlier, cost)
    return after


def _rests(sittings: Sequence[Sitting]) -> Iterator[Moment]:
    for number, sitting in enumerate(sittings):
        scans = [(n, item) for n, item in enumerate(sitting.inputs) if isinstance(item, Scan)]
        for (place, scan), (_, following) in pairwise([*scans, (0, Scan(inf, 0))]):
            if (lasted := following.time - scan.time) >= SHORTEST_REST:
                closed = scan.closed if sitting.white_end == "a" else turned(scan.closed)
                yield Moment(number, place, closed, lasted)
