"""Where the magnets are over time, and what the switches make of that."""

from collections.abc import Iterator
from itertools import groupby, pairwise
from operator import itemgetter
from random import Random

from chess import Square

from boardctl.model.events import Scan, Seconds, Squares

_LONGEST_BOUNCE_MS = 10


class Table:
    """Magnets arriving over wired squares and leaving them, noted in any order."""

    def __init__(self, start: Seconds, closed: Squares) -> None:
        self._start = start
        self._closed = closed
        self._moves: list[tuple[int, Square, int]] = []
        self.last_change = start

    def arrive(self, time: Seconds, square: Square) -> None:
        self._note(time, square, 1)

    def leave(self, time: Seconds, square: Square) -> None:
        self._note(time, square, -1)

    def pass_over(self, time: Seconds, square: Square, stay: Seconds) -> None:
        self.arrive(time, square)
        self.leave(time + stay, square)

    def closed(self) -> Squares:
        """The switches once everything noted has happened."""
        closed = self._closed
        for _, square in self._changes():
            closed ^= 1 << square
        return closed

    def scans(
        self,
        random: Random,
        bounce: float = 0.0,
        dead: Squares = 0,
        stuck: Squares = 0,
        glitches: tuple[tuple[Seconds, Square], ...] = (),
    ) -> list[Scan]:
        """The first state and each change. A glitch inverts a switch until its next glitch."""
        changes = [*self._changes(), *((round(time * 1000), square) for time, square in glitches)]
        if bounce:
            changes += _bounces(changes, random, bounce)
        closed = self._closed
        scans = [Scan(round(self._start, 3), closed & ~dead | stuck)]
        for millisecond, together in groupby(sorted(changes), itemgetter(0)):
            for _, square in together:
                closed ^= 1 << square
            if (seen := closed & ~dead | stuck) != scans[-1].closed:
                scans.append(Scan(millisecond / 1000, seen))
        return scans

    def _note(self, time: Seconds, square: Square, magnets: int) -> None:
        self._moves.append((round(time * 1000), square, magnets))
        self.last_change = max(self.last_change, time)

    def _changes(self) -> Iterator[tuple[int, Square]]:
        """A switch is closed while any magnet is over it, so a quick exchange may not show."""
        magnets = [self._closed >> square & 1 for square in range(64)]
        for millisecond, square, arrived in sorted(self._moves):
            was_closed = magnets[square] > 0
            magnets[square] += arrived
            if (magnets[square] > 0) != was_closed:
                yield millisecond, square


def _bounces(
    changes: list[tuple[int, Square]], random: Random, chance: float
) -> list[tuple[int, Square]]:
    extra = []
    by_square = sorted((square, millisecond) for millisecond, square in changes)
    for (square, at), (next_square, next_at) in pairwise([*by_square, (-1, 0)]):
        has_room = next_square != square or next_at - at > _LONGEST_BOUNCE_MS
        if has_room and random.random() < chance:
            back, forth = sorted(random.sample(range(1, _LONGEST_BOUNCE_MS + 1), 2))
            extra += [(at + back, square), (at + forth, square)]
    return extra
