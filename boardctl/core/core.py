"""The core's one entrance: events and commands in, snapshots and changed records out.

Between events, things happen only at `deadline`, and each happens at exactly its own time, however
late `advance` is called. That is why a trace needs no ticks to replay as it was played.
"""

from collections.abc import Callable
from dataclasses import replace

from boardctl.core import commands as do
from boardctl.core.observer import Observer
from boardctl.core.referee import Referee
from boardctl.core.snapshot import Alarm, Light, Snapshot
from boardctl.core.state import State
from boardctl.core.ui.buttons import Gesture
from boardctl.core.ui.navigation import Navigation
from boardctl.model.clock import LOW_TIME
from boardctl.model.events import End, PinEvent, Press, Scan, Seconds
from boardctl.model.game import GameRecord
from boardctl.model.match import Match

DIM_AFTER: Seconds = 120
BLANK_AFTER: Seconds = 900


class Core:
    def __init__(self, state: State, now: Seconds) -> None:
        self._referee = Referee(state, now)
        self._observer = Observer(self._referee, state.presets)
        self._console = Navigation(self._referee, self._observer, state.showing_result)
        self._light: Light = "on"
        self._active_at = now
        self._alarm: Alarm | None = None
        self._warned: set[tuple[int | None, End]] = set()
        self._timer: tuple[Seconds, Callable[[], None]] | None = None
        self._settle()

    @property
    def now(self) -> Seconds:
        return self._referee.now

    @property
    def deadline(self) -> Seconds | None:
        return self._timer[0] if self._timer else None

    @property
    def between_games(self) -> bool:
        """True when `state` says everything, so that a new trace can begin from it."""
        game = self._referee.game
        if game and (game.moves or game.pressed_at is not None):
            return False
        if self._referee.book.has_changes:
            return False
        calm = self._console.screen in ("ready", "playing", "asking", "result", "setup")
        return calm and self._referee.is_ready and self._console.buttons.quiet(self.now)

    @property
    def awaits_a_result(self) -> bool:
        return self._referee.book.question is not None

    def advance(self, now: Seconds) -> None:
        referee = self._referee
        while self._timer and self._timer[0] <= now:
            time, action = self._timer
            referee.now = max(referee.now, time)
            action()
            self._settle()
        referee.now = max(referee.now, now)

    def handle(self, event: PinEvent) -> None:
        self.advance(event.time)
        referee, console = self._referee, self._console
        if isinstance(event, Scan):
            if (event.closed ^ referee.closed) & ~referee.reading.faults.squares:
                self._wake()
            if console.panel == "doctor":
                referee.closed = event.closed
            else:
                referee.scan(event.closed)
        else:
            self._gestures(console.buttons.edge(self.now, event.end, isinstance(event, Press)))
        self._settle()

    def command(self, now: Seconds, command: do.Command) -> None:
        """Raises `BoardctlError` with the reason when the command is refused."""
        self.advance(now)
        referee = self._referee
        try:
            if isinstance(command, do.SetDate):
                referee.set_date(command.date)
            elif isinstance(command, do.DateGame):
                referee.book.put(referee.book.game(command.game).changed(date=command.date))
            elif isinstance(command, do.ScannerLost):
                referee.pause(command.as_of)
            elif isinstance(command, do.Recall):
                referee.book.recall(command.match, command.record)
            elif isinstance(command, do.Inspect):
                self._wake()
                self._console.inspect(command.on, rewired=command.rewired)
            else:
                self._wake()
                self._console.order(command)
        finally:
            self._settle()

    def finish(self) -> None:
        """The trace has ended, so the best reading so far becomes the record."""
        self._referee.finish()

    def take_changes(self) -> list[GameRecord | Match]:
        return self._referee.book.take_changes()

    def snapshot(self) -> Snapshot:
        return replace(self._console.snapshot(), light=self._light, alarm=self._alarm)

    def state(self) -> State:
        referee = self._referee
        return State(
            options=referee.options,
            bookmarks=referee.book.marks,
            matches=referee.book.matches,
            games=referee.book.games,
            clock=referee.clock,
            faults=referee.reading.faults,
            seed=referee.seed,
            white_by_seat=referee.white_by_seat,
            showing_result=self._console.showing_result,
            closed=referee.closed if referee.has_scanned else None,
            date=referee.date,
            presets=self._observer.presets,
        )

    def _gestures(self, gestures: list[Gesture]) -> None:
        console = self._console
        for gesture in gestures:
            if self._light == "blank":
                console.buttons.ignore(until=self.now)
            else:
                console.gesture(gesture)
            self._wake()
        self._referee.stuck_buttons = console.buttons.stuck

    def _wake(self) -> None:
        self._light, self._active_at = "on", self.now

    def _settle(self) -> None:
        """Finds what is due next."""
        referee, console = self._referee, self._console
        console.notice()
        if referee.flag_fell_at is not None:
            self._alarm, referee.flag_fell_at = Alarm("flag", referee.flag_fell_at), None
        timers: list[tuple[Seconds | None, Callable[[], None]]] = [
            (console.buttons.deadline, self._advance_buttons)
        ]
        if referee.has_scanned and console.panel != "doctor":
            timers.append((referee.tracker.deadline, self._advance_tracker))
        clock = referee.clock
        if clock and not console.buttons.may_become_hold:  # a hold stops the clock as it was
            timers.append((referee.deadline, referee.time_is_up))
        if clock and clock.running:
            self._wake()
            low_is_news = (referee.book.marks.live, clock.turn) not in self._warned
            if low_is_news and clock.face(clock.turn).left > LOW_TIME:
                timers.append((clock.reaches(LOW_TIME), self._warn))
        elif self._light != "blank":
            wait = DIM_AFTER if self._light == "on" else BLANK_AFTER
            timers.append((self._active_at + wait, self._fade))
        self._timer = None
        for time, action in timers:
            if time is not None and (self._timer is None or time < self._timer[0]):
                self._timer = time, action

    def _advance_buttons(self) -> None:
        self._gestures(self._console.buttons.advance(self.now))

    def _advance_tracker(self) -> None:
        self._referee.tracker.advance(self.now)
        self._referee.follow()

    def _warn(self) -> None:
        game, clock = self._referee.book.marks.live, self._referee.clock
        assert clock
        self._warned = {each for each in self._warned if each[0] == game} | {(game, clock.turn)}
        self._alarm = Alarm("low", self.now)

    def _fade(self) -> None:
        self._light = "dim" if self._light == "on" else "blank"
