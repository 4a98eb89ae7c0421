"""Follow one game, from setting up the pieces to setting them up again."""

from __future__ import annotations

from collections.abc import Iterable

import chess

from boardctl.model.events import End, Seconds, Squares
from boardctl.model.setup import Setup
from boardctl.tracking import pace
from boardctl.tracking.candidate import Alternative
from boardctl.tracking.doubts import substitute
from boardctl.tracking.faults import FaultLog
from boardctl.tracking.follower import UPSET_SQUARES, Follower
from boardctl.tracking.lines import Line
from boardctl.tracking.switches import Switches
from boardctl.tracking.view import NO_FAULTS, Doubt, Faults, Stage, TrackedGame


class Tracker:
    """Reads one game from the switches into `game`.

    It has no clock: call `advance` at each `deadline` that comes no later than the next input.
    """

    def __init__(
        self, setup: Setup, time: Seconds, closed: Squares, faults: Faults = NO_FAULTS
    ) -> None:
        self._start(setup, Switches(time, closed, faults.chattering), faults)
        self._review(time)

    def _start(self, setup: Setup, switches: Switches, faults: Faults) -> None:
        board = setup.board()
        switches.start_game()
        self._openings = (Line(board, far_end=False), Line(board, far_end=True))
        self._switches = switches
        self._faults = FaultLog(switches, faults)
        self._follower = Follower(self._openings, switches, self._faults)
        self._chosen_promotions: set[int] = set()
        self._is_closed = False
        self.game = TrackedGame()

    @classmethod
    def resumed(
        cls,
        setup: Setup,
        time: Seconds,
        closed: Squares,
        faults: Faults = NO_FAULTS,
        *,
        white_end: End | None,
        moves: Iterable[chess.Move],
        doubts: Iterable[Doubt] = (),
        incomplete: bool = False,
    ) -> Tracker:
        """Continue a stored game, recovering up to two plies if only one reading fits."""
        tracker = cls.__new__(cls)
        tracker._start(setup, Switches(time, closed, faults.chattering), faults)
        line = tracker._openings[white_end == "b"]
        for move in moves:
            longer = line.play([move])
            if longer is None:
                incomplete = True
                break
            line = longer
        if line.ply:
            tracker._follower.resume(line, tuple(doubts), incomplete, time)
        tracker._review(time)
        return tracker

    def next_game(self, setup: Setup, time: Seconds) -> Tracker:
        """The tracker for the next game, which takes over the switches from this one."""
        tracker = Tracker.__new__(Tracker)
        tracker._start(setup, self._switches, self._faults.named)
        tracker._review(time)
        return tracker

    @property
    def deadline(self) -> Seconds | None:
        """When the reading may next change with no input."""
        if self._is_closed:
            return None
        switches = self._switches
        for moment in pace.MOMENTS:
            due = switches.last_change + moment
            if due > self._now:
                return due if switches.deadline is None else min(due, switches.deadline)
        return switches.deadline

    def scan(self, time: Seconds, closed: Squares) -> None:
        """Note a raw change. It is acted on at a later deadline, once it has stopped bouncing."""
        self._switches.scan(time, closed)

    def advance(self, time: Seconds) -> None:
        if not self._is_closed:
            self._take_changes(time, time)
            self._review(time)

    def press(self, time: Seconds, end: End) -> None:
        """A press of the clock, as a sign that a move is complete."""
        if self._follower.beam is not None:
            self._follower.beam.press(time, end)
            self._review(time)

    def close(self, time: Seconds) -> None:
        """The game is over: make `game` final."""
        if self._is_closed:
            return
        if self._switches.deadline is not None:
            self._take_changes(time, time + pace.STEADY)
            self._review(time)
        self._follower.close(time)
        self._is_closed = True
        self._publish()

    def take_back(self, time: Seconds) -> None:
        """Drop the last ply, and wait for the pieces to be put back."""
        line = self._follower.record.line.parent
        if line is not None and not self._is_closed:
            self._chosen_promotions.discard(line.ply + 1)
            self._follower.take_back(line)
            self._review(time)

    def correct(self, time: Seconds, ply: int, line: tuple[chess.Move, ...]) -> bool:
        """Replace the moves from `ply` on a player's word. False if that is no legal game."""
        game = substitute(self._follower.record.line, Alternative(ply, line))
        if game is None:
            return False
        plies = range(ply, ply + len(line))
        self._chosen_promotions |= {p for p in plies if line[p - ply].promotion}
        for chosen in sorted(self._chosen_promotions):
            game.back_to(chosen).pin_promotion()
        self._follower.correct(game, plies, time)
        self._review(time)
        return True

    def _take_changes(self, now: Seconds, until: Seconds) -> None:
        switches, follower = self._switches, self._follower
        changes = []
        if switches.deadline is not None and switches.deadline <= until:
            forgiven = switches.forgive(now)
            if forgiven and follower.beam is not None:
                follower.beam.excuse(forgiven)
            changes = switches.take_changes(until)
        if len({change.square for change in changes}) >= UPSET_SQUARES:
            follower.suspend()
        for change in changes:
            if switches.apply(change):
                self._faults.note_change(change.square)
                follower.change(change, now)
        if switches.in_storm:
            follower.sit_out_storm()
        elif not changes and follower.beam is not None:
            follower.beam.wait(now)

    def _review(self, now: Seconds) -> None:
        self._now = now
        if not self._is_closed:
            self._follower.review(now)
        self._publish()

    def _publish(self) -> None:
        follower, closed = self._follower, self._switches.closed
        record = follower.record
        wrong = follower.to_put_right
        if follower.stage is Stage.SETTING_UP:
            wrong = self._faults.start_errors()
        reading = TrackedGame(
            stage=follower.stage,
            white_end=record.line.white_end if record.line.ply else None,
            moves=record.moves,
            settled=record.settled,
            doubts=follower.doubts.about(record.line, stops_short=follower.incomplete),
            fill=wrong & ~closed,
            clear=wrong & closed,
            incomplete=follower.incomplete,
            disturbed_since=follower.disturbed_since,
            takebacks=record.takebacks,
            taken_back_to=record.taken_back_to,
            faults=self._faults.named,
        )
        if reading != self.game:
            self.game = reading
