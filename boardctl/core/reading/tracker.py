"""Follow one game, from setting up the pieces to setting them up again.

The beam ranks readings by how well they explain the switches. The tracker decides what to make
of the best one: when it is settled, when the players have left the game, and when to stop
reading moves because the board fits nothing.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace

import chess
from chess import BB_ALL

from boardctl.core.events import START_SQUARES, End, Seconds, Squares
from boardctl.core.reading import costs, pace, recovery, scenes
from boardctl.core.reading.beam import FROZEN_AFTER_PLIES, RECENT_PLIES, Beam
from boardctl.core.reading.candidate import Alternative, Candidate
from boardctl.core.reading.doubts import Checker, alternatives_in, difference, substitute
from boardctl.core.reading.evidence import captured_illegally
from boardctl.core.reading.lines import Line
from boardctl.core.reading.pause import MOST_PIECES_UNSEEN, Pause
from boardctl.core.reading.record import Record
from boardctl.core.reading.switches import Switches
from boardctl.core.reading.view import NO_FAULTS, Doubt, Faults, Reading, Stage
from boardctl.core.variants import Setup

UPSET_SQUARES = 7  # with so many wrong, no move is read
LONGEST_TAKEBACK_TO_START = 6  # plies; a longer game that is unwound has been packed up
LONGEST_FALSE_START = 2
MOST_PLIES_WITHOUT_REST = 3
_ROUNDING: Seconds = 1e-6


@dataclass(slots=True)
class Rest:
    """A position at rest: where the game ends if the pieces are packed up next."""

    line: Line
    alternatives: tuple[Alternative, ...] = ()
    left_at: Seconds | None = None


class Tracker:
    """Reads one game from the switches. It has no clock: call `advance` at each `deadline`."""

    def __init__(
        self, setup: Setup, time: Seconds, closed: Squares, faults: Faults = NO_FAULTS
    ) -> None:
        self._start(setup, time, Switches(time, closed, faults.chattering), faults)
        self._review(time)

    def _start(self, setup: Setup, time: Seconds, switches: Switches, faults: Faults) -> None:
        board = setup.board()
        self._openings = (Line(board, far_end=False), Line(board, far_end=True))
        self._switches = switches
        switches.start_game()
        self._now = time
        self._dead = faults.dead & ~switches.closed
        self._stuck = faults.stuck & switches.closed
        self._record = Record(self._openings[0])
        self._checker = Checker()
        self._disturbed_since: Seconds | None = None
        self._closed = False
        self.reading = Reading()
        self._forget_game()

    def _forget_game(self) -> None:
        self._beam: Beam | None = None
        self._pause: Pause | None = None
        self._stage = Stage.SETTING_UP
        self._rest = self._furthest = Rest(self._openings[0])
        self._steady: list[tuple[Candidate, float]] = []  # the beam when the board last fitted
        self._still_board = self._switches.closed  # the switches at their last long rest
        self._excused: Squares = 0
        self._ending: Line | None = None
        self._settled_a_guess = False
        self._alternatives: tuple[Alternative, ...] = ()
        self._lost_plies: set[int] = set()
        self._pinned_plies: set[int] = set()
        self._to_put_right: Squares = 0
        self._incomplete = False
        self._doubts_of: object = None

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
        tracker._start(setup, time, Switches(time, closed, faults.chattering), faults)
        line = tracker._openings[white_end == "b"]
        for move in moves:
            longer = line.play([move])
            if longer is None:
                incomplete = True
                break
            line = longer
        if line.ply:
            tracker._continue(line, tuple(doubts), incomplete)
        tracker._review(time)
        return tracker

    def next_game(self, setup: Setup, time: Seconds) -> Tracker:
        """The tracker for the next game, which takes over the switches from this one."""
        tracker = Tracker.__new__(Tracker)
        tracker._start(setup, time, self._switches, self._faults())
        tracker._review(time)
        return tracker

    @property
    def deadline(self) -> Seconds | None:
        """When the reading may next change with no input."""
        if self._closed:
            return None
        switches = self._switches
        for moment in pace.MOMENTS:
            due = switches.last_change + moment
            if due > self._now:
                return due if switches.deadline is None else min(due, switches.deadline)
        return switches.deadline

    def scan(self, time: Seconds, closed: Squares) -> None:
        self._switches.scan(time, closed)

    def advance(self, time: Seconds) -> None:
        if not self._closed:
            self._take_changes(time, time)
            self._review(time)

    def press(self, time: Seconds, end: End) -> None:
        if self._beam is not None and not self._closed:
            self._beam.press(time, end)
            self._review(time)

    def close(self, time: Seconds) -> None:
        """The game is over: make `reading` final."""
        if self._closed:
            return
        if self._switches.deadline is not None:
            self._take_changes(time, time + pace.STEADY)
            self._review(time)
        if self._beam is not None and self._ending is None:
            self._conclude(self._beam)
        self._record.replace(self._record.line)
        self._beam, self._to_put_right, self._closed = None, 0, True
        self._publish()

    def take_back(self, time: Seconds) -> None:
        """Drop the last ply, and wait for the pieces to be put back."""
        line = self._record.line.parent
        if line is None or self._closed:
            return
        self._record.replace(self._record.line)
        self._record.take_back_to(line)
        if line.ply == 0:
            self._forget_game()
        else:
            self._lost_plies = {ply for ply in self._lost_plies if ply <= line.ply}
            self._ending, self._incomplete, self._stage = None, False, Stage.PLAYING
            self._hold(line)
            self._beam = None
            self._pause = Pause(self._candidate(line), insists=True)
            self._pause.strays_before = self._switches.closed
        self._review(time)

    def correct(self, time: Seconds, ply: int, line: tuple[chess.Move, ...]) -> bool:
        """Replace the moves from `ply` on a player's word. False if that is no legal game."""
        before = self._record.line
        after = substitute(before, Alternative(ply, line))
        if after is None:
            return False
        chosen = range(ply, ply + len(line))
        self._pinned_plies |= {p for p, move in zip(chosen, line, strict=True) if move.promotion}
        for pinned in sorted(self._pinned_plies):
            after.back_to(pinned).pin_promotion()
        self._alternatives = tuple(a for a in self._alternatives if a.ply not in chosen)
        self._lost_plies -= set(chosen)
        # The player may have named the square on which an off-centre piece stands.
        self._excused |= after.occupied & ~before.occupied & ~self._switches.closed
        left_at = self._rest.left_at
        self._hold(after)
        self._rest.left_at = left_at
        if self._pause is not None:
            self._pause = replace(self._pause, held=self._candidate(after), others=[])
        elif self._beam is not None:
            best = self._beam.best
            reading = self._candidate(after)
            if best.line.digest == before.digest:
                reading.acted_at, reading.touched = best.acted_at, best.touched
                reading.excused |= best.excused
            self._follow_from([reading, *self._doubted(reading)], time)
        self._review(time)
        return True

    def _continue(self, line: Line, doubts: tuple[Doubt, ...], incomplete: bool) -> None:
        self._alternatives = alternatives_in(doubts)
        self._lost_plies = {doubt.ply for doubt in doubts if not doubt.alternatives}
        if incomplete:
            self._lost_plies.discard(line.ply)  # marked for as long as the game stays incomplete
        self._stage, self._incomplete = Stage.PLAYING, incomplete
        self._hold(line)
        held = self._candidate(line)
        self._pause = pause = Pause(held, [held, *self._doubted(held)])
        pause.strays_before = self._switches.closed
        if not incomplete and self._ending is None:
            pause.missed_plies, pause.may_amend = recovery.MOST_PLIES, True
        if held.wrong(self._switches):
            self._rest.left_at = self._disturbed_since = self._now
            if not self._start_errors():
                self._finish(Stage.RESET)
                return
        if readings := pause.way_back(self._switches, pace.REST):
            self._follow_from(readings, self._now)

    def _hold(self, line: Line) -> None:
        """Take `line` as the game so far, on other grounds than the switches."""
        self._record.replace(line)
        self._rest = self._furthest = Rest(line, self._alternatives)
        self._steady = []
        self._ending = line if line.is_over() else None

    def _candidate(self, line: Line) -> Candidate:
        excused = self._excused | self._dead | self._stuck
        return Candidate(line, 0.0, self._switches.last_change, BB_ALL, excused, self._alternatives)

    def _doubted(self, reading: Candidate) -> list[Candidate]:
        """A rival for each recent doubt, so that later moves can still settle it."""
        line, closed = reading.line, self._switches.closed
        recent = [a for a in reading.alternatives if line.ply - a.ply < FROZEN_AFTER_PLIES]
        return [
            replace(
                reading,
                line=rival,
                cost=costs.DOUBT_WITHIN,
                excused=reading.excused | rival.occupied & ~line.occupied & ~closed,
            )
            for rival in (substitute(line, other) for other in recent[-RECENT_PLIES:])
            if rival is not None
        ]

    def _follow_from(self, readings: list[Candidate], now: Seconds) -> None:
        self._beam = beam = Beam(readings, self._switches, now)
        beam.known_faults = self._dead | self._stuck
        if self._ending is not None:
            beam.floor = self._ending.ply - 1
        self._pause, self._incomplete, self._to_put_right = None, False, 0

    def _take_changes(self, now: Seconds, until: Seconds) -> None:
        switches = self._switches
        changes = []
        if switches.deadline is not None and switches.deadline <= until:
            forgiven = switches.forgive(now)
            changes = switches.take_changes(until)
            if forgiven and self._beam is not None:
                self._beam.excuse(forgiven)
        if len(changes) >= UPSET_SQUARES and len({c.square for c in changes}) >= UPSET_SQUARES:
            self._suspend()
        for change in changes:
            if not switches.apply(change):
                continue
            proved_sound = ~(1 << change.square)
            self._dead &= proved_sound
            self._stuck &= proved_sound
            self._excused &= proved_sound
            if self._disturbed_since is None:
                self._disturbed_since = change.time
            if self._rest.left_at is None:
                self._rest.left_at = change.time
            if self._beam is not None:
                self._beam.change(change, now)
                if self._beam.best.wrong(switches).bit_count() >= UPSET_SQUARES:
                    self._suspend()
        if switches.in_storm:
            self._suspend()
            if self._pause is not None and not self._incomplete and not self._pause.insists:
                self._pause.missed_plies = recovery.MOST_PLIES
        elif not changes and self._beam is not None:
            self._beam.wait(now)

    def _review(self, now: Seconds) -> None:
        self._now = now
        still = now - self._switches.last_change + _ROUNDING
        if self._stage is not Stage.RESET and not self._switches.in_storm:
            if self._beam is not None:
                self._follow(self._beam, now, still)
            if self._beam is None and self._stage not in (Stage.RESET,):
                if self._pause is not None:
                    self._wait_for_return(self._pause, now, still)
                else:
                    self._wait_for_start(now, still)
            if still >= pace.LONG_REST and self._stage is not Stage.LEFT:
                self._still_board = self._switches.closed
        self._publish()

    def _wait_for_start(self, now: Seconds, still: Seconds) -> None:
        wrong = self._start_errors()
        self._stage = Stage.SETTING_UP if wrong else Stage.READY
        faults = self._faults().squares
        if not wrong or (
            still >= pace.STEADY and scenes.is_nearly_set_up(self._switches.closed, faults)
        ):
            self._excused = wrong
            self._follow_from([self._candidate(line) for line in self._openings], now)
            self._disturbed_since = None

    def _start_errors(self) -> Squares:
        wrong = self._switches.closed ^ START_SQUARES
        return wrong & ~(self._dead | self._stuck | self._switches.chattering)

    def _follow(self, beam: Beam, now: Seconds, still: Seconds) -> None:
        switches, best = self._switches, beam.best
        wrong = best.wrong(switches)
        if self._is_back_at_start(best, wrong, still):
            return
        if self._has_left(best, wrong, still):
            self._suspend()
            self._finish(Stage.LEFT)
            return
        at_rest = self._is_at_rest(best, wrong, still)
        if not wrong and still >= pace.STEADY:
            self._steady = [(reading, reading.cost) for reading in beam.candidates]
            if not self._settled_a_guess:
                self._record.note_position(best.line)
        if self._ending is not None and not self._reopens(self._ending, beam, at_rest):
            if still >= pace.REST and wrong & switches.closed:
                self._suspend()  # analysis; nothing from here on is part of the game
                self._pause = Pause(self._candidate(self._ending), insists=True)
            elif still >= pace.REST and not wrong and best.line.digest == self._ending.digest:
                self._disturbed_since = None
                self._alternatives = self._alternatives_to(beam)
            return
        self._record.show(best.line)
        self._settle(beam, wrong, still)
        if at_rest:
            self._note_rest(best, wrong)
        if not wrong and (still >= pace.REST or best.is_pressed) and self._is_settled():
            self._disturbed_since = None
        self._check_for_strays(best, wrong, now)
        if best.line.ply or self._furthest.line.ply:
            self._stage = Stage.PLAYING
        elif self._to_put_right or self._start_errors() & best.excused:
            self._stage = Stage.SETTING_UP
        else:
            self._stage = Stage.READY

    def _is_settled(self) -> bool:
        return self._record.settled == self._record.line.ply

    def _settle(self, beam: Beam, wrong: Squares, still: Seconds) -> None:
        best, record = beam.best, self._record
        line = best.line
        if wrong & self._switches.closed or (line.step is not None and wrong & line.step.touched):
            return
        if best.retreated and wrong:
            return
        if best.is_pressed or still >= (pace.GUESS_REST if best.is_guess else pace.REST):
            plies = line.ply
        elif not wrong and still >= pace.STEADY and line.ply > 1:
            plies = line.ply - 1
        else:
            return
        settled_before = record.settled
        if record.settle(plies):
            self._settled_a_guess = plies == line.ply and best.is_guess and not best.is_pressed
            for step in line.steps_after(min(settled_before, line.ply - 1)):
                self._switches.explain(step.touched | step.path)
            line.back_to(line.ply - RECENT_PLIES).forget_steps()
            beam.freeze_old_moves()
            self._name_faults(beam)
            if plies == line.ply and line.is_over():
                self._ending = line
                self._note_rest(best, wrong)
                beam.forbid_takebacks(line.ply - 1)
        self._alternatives = self._alternatives_to(beam)
        if self._ending is not None:
            self._rest.alternatives = self._alternatives

    def _alternatives_to(self, beam: Beam) -> tuple[Alternative, ...]:
        best = beam.best
        others = (difference(best.line, rival.line) for rival in beam.rivals())
        return (*best.alternatives, *(other for other in others if other is not None))

    def _name_faults(self, beam: Beam) -> None:
        """Name the switches that every close reading has had wrong for two plies."""
        best, closed = beam.best, self._switches.closed
        wrong = best.excused & ~self._switches.chattering
        if not wrong or best.line.parent is None:
            return
        for line in (best.line, best.line.parent, *(rival.line for rival in beam.rivals())):
            wrong &= line.occupied ^ closed
        self._dead |= wrong & ~closed
        self._stuck |= wrong & closed
        beam.known_faults = self._dead | self._stuck

    def _is_at_rest(self, best: Candidate, wrong: Squares, still: Seconds) -> bool:
        """Whether the best reading is a position of the game, and not a moment in packing up."""
        line = best.line
        if best.needs_reply or wrong & self._switches.closed:
            return False
        if wrong.bit_count() > MOST_PIECES_UNSEEN or (wrong and best.retreated):
            return False
        if best.is_pressed:
            return True
        if best.is_guess:
            return still >= pace.GUESS_REST
        if still >= pace.LONG_REST:
            return True
        if wrong or best.retreated or still < pace.STEADY:
            return False
        if line.is_over() or line.ply > self._furthest.line.ply + MOST_PLIES_WITHOUT_REST:
            return True
        return still >= pace.REST and not scenes.could_be_packing_up(line)

    def _note_rest(self, best: Candidate, wrong: Squares) -> None:
        line, furthest = best.line, self._furthest.line
        self._excused = best.excused
        if line.digest == self._rest.line.digest:
            self._rest.alternatives = self._alternatives
            if not wrong:
                self._rest.left_at = None
            return
        undone = furthest.ply - line.ply if furthest.extends(line) else 0
        # Going back several moves is analysis, until somebody plays on from there.
        if undone > 1:
            self._rest = self._furthest
            return
        self._rest = Rest(line, self._alternatives, self._disturbed_since if wrong else None)
        if not undone:
            self._furthest = self._rest

    def _reopens(self, ending: Line, beam: Beam, at_rest: bool) -> bool:
        """Whether play has gone on after all, from the position before a proved ending."""
        best = beam.best
        if best.line.digest == ending.digest:
            return False
        if best.line.ply < ending.ply and not (self._settled_a_guess and at_rest):
            return False
        if not at_rest and not self._settled_a_guess:
            return False
        self._ending, beam.floor = None, 0
        return True

    def _check_for_strays(self, best: Candidate, wrong: Squares, now: Seconds) -> None:
        switches = self._switches
        old = switches.unchanged_since(wrong, now - pace.LOST + _ROUNDING) if wrong else 0
        if not wrong & self._to_put_right and not (
            old
            and (
                old & switches.closed
                or old.bit_count() > MOST_PIECES_UNSEEN
                or captured_illegally(best, switches)
            )
        ):
            self._to_put_right = 0
            return
        self._to_put_right = wrong
        if best.line.ply and self._plays_on(switches.unchanged_since(wrong, now - pace.STEADY)):
            self._suspend()
            self._give_up()

    def _plays_on(self, wrong: Squares) -> bool:
        """Whether so many pieces are astray that play must have gone on regardless."""
        strays = wrong & self._switches.closed & ~START_SQUARES
        return strays.bit_count() >= 2 and wrong.bit_count() >= 4

    def _give_up(self) -> None:
        if self._pause is not None:
            self._incomplete = True
            self._pause.missed_plies = 0
            self._still_board = self._switches.closed
            self._rest = self._furthest = Rest(
                self._pause.held.line, self._alternatives, self._rest.left_at
            )

    def _has_left(self, best: Candidate, wrong: Squares, still: Seconds) -> bool:
        """Whether the players are showing the result with the kings, or packing up."""
        line, closed = self._rest.line, self._switches.closed
        if not wrong or still < pace.STEADY or not line.ply:
            return False
        if self._incomplete:  # the position is unknown, so go by the number of pieces
            returned = closed.bit_count() - self._still_board.bit_count()
            return returned > scenes.PIECES_SENT_HOME or scenes.is_swept(self._still_board, closed)
        ignored = self._excused | self._faults().squares
        if wrong.bit_count() > 4 and scenes.is_packing_up(line.occupied, closed, ignored):
            return True
        return still >= pace.REST and scenes.shows_result_kings(line, closed, ignored)

    def _is_back_at_start(self, best: Candidate, wrong: Squares, still: Seconds) -> bool:
        """Deal with the start position, unless it has arisen in play."""
        closed = self._switches.closed
        if (closed ^ START_SQUARES).bit_count() > UPSET_SQUARES:
            return False
        ignored = self._excused | self._faults().squares
        plies = self._furthest.line.ply
        if self._pause is None and not best.line.ply and not wrong:
            if not plies and not self._record.line.ply:
                return False
            longest = LONGEST_FALSE_START if best.in_disorder else LONGEST_TAKEBACK_TO_START
            if plies > longest:
                self._rest = self._furthest
                self._finish(Stage.RESET)
            else:
                self._restart()
            return True
        if not wrong & closed or not (plies or self._record.line.ply):
            return False
        if (closed ^ START_SQUARES) & ~ignored and not (
            still >= pace.STEADY
            and wrong.bit_count() > 2
            and scenes.is_nearly_set_up(closed, ignored)
            and scenes.sent_home(best.line.occupied, closed, ignored) >= 2
        ):
            return False
        if self._rest.line.ply > LONGEST_FALSE_START or self._stage is Stage.LEFT:
            self._finish(Stage.RESET)
        else:
            self._restart()
        return True

    def _restart(self) -> None:
        if self._settled_a_guess:
            self._record.replace(self._openings[0])
        else:
            self._record.take_back_to(self._openings[0])
        self._forget_game()

    def _finish(self, stage: Stage) -> None:
        """Go back to the last position at rest."""
        rest = self._rest
        self._stage, self._to_put_right, self._beam = stage, 0, None
        self._alternatives = rest.alternatives
        self._record.replace(rest.line)
        self._disturbed_since = next(
            time for time in (rest.left_at, self._disturbed_since, self._now) if time is not None
        )

    def _suspend(self) -> None:
        """Stop reading moves, and keep the readings to which the board may come back."""
        if self._beam is None:
            return
        best, self._beam = self._beam.best, None
        if self._ending is not None:
            self._pause = Pause(self._candidate(self._ending), insists=True)
            return
        others = [replace(reading, cost=cost) for reading, cost in self._steady]
        line = self._record.line
        if line.digest == best.line.digest and best.is_guess and not best.is_pressed:
            line = line.back_to(self._record.settled)
        if others and not line.extends(others[0].line):
            line = self._rest.line if self._rest.line.ply > others[0].line.ply else others[0].line
        if not line.ply:
            self._restart()
            return
        self._record.show(line)
        self._excused |= best.excused & (line.occupied ^ self._switches.closed)
        plies = range(line.ply, max(0, line.ply - MOST_PLIES_WITHOUT_REST - 1), -1)
        for earlier in (*map(line.back_to, plies), self._rest.line):
            others.append(replace(self._candidate(earlier), cost=best.cost + costs.KEPT_WITHIN))
        self._pause = Pause(self._candidate(line), others, missed_plies=1)

    def _wait_for_return(self, pause: Pause, now: Seconds, still: Seconds) -> None:
        switches, held = self._switches, pause.held
        readings = pause.way_back(switches, still) if still >= pace.STEADY else []
        if readings and (
            self._stage is not Stage.LEFT or readings[0].line.ply >= self._rest.line.ply
        ):
            self._follow_from(readings, now)
            self._stage = Stage.PLAYING
            assert self._beam is not None
            self._follow(self._beam, now, still)
            return
        wrong = held.wrong(switches)
        if self._is_back_at_start(held, wrong, still):
            if self._stage is not Stage.RESET:
                self._wait_for_start(now, still)
        elif self._stage is Stage.LEFT:
            pass
        elif self._has_left(held, wrong, still):
            self._finish(Stage.LEFT)
        elif self._ending is None:
            if pause.insists or self._to_put_right or self._incomplete or still >= pace.LOST:
                self._to_put_right = wrong
            strays = wrong & ~(pause.strays_before & switches.closed)
            if not self._incomplete and still >= pace.REST and self._plays_on(strays):
                self._give_up()

    def _conclude(self, beam: Beam) -> None:
        """Choose the final moves of a game that was closed in mid-stride."""
        switches, best, record = self._switches, beam.best, self._record
        wrong = best.wrong(switches)
        strays = wrong & switches.closed
        ignored = self._excused | self._faults().squares
        if (
            strays & START_SQUARES
            or (wrong & ~strays).bit_count() > MOST_PIECES_UNSEEN
            or (strays and scenes.shows_result_kings(self._rest.line, switches.closed, ignored))
        ):
            self._alternatives = self._rest.alternatives
            record.replace(self._rest.line)
        elif (best.is_guess and not self._is_settled()) or best.needs_reply:
            record.replace(best.line.back_to(best.line.ply - 1))
        elif best.retreated and wrong:  # the last piece moved was in the hand
            record.replace(self._rest.line if self._rest.line.extends(best.line) else best.line)
        else:
            self._alternatives = self._alternatives_to(beam)
            gone = wrong & best.line.movers & ~best.line.kings
            if record.line.ply and switches.unchanged_since(gone | strays, self._now - pace.LOST):
                self._lost_plies.add(record.line.ply)

    def _faults(self) -> Faults:
        chattering = self._switches.chattering
        return Faults(self._dead & ~chattering, self._stuck & ~chattering, chattering)

    def _doubts(self) -> tuple[Doubt, ...]:
        record = self._record
        lost = self._lost_plies | {record.line.ply} if self._incomplete else self._lost_plies
        if not lost and not self._alternatives:
            self._doubts_of = None
            return ()
        grounds = (record.line.digest, record.settled, self._alternatives, frozenset(lost))
        if grounds == self._doubts_of:
            return self.reading.doubts
        self._doubts_of = grounds
        found = {ply: Doubt(ply) for ply in lost if 1 <= ply <= record.line.ply}
        for doubt in self._checker.doubts(record.line, self._alternatives):
            found[doubt.ply] = doubt
        return tuple(found[ply] for ply in sorted(found))

    def _publish(self) -> None:
        record, closed = self._record, self._switches.closed
        wrong = self._to_put_right
        if self._stage is Stage.SETTING_UP and not self._closed:
            wrong = self._start_errors()
        reading = Reading(
            self._stage,
            record.line.white_end if record.line.ply else None,
            record.moves,
            record.settled,
            self._doubts(),
            wrong & ~closed,
            wrong & closed,
            self._incomplete,
            self._disturbed_since,
            record.takebacks,
            record.taken_back_to,
            self._faults(),
        )
        if reading != self.reading:
            self.reading = reading
