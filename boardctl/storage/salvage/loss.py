"""What a salvage could not bring back, and the words for it."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from boardctl.model.match import Match, Tally


@dataclass(frozen=True, slots=True)
class Loss:
    games: Sequence[int] = ()
    traces: Sequence[int] = ()  # that are still kept, of those games
    copied_games: Sequence[int] = ()
    copied_matches: Sequence[int] = ()
    nameless_matches: Sequence[int] = ()
    rescored: Sequence[tuple[Match, Tally]] = ()  # each with the tally that it had
    unknown_after: int | None = None  # a game, if nothing says whether it was the last
    state: bool = False
    clock: bool = False

    def __str__(self) -> str:
        return " ".join(self._sentences())

    def _sentences(self) -> Iterator[str]:
        if self.games:
            yield f"Lost: {numbered('game', 'games', self.games)}."
        if self.unknown_after is not None:
            after = f" after game {self.unknown_after}" if self.unknown_after else ""
            yield f"Any games that were played{after} are lost."
        elif not self.games:
            yield "No game was lost."
        if self.traces:
            traces = numbered("trace", "traces", self.traces)
            yield f"`boardctl replay` may still find the moves in {traces}."
        copied = [
            numbered(one, several, ids)
            for one, several, ids in (
                ("game", "games", self.copied_games),
                ("match", "matches", self.copied_matches),
            )
            if ids
        ]
        if copied:
            yield f"Taken from a copy, without any later correction: {' and '.join(copied)}."
        if self.nameless_matches:
            yield f"The names in {numbered('match', 'matches', self.nameless_matches)} are lost."
        for match, before in self.rescored:
            yield f"Match {match.id} now has {_counted(match.tally)}; it had {_counted(before)}."
        if self.state:
            yield "The players' choices, such as the time control, may need making again."
        if self.clock:
            yield "The game in play has lost its clock."


def _counted(tally: Tally) -> str:
    undecided = f", {tally.undecided} undecided" if tally.undecided else ""
    return f"{tally.wins[0]}-{tally.wins[1]} in wins, {tally.drawn} drawn{undecided}"


def numbered(one: str, several: str, ids: Sequence[int]) -> str:
    """Such as "games 3, 7-9"."""
    runs = []
    for _, run in itertools.groupby(enumerate(sorted(ids)), lambda pair: pair[1] - pair[0]):
        first, *others = (id for _, id in run)
        runs.append(f"{first}-{others[-1]}" if others else str(first))
    return f"{one if len(ids) == 1 else several} {', '.join(runs)}"
