"""The running game, on the event loop: inputs go to the core, and its snapshots to listeners."""

import asyncio
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from msgspec import structs

from boardctl import paths
from boardctl.core import commands as do
from boardctl.core.effects import Doze, Effect, OfferPairing, PowerOff, RunDoctor, Sound
from boardctl.core.snapshot import Snapshot
from boardctl.core.state import State
from boardctl.daemon.traced_core import TracedCore
from boardctl.formats.notices import Notices
from boardctl.model.events import End, PinEvent, Seconds
from boardctl.model.game import GameRecord
from boardctl.model.match import Match, Tally
from boardctl.storage.archive import Archive
from boardctl.storage.batch import Batch
from boardctl.storage.store import Store
from boardctl.storage.traces import TraceFolder
from boardctl.storage.writer import Writer

# A settled move, a press, a result and a setting are saved at once. The rest can wait this long.
SAVE_GAME_WITHIN: Seconds = 1.5
SAVE_TRACE_WITHIN: Seconds = 5.0


class CoreRunner:
    def __init__(self, data: Path, store: Store, state: State, stop: asyncio.Event) -> None:
        self.data = data
        self.failure: Exception | None = None
        self._stop = stop
        self.notices = Notices()
        self._catch_up: Callable[[], None] = lambda: None
        self._effect_listeners: list[Callable[[Effect], None]] = []
        self._loop = asyncio.get_running_loop()
        self._listeners: list[Callable[[], None]] = []
        trace, offset, start = _where_to_record(data, state)
        self._origin = time.monotonic() - start
        self._traced = TracedCore(state, start, trace, offset)
        self._writer = Writer(data, store, self._hear_from_writer)
        self._unsaved = Batch()
        self._saved: State | None = None  # handed to the writer
        self._written = state  # and dealt with
        self._ticket: Future[State | None] | None = None
        self._settled = 0
        self._closed = False
        self._save_timer: asyncio.TimerHandle | None = None
        self._core_timer: asyncio.TimerHandle | None = None
        self.snapshot: Snapshot = self._traced.core.snapshot()
        self._settle()

    def now(self) -> Seconds:
        """The time that snapshots' clocks run on. Any thread may ask."""
        return time.monotonic() - self._origin

    def listen(self, listener: Callable[[], None]) -> None:
        """Called on the loop whenever `snapshot` or `notices` has changed. It must not wait."""
        self._listeners.append(listener)

    def on_effect(self, listener: Callable[[Effect], None]) -> None:
        """Called on the loop with each effect, once `snapshot` is up to date. It must not wait."""
        self._effect_listeners.append(listener)

    def before_acting(self, catch_up: Callable[[], None]) -> None:
        """`catch_up` feeds in any scans that are waiting, so that they come first."""
        self._catch_up = catch_up

    def core_time_of(self, monotonic: Seconds) -> Seconds:
        return round(monotonic - self._origin, 3)

    def announce(self, **notices: Any) -> None:
        before, self.notices = self.notices, replace(self.notices, **notices)
        if self.notices != before:
            self._tell_listeners()

    def feed(self, events: list[PinEvent]) -> None:
        """Takes events on the monotonic clock."""
        with self._watching_for_bugs():
            for event in events:
                self._traced.handle(replace(event, time=self._core_time(event.time)))
                self._unsaved.add(self._traced.take_changes())
            self._settle()

    def tell(self, *commands: do.Command) -> None:
        """Gives commands at once. Raises `BoardctlError` with the reason for a refusal."""
        self._catch_up()
        now = self._core_time(time.monotonic())
        try:
            for command in commands:
                self._traced.command(now, command)
        finally:
            self._settle()

    async def command(self, command: do.Command) -> None:
        """Like `tell`, but also for games that are only stored, and returns once it is saved."""
        self.tell(*self._recall_for(command), command)
        await asyncio.wrap_future(self._save())

    def close(self) -> bool:
        """Says whether every game is on the disk."""
        with self._watching_for_bugs():
            self._traced.stop(self._core_time(time.monotonic()))
            self._unsaved.add(self._traced.take_changes())
        if self.failure:  # the trace alone, which reproduces it
            self._writer.submit(Batch(texts=self._traced.take_trace()))
        else:
            self._save()
        self._closed = True
        for timer in (self._save_timer, self._core_timer):
            if timer:
                timer.cancel()
        return self._writer.close()

    def _core_time(self, monotonic: Seconds) -> Seconds:
        # Whole milliseconds, as in the trace, and never before what the core has been through.
        now = self._traced.core.now
        time = round(max(monotonic - self._origin, now), 3)
        return time if time >= now else round(time + 0.001, 3)

    def _recall_for(self, command: do.Command) -> list[do.Recall]:
        game_id = getattr(command, "game", None)
        if game_id is None and not isinstance(command, do.ResumeMatch):
            return []
        state = self._traced.core.state()
        newer = [*self._writer.unwritten(), *self._unsaved.changes.values(), *state.games]
        games = {game.id: game for game in newer if isinstance(game, GameRecord)}
        matches = {m.id: m for m in (*newer, *state.matches) if isinstance(m, Match)}
        game = None
        with Archive(paths.database(self.data)) as archive:
            if game_id is not None:
                game = games.get(game_id) or archive.game(game_id)[0]
            match_id: int = game.match if game else getattr(command, "match")  # noqa: B009
            return [do.Recall(matches.get(match_id) or archive.match(match_id), game)]

    def _on_deadline(self) -> None:
        self._core_timer = None
        self._catch_up()  # a press scanned before the flag fell must be heard before it
        with self._watching_for_bugs():
            self._traced.core.advance(self._core_time(time.monotonic()))
            self._settle()

    @contextmanager
    def _watching_for_bugs(self) -> Iterator[None]:
        """A core that has raised cannot be trusted, and a restart from the last save can."""
        try:
            yield
        except Exception as error:
            self.failure = self.failure or error
            self._stop.set()

    def _settle(self) -> None:
        core = self._traced.core
        self._unsaved.add(self._traced.take_changes())
        snapshot = core.snapshot()
        self._settled = snapshot.settled if snapshot.playing else 0
        if snapshot.playing and snapshot.game:  # outputs hear of no settled move that could be lost
            written = _plies_in(self._written, snapshot.game)
            snapshot = replace(snapshot, settled=min(snapshot.settled, written))
        if snapshot != self.snapshot:
            before, self.snapshot = self.snapshot, snapshot
            self._tell_listeners()
            for effect in _effects_between(before, snapshot):
                for listener in self._effect_listeners:
                    listener(effect)
        if self._core_timer:
            self._core_timer.cancel()
        if core.deadline is not None:
            self._core_timer = self._loop.call_at(self._origin + core.deadline, self._on_deadline)
        self._plan_save()

    def _tell_listeners(self) -> None:
        for listener in self._listeners:
            listener()

    def _plan_save(self) -> None:
        state, saved = self._traced.core.state(), self._saved
        changes = self._unsaved.changes.values()
        game = self.snapshot.game
        if (
            saved is None
            or _lasting(state) != _lasting(saved)
            or any(map(_is_filed, changes))
            or (game and self._settled > _plies_in(saved, game))
            or _whose_time_runs(state) != _whose_time_runs(saved)
        ):
            wait = 0.0
        elif changes or _whose_time_runs(state) or state.clock != saved.clock:
            wait = SAVE_GAME_WITHIN
        elif self._traced.has_unwritten_trace:
            wait = SAVE_TRACE_WITHIN
        else:
            return
        if self._save_timer and self._save_timer.when() <= self._loop.time() + wait:
            return
        if self._save_timer:
            self._save_timer.cancel()
        self._save_timer = self._loop.call_later(wait, self._save)

    def _save(self) -> Future[State | None]:
        if self._save_timer:
            self._save_timer.cancel()
        batch, self._unsaved, self._save_timer = self._unsaved, Batch(), None
        self._saved = state = self._traced.core.state()
        standing = structs.replace(state, clock=state.clock and state.clock.stopped(self.now()))
        batch = batch.with_state(standing, self._traced.trace, self._traced.take_trace())
        ticket = self._writer.submit(batch)
        if ticket is not self._ticket:
            self._ticket = ticket
            asyncio.wrap_future(ticket).add_done_callback(self._on_written)
        self._plan_save()
        return ticket

    def _on_written(self, ticket: asyncio.Future[State | None]) -> None:
        self._written = ticket.result() or self._written
        if not self._closed:
            self._settle()

    def _hear_from_writer(self, trouble: str | None, totals: Tally | None) -> None:
        self._loop.call_soon_threadsafe(lambda: self.announce(disk=trouble, head_to_head=totals))


