"""Builds a sound database from what remains of a damaged one, and from its checked copies."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from msgspec.structs import replace

from boardctl import paths
from boardctl.core.state import Bookmarks, State
from boardctl.model.game import GameRecord
from boardctl.model.match import Match, Tally
from boardctl.model.seats import MAX_NAME, UNNAMED, folded
from boardctl.model.time_control import allowances
from boardctl.storage import copies, database, roster, rows, saved_state
from boardctl.storage.batch import Batch
from boardctl.storage.damage import DamagedError
from boardctl.storage.loss import Loss
from boardctl.storage.remains import Remains
from boardctl.storage.scratch import rename_together, require_room, scratch_folder
from boardctl.storage.traces import TraceFolder

_SPARE_BYTES = 128 << 10


def recounted(match: Match, games: Iterable[GameRecord]) -> Match:
    """With the tally of these games and no others."""
    match = replace(match, tally=Tally())
    for game in games:
        match = replace(match, tally=match.tally.counting(game, 1))
        if game.counts and game.round > match.rounds:
            match = replace(match, rounds=game.round, next_white=1 - game.white)
    return match


@contextmanager
def salvaging(path: Path, in_memory: Batch | None = None) -> Iterator["Salvage"]:
    """`in_memory` is what a running daemon holds, which is newer than any file."""
    with ExitStack() as stack:
        yield Salvage(path, in_memory or Batch(), stack)


def replace_damaged(path: Path, in_memory: Batch | None = None) -> Loss:
    """Keeps the damaged file untouched beside the new one, with a note of what was lost."""
    data = path.parent
    names = (path.with_suffix(f".damaged-{number}.sqlite") for number in itertools.count(1))
    aside = next(name for name in names if not any(data.glob(f"{name.stem}.*")))
    require_room(data, _SPARE_BYTES + (path.stat().st_size if path.exists() else 0))
    with scratch_folder(data) as scratch:
        new, note = scratch / path.name, scratch / "note"
        with salvaging(path, in_memory) as salvage:
            salvage.write(new)
        note.write_text(f"{salvage.loss}\n")
        files = [(Path(f"{path}{end}"), Path(f"{aside}{end}")) for end in database.FILE_SUFFIXES]
        leaving = [pair for pair in files if pair[0].exists()]
        rename_together(data, [*leaving, (new, path), (note, aside.with_suffix(".txt"))])
    return salvage.loss


class Salvage:
    """Each record comes from the newest source that has it whole. Only `write` writes."""

    def __init__(self, path: Path, in_memory: Batch, stack: ExitStack) -> None:
        self._data = path.parent
        self._damaged = damaged = Remains(path, stack)
        self._new_trace = in_memory.trace
        running = in_memory.state
        held = [*in_memory.changes.values(), *(running.games + running.matches if running else ())]
        self._held_games = {game.id: game for game in held if isinstance(game, GameRecord)}
        self._saved: State | None = running or damaged.state_rows.get("state")
        self._sources = dict.fromkeys(damaged.games, damaged)
        self._games = {id: found.outline for id, found in damaged.games.items()} | self._held_games
        self._matches = damaged.matches | {m.id: m for m in held if isinstance(m, Match)}
        self._players = {p.id: p for p in running.players} if running else dict(damaged.players)
        self._traces = dict(damaged.traces)
        self._copied_matches: list[int] = []
        self._choices = self._saved or State()
        self._fill_gaps(stack)
        nameless = self._name_lost_matches()
        rescored = self._recount()
        if running:
            recent, clock = [match.id for match in running.matches], running.clock
        else:
            recent, clock = damaged.state_rows.get("matches", []), damaged.state_rows.get("clock")
        self.state = self._resumable(replace(self._choices, clock=clock), recent)
        live = self._games.get(self.state.bookmarks.live or 0)
        lost = self._lost_games(rescored)
        kept_traces = TraceFolder(paths.traces(self._data)).numbers()
        self.loss = Loss(
            games=lost,
            traces=sorted({self._traces.get(id, 0) for id in lost}.intersection(kept_traces)),
            copied_games=[id for id in self._games if self._is_copied(id)],
            copied_matches=self._copied_matches,
            nameless_matches=nameless,
            rescored=rescored,
            unknown_after=None if self._knows_last_game() else max([0, *self._games, *lost]),
            state=self._saved is None,
            clock=bool(live and allowances(live.time_control) and not self.state.clock),
        )

    def write(self, target: Path) -> None:
        with closing(database.open_draft(target)) as connection, connection:
            for id in sorted(self._games):
                is_new = id in self._held_games and id not in self._damaged.listed
                trace = self._traces.get(id, self._new_trace if is_new else None)
                rows.write_game(connection, self._game(id), trace)
            for _, match in sorted(self._matches.items()):
                rows.write_match(connection, match)
            for player in self.state.players:
                rows.write_player(connection, player)
            for key, value in saved_state.state_rows(self.state).items():
                saved_state.write_state_row(connection, key, value)

    def _fill_gaps(self, stack: ExitStack) -> None:
        for path in copies.newest_first(self._data):
            gaps = None
            if self._saved:
                gaps = set(range(1, self._saved.bookmarks.next_game)) - self._games.keys()
            with suppress(OSError):
                self._fill_from(Remains(path, stack, gaps))

    def _fill_from(self, copy: Remains) -> None:
        for id, found in copy.games.items():
            # One that was in play then, and is not listed now, was taken back to nothing.
            existed = found.outline.over or id in self._damaged.listed or not self._saved
            if id not in self._games and existed:
                self._sources[id], self._games[id] = copy, found.outline
        for id, match in copy.matches.items():
            names = tuple(map(folded, match.players))
            if id not in self._matches and self._damaged.folded_names.get(id, names) == names:
                self._matches[id] = match
                self._copied_matches.append(id)
        self._traces = copy.traces | self._traces
        if self._choices == State() and (state := copy.state_rows.get("state")):
            self._choices = State(state.options, seed=state.seed)

    def _name_lost_matches(self) -> list[int]:
        """The index has their names in lower case. Gives the matches that it lacks too."""
        known = [name for match in self._matches.values() for name in match.players]
        known += [*UNNAMED, *(player.name for player in self._players.values())]
        spellings = {folded(name): name for name in known}
        nameless = []
        for id in sorted({game.match for game in self._games.values()} - self._matches.keys()):
            if names := self._damaged.folded_names.get(id):
                first, second = (spellings.get(name, name.title()[:MAX_NAME]) for name in names)
                self._matches[id] = Match(id, (first, second))
            else:
                self._matches[id] = Match(id)
                nameless.append(id)
        return nameless

    def _recount(self) -> list[tuple[Match, Tally]]:
        """Gives the matches whose table has changed."""
        games_of = defaultdict(list)
        for id, game in self._games.items():
            games_of[game.match].append(game if game.over else self._game(id))
        rescored = []
        for id, before in sorted(self._matches.items()):
            self._matches[id] = match = recounted(before, games_of[id])
            if (
                match.tally != before.tally
                and before.tally.games
                and id not in self._copied_matches
            ):
                rescored.append((match, before.tally))
        return rescored

    def _resumable(self, saved: State, recent: list[int]) -> State:
        """As much of the state as the core can start from."""
        marks = saved.bookmarks
        if not self._saved and self._games:
            latest = self._games[max(self._games)]
            marks = Bookmarks(live=None if latest.over or latest.discarded else latest.id)
        current = {id for id in self._games if not self._is_copied(id)}
        marks = replace(
            marks,
            live=marks.live if marks.live in current else None,
            last=marks.last if marks.last in current else None,
            unanswered=tuple(id for id in marks.unanswered if id in current),
        )
        for state in (
            replace(saved, bookmarks=marks, clock=saved.clock if marks.live else None),
            State(saved.options, seed=saved.seed),
        ):
            with suppress(DamagedError):
                saved_state.check_resumable(state := self._filled_in(state, recent))
                return state
        return self._filled_in(State(), recent)

    def _filled_in(self, state: State, recent: list[int]) -> State:
        """With its games, matches and players, and with ids to come that were never used."""
        used = self._saved.bookmarks if self._saved else Bookmarks()
        games = tuple(self._game(id) for id in state.bookmarks.in_hand if id in self._games)
        ids = [*recent, *(game.match for game in reversed(games))] or [max([1, *self._matches])]
        matches = {id: Match(id) for id in ids} | self._matches
        seated, players = roster.seated_by_name(
            (match for _, match in sorted(matches.items())),
            self._players.values(),
            used.next_player,
        )
        self._matches = {match.id: match for match in seated}
        # A list has no checksum, so an id that is far beyond the others is not believed.
        plausible = max([0, *self._games]) + len(self._damaged.listed)
        listed = [] if self._saved else [id for id in self._damaged.listed if id <= plausible]
        marks = replace(
            state.bookmarks,
            next_game=max(used.next_game, max([0, *self._games, *listed]) + 1),
            next_match=max(used.next_match, max(matches) + 1),
            next_player=used.next_player,
        )
        in_hand = tuple(self._matches[id] for id in dict.fromkeys(ids))
        state = replace(state, bookmarks=marks, games=games, matches=in_hand, showing_result=False)
        return saved_state.with_players(state, players)

    def _lost_games(self, rescored: list[tuple[Match, Tally]]) -> list[int]:
        absent = set(range(1, self.state.bookmarks.next_game)) - self._games.keys()
        in_hand = self._saved.bookmarks.in_hand if self._saved else []
        listed = absent & {*self._damaged.listed, *in_hand}
        # A game that was taken back to nothing also leaves its id unused. So an id that no list
        # has is a loss only if the lists are short: of a game that was found, or that counted.
        uncounted = sum(before.games - match.tally.games for match, before in rescored)
        lists_are_short = (
            uncounted > len(listed) or not self._damaged.listed >= self._sources.keys()
        )
        return sorted(absent if lists_are_short else listed)

    def _knows_last_game(self) -> bool:
        """The state says which it was, and so does a list that reaches the last one found."""
        return bool(self._saved) or max(self._damaged.games, default=0) in self._damaged.listed

    def _is_copied(self, id: int) -> bool:
        return id not in self._held_games and self._sources[id] is not self._damaged

    def _game(self, id: int) -> GameRecord:
        game = self._held_games.get(id) or self._sources[id].whole_game(id)
        if self._is_copied(id) and not game.over:  # how it went on is lost
            return game.changed(over=True, incomplete=True)
        return game
