"""Runs recorded inputs through the core, and gives the games that they hold."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from boardctl.core.commands import Recall
from boardctl.core.core import Core
from boardctl.core.inputs import Input, Start, Stop, TimedCommand
from boardctl.core.state import State
from boardctl.errors import BoardctlError
from boardctl.model.game import GameRecord
from boardctl.model.match import Match


def replay(inputs: Iterable[Input]) -> Iterator[tuple[GameRecord, Match]]:
    """Each game as soon as nothing can change it any more, so memory stays flat.

    When the inputs break off with an error, the games up to there come first.
    """
    core: Core | None = None
    played = _Played()
    try:
        for item in inputs:
            if isinstance(item, Start):
                core = Core(item.state, item.time)
                played.start_from(item.state)
            elif core is None:
                raise BoardctlError("the inputs have no start")
            elif isinstance(item, TimedCommand):
                if isinstance(item.command, Recall):
                    played.matches.setdefault(item.command.match.id, item.command.match)
                with suppress(BoardctlError):  # it was refused when it was live, too
                    core.command(item.time, item.command)
            elif isinstance(item, Stop):
                core.advance(item.time)
            else:
                core.handle(item)
            yield from played.update(core)
    except BoardctlError:
        yield from played.finish(core)
        raise
    yield from played.finish(core)


class _Played:
    """The games played in the trace; not earlier ones that it only corrects."""

    def __init__(self) -> None:
        self._games: dict[int, GameRecord] = {}
        self.matches: dict[int, Match] = {}
        self._first_id = 1

    def start_from(self, state: State) -> None:
        self.matches |= {match.id: match for match in state.matches}
        self._games |= {game.id: game for game in state.games if game.id == state.bookmarks.live}
        self._first_id = state.bookmarks.next_game

    def update(self, core: Core) -> Iterator[tuple[GameRecord, Match]]:
        begun = False
        for change in core.take_changes():
            if isinstance(change, Match):
                self.matches[change.id] = change
            elif change.id in self._games or change.id >= self._first_id or not change.over:
                begun |= change.id not in self._games
                self._games[change.id] = change
        if begun:
            yield from self._release(below=min((g.id for g in core.state().games), default=0))

    def finish(self, core: Core | None) -> Iterator[tuple[GameRecord, Match]]:
        if core:
            core.finish()
            yield from self.update(core)
            yield from self._release(below=max(self._games, default=0) + 1)

    def _release(self, below: int) -> Iterator[tuple[GameRecord, Match]]:
        for id in sorted(id for id in self._games if id < below):
            game = self._games.pop(id)
            self._first_id = max(self._first_id, id + 1)
            if game.plies and not game.discarded:
                yield game, self.matches[game.match]