def _effects_between(before: Snapshot, after: Snapshot) -> Iterator[Effect]:
    for screen, kind in (("pairing", OfferPairing), ("doctor", RunDoctor)):
        if (before.screen == screen) != (after.screen == screen):
            yield kind(after.screen == screen)
    if before.screen != "off" == after.screen:
        yield PowerOff()
    if (before.light == "blank") != (after.light == "blank"):
        yield Doze(after.light == "blank")
    if after.alarm and after.alarm != before.alarm and after.options.sound:
        yield Sound(after.alarm.kind)


def _where_to_record(data: Path, state: State) -> tuple[int, int, Seconds]:
    """A trace's number, the offset in it and its time. A game in play keeps to one trace."""
    folder = TraceFolder(paths.traces(data))
    latest = max(folder.numbers(), default=0)
    if state.bookmarks.live is not None and (point := folder.resume_point(latest)):
        return latest, point[0], point[1]
    return latest + 1, 0, 0.0


def _lasting(state: State) -> object:
    return state.options, state.bookmarks, state.matches, state.faults


def _is_filed(change: GameRecord | Match) -> bool:
    return isinstance(change, Match) or change.over


def _whose_time_runs(state: State) -> End | None:
    return state.clock.turn if state.clock and state.clock.running else None


def _plies_in(state: State, game: GameRecord) -> int:
    """How far the state's copy of the game agrees with it."""
    held = next((each.plies for each in state.games if each.id == game.id), ())
    plies = min(len(held), len(game.plies))
    while plies and held[plies - 1].uci != game.plies[plies - 1].uci:
        plies -= 1
    return plies
