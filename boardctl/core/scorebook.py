"""The match table: the games in hand, and the tallies that they add up to.

Older games live in storage only, so the cost of a match does not grow with its length.
"""

from msgspec.structs import replace

from boardctl.core.state import Bookmarks, State
from boardctl.errors import BoardctlError
from boardctl.model.game import GameRecord
from boardctl.model.match import Match
from boardctl.model.seats import UNNAMED

RECENT_MATCHES = 8
MAX_UNANSWERED = 3  # earlier ones stay undecided, and are no longer asked about


class Scorebook:
    def __init__(self, state: State) -> None:
        self._matches = {match.id: match for match in state.matches}
        self._recent = [match.id for match in state.matches]
        self._games = {game.id: game for game in state.games}
        self.marks: Bookmarks = state.bookmarks
        self._changed: dict[tuple[type, int], GameRecord | Match] = {}

    @property
    def match(self) -> Match:
        return self._matches[self._recent[0]]

    @property
    def matches(self) -> tuple[Match, ...]:
        return tuple(self._matches[id] for id in self._recent)

    @property
    def games(self) -> tuple[GameRecord, ...]:
        return tuple(self._games[id] for id in self.marks.in_hand)

    @property
    def last(self) -> GameRecord | None:
        return None if self.marks.last is None else self._games[self.marks.last]

    @property
    def question(self) -> GameRecord | None:
        """The latest game that nobody has given a result for."""
        return self._games[self.marks.unanswered[-1]] if self.marks.unanswered else None

    @property
    def has_changes(self) -> bool:
        return bool(self._changed)

    def game(self, id: int) -> GameRecord:
        if id not in self._games:
            raise BoardctlError(f"there is no game {id}")
        return self._games[id]

    def match_of(self, game: GameRecord) -> Match:
        return self._matches[game.match]

    def mark(self, **bookmarks: object) -> None:
        self.marks = replace(self.marks, **bookmarks)

    def recall(self, match: Match, game: GameRecord | None) -> None:
        self._matches.setdefault(match.id, match)
        if game:
            self._games.setdefault(game.id, game)

    def put(self, game: GameRecord) -> None:
        """Files a new or changed game, and keeps its match's tally and alternation true."""
        old = self._games.get(game.id)
        self._games[game.id] = self._changed[GameRecord, game.id] = game
        match = self.match_of(game)
        tally = (match.tally.counting(old, -1) if old else match.tally).counting(game, +1)
        match = replace(match, tally=tally)
        same_place = old and (old.counts, old.white) == (game.counts, game.white)
        if game.round >= match.rounds and not same_place:
            next_white = 1 - game.white if game.counts else game.white
            match = replace(match, rounds=game.round - (not game.counts), next_white=next_white)
        self.put_match(match)
        if not game.counts or game.result != "*":
            self._stop_asking(game.id)

    def put_match(self, match: Match) -> None:
        if self._matches.get(match.id) != match:
            self._matches[match.id] = self._changed[Match, match.id] = match

    def ask_about(self, id: int) -> None:
        self.mark(unanswered=tuple(sorted({*self.marks.unanswered, id}))[-MAX_UNANSWERED:])

    def start_match(self, players: tuple[str, str] = UNNAMED) -> None:
        """A match with no game yet is reused, so that empty ones do not pile up."""
        if self.match.tally.games:
            match = Match(self.marks.next_match, players)
            self.mark(next_match=match.id + 1)
        else:
            match = Match(self.match.id, players)
        self.put_match(match)
        self.resume_match(match.id)

    def resume_match(self, id: int) -> None:
        if id not in self._matches:
            raise BoardctlError(f"there is no match {id}")
        if id != self.match.id:
            self.mark(last=None, unanswered=())
            others = [each for each in self._recent if each != id]
            self._recent = [id, *others][:RECENT_MATCHES]

    def take_changes(self) -> list[GameRecord | Match]:
        """What has to be stored since the last call. Games no longer in hand are let go."""
        if not self._changed:
            return []
        changes, self._changed = list(self._changed.values()), {}
        self._games = {game.id: game for game in self.games}
        self._matches = {match.id: match for match in self.matches}
        return changes

    def _stop_asking(self, id: int) -> None:
        if id in self.marks.unanswered:
            self.mark(unanswered=tuple(each for each in self.marks.unanswered if each != id))
