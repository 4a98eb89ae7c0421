"""Decide what to make of the best reading.

The beam only ranks readings. The follower says when a move is settled, when the players have left
the game, and when to stop reading moves because the board fits nothing. It is always doing one of
three things: waiting for the start position, following a beam, or sitting out a pause.
"""

from dataclasses import replace

from chess import BB_ALL, BB_CENTER

from boardctl.model.events import START_SQUARES, Seconds, Squares
from boardctl.tracking import costs, pace, recovery, scenes
from boardctl.tracking.beam import FROZEN_AFTER_PLIES, RECENT_PLIES, Beam
from boardctl.tracking.candidate import Candidate
from boardctl.tracking.doubts import DoubtList, substitute
from boardctl.tracking.faults import FaultLog
from boardctl.tracking.lines import Line
from boardctl.tracking.pause import Pause
from boardctl.tracking.record import Record
from boardctl.tracking.rests import MOST_PLIES_WITHOUT_REST, Rest, Rests
from boardctl.tracking.strays import captured_illegally
from boardctl.tracking.switches import Change, Switches
from boardctl.tracking.view import Doubt, Stage

UPSET_SQUARES = 7  # with so many wrong, no move is read
LONGEST_TAKEBACK_TO_START = 6  # plies; a longer game that is unwound has been packed up
LONGEST_FALSE_START = 2
MOST_DOUBTS_FOLLOWED = 6
_ROUNDING: Seconds = 1e-6


class Follower:
    def __init__(self, openings: tuple[Line, Line], switches: Switches, faults: FaultLog) -> None:
        self._openings = openings  # with White at either end
        self._switches = switches
        self._faults = faults
        self.record = Record(openings[0])
        self.disturbed_since: Seconds | None = None
        self._forget_game()

    def _forget_game(self) -> None:
        self.stage = Stage.SETTING_UP
        self.doubts = DoubtList()
        self.incomplete = False
        self.to_put_right: Squares = 0
        self.beam: Beam | None = None
        self._pause: Pause | None = None
        self._rests = Rests(Rest(self._openings[0]))
        self._steady: list[tuple[Candidate, float]] = []  # the beam when the board last fitted
        self._still_board = self._switches.closed  # as it was at its last long rest
        self._ending: Line | None = None  # a proved one, shown whatever the pieces do next

    # What the switches did.

    def change(self, change: Change, now: Seconds) -> None:
        if self.disturbed_since is None:
            self.disturbed_since = change.time
        self._rests.note_change(change.time)
        if self.beam is not None:
            self.beam.change(change, now)
            if self.beam.best.wrong(self._switches).bit_count() >= UPSET_SQUARES:
                self.suspend()

    def sit_out_storm(self) -> None:
        self.suspend()
        if self._pause is not None and self._pause.missed_plies:
            self._pause.missed_plies = recovery.MOST_PLIES

    def suspend(self) -> None:
        """Stop reading moves, and keep the readings to which the board may come back."""
        if self.beam is None:
            return
        best, self.beam = self.beam.best, None
        if self._ending is not None:
            self._pause = Pause(self._candidate(self._ending), insists=True)
            return
        others = [replace(reading, cost=cost) for reading, cost in self._steady]
        line, rested = self.record.line, self._rests.last.line
        if best.is_guess and not best.is_pressed and not rested.extends(line):
            line = line.back_to(self.record.settled)
        if others and not line.extends(others[0].line):
            line = others[0].line
        if not line.ply:
            self._restart()
            return
        self.record.show(line)
        self._faults.suspects |= best.excused & (line.occupied ^ self._switches.closed)
        plies = range(line.ply, max(0, line.ply - MOST_PLIES_WITHOUT_REST - 1), -1)
        for earlier in (*map(line.back_to, plies), rested):
            others.append(replace(self._candidate(earlier), cost=best.cost + costs.KEPT_WITHIN))
        self._pause = Pause(self._candidate(line), others, missed_plies=1)

    def review(self, now: Seconds) -> None:
        if self._switches.in_storm or self.stage is Stage.RESET:
            return
        still = now - self._switches.last_change + _ROUNDING
        if self.beam is not None:
            self._follow(self.beam, now, still)
        if self._pause is not None:
            self._wait_for_return(self._pause, now, still)
        if self.beam is None and self.stage is Stage.SETTING_UP:
            self._wait_for_start(now, still)
        if still >= pace.LONG_REST:
            self._still_board = self._switches.closed

    # What the rest of the core says.

    def resume(self, line: Line, doubts: tuple[Doubt, ...], incomplete: bool, now: Seconds) -> None:
        self.doubts.restore(doubts)
        if incomplete:  # that ply stays marked only for as long as the game stays incomplete
            self.doubts.lost_plies -= {line.ply}
        self.stage, self.incomplete = Stage.PLAYING, incomplete
        self._hold(line)
        held = self._candidate(line)
        self._pause = pause = Pause(held, self._with_rivals(held))
        pause.strays_before = self._switches.closed
        if not incomplete and self._ending is None:
            pause.missed_plies, pause.may_amend = recovery.MOST_PLIES, True
        if held.wrong(self._switches):
            self._rests.last.left_at = self.disturbed_since = now
            if not self._faults.start_errors():
                self._end_at_rest(Stage.RESET, now)
                return
        if readings := pause.way_back(self._switches, pace.REST):
            self._follow_from(readings, now)

    def take_back(self, line: Line) -> None:
        self.record.replace(self.record.line)
        self.record.ends_in_guess = False
        self.record.take_back_to(line)
        if line.ply == 0:
            self._forget_game()
            return
        self.doubts.drop(range(line.ply + 1, line.ply + 2))
        self.stage, self.incomplete, self.beam = Stage.PLAYING, False, None
        self._hold(line)
        self._pause = Pause(self._candidate(line), insists=True)
        self._pause.strays_before = self._switches.closed

    def correct(self, line: Line, plies: range, now: Seconds) -> None:
        before, left_at = self.record.line, self._rests.last.left_at
        self.doubts.drop(plies)
        # The player may have named the square on which an off-centre piece stands.
        self._faults.suspects |= line.occupied & ~before.occupied & ~self._switches.closed
        self._hold(line)
        self._rests.last.left_at = left_at
        reading = self._candidate(line)
        if self._pause is not None:
            self._pause = replace(self._pause, held=reading, others=[])
        elif self.beam is not None:
            best = self.beam.best
            if best.line.digest == before.digest:  # the next move may be under way
                reading.acted_at, reading.touched = best.acted_at, best.touched
                reading.excused |= best.excused
            self._follow_from(self._with_rivals(reading), now)

    def close(self, now: Seconds) -> None:
        if self.beam is not None and self._ending is None:
            self._conclude(self.beam, now)
        self.record.replace(self.record.line)
        self.beam, self.to_put_right = None, 0

    # Waiting for the start position.

    def _wait_for_start(self, now: Seconds, still: Seconds) -> None:
        faults = self._faults
        wrong = faults.start_errors()
        # While a square is wrong, the pieces may still be on their way.
        is_steady = still >= pace.STEADY or not wrong & ~faults.suspects
        if is_steady and scenes.is_nearly_set_up(self._switches.closed, faults.named.squares):
            faults.suspects = wrong
            self._follow_from([self._candidate(line) for line in self._openings], now)
            self.stage = Stage.SETTING_UP if wrong else Stage.READY
            self.disturbed_since = None

    # Following a beam.

    def _follow(self, beam: Beam, now: Seconds, still: Seconds) -> None:
        switches, best = self._switches, beam.best
        wrong = best.wrong(switches)
        if self._is_back_at_start(best, wrong, now, still):
            return
        if self._has_left(wrong, still):
            self.suspend()
            self._end_at_rest(Stage.LEFT, now)
            return
        if not wrong and still >= pace.STEADY:
            self._steady = [(reading, reading.cost) for reading in beam.candidates]
            self.record.note_position(best.line)
        is_rest = self._rests.is_rest(best, wrong, switches.closed, still)
        if self._ending is not None and best.line.digest != self._ending.digest:
            if not self._reopens(self._ending, best, is_rest):
                self._watch_for_analysis(wrong, still)
                return
            self._ending, beam.floor = None, 0
        is_unwound = self._rests.is_unwound(best)
        if is_unwound:
            self.disturbed_since = self._rests.furthest.left_at or self.disturbed_since
            self._rests.last = self._rests.furthest
        if is_unwound or (best.in_disorder and still < pace.REST and not self._is_shown(best)):
            self.record.show(self.record.confirmed)  # this may be packing up
            self._watch_for_strays(best, wrong, now)
            return
        self.record.show(best.line)
        self._settle(beam, wrong, still)
        if is_rest or self._ending is not None:
            self._note_rest(beam, wrong)
        is_settled = self.record.settled == best.line.ply
        if is_settled and not wrong and (still >= pace.REST or best.is_pressed):
            self.disturbed_since = None
        if self._ending is not None:
            self._watch_for_analysis(wrong, still)
        else:
            self._watch_for_strays(best, wrong, now)
        if best.line.ply or self._rests.furthest.line.ply:
            self.stage = Stage.PLAYING
        elif self.to_put_right or self._faults.start_errors() & best.excused:
            self.stage = Stage.SETTING_UP
        else:
            self.stage = Stage.READY

    def _is_shown(self, reading: Candidate) -> bool:
        return reading.line.digest == self.record.line.digest

    def _settle(self, beam: Beam, wrong: Squares, still: Seconds) -> None:
        best, record = beam.best, self.record
        line = best.line
        last_squares = BB_ALL if line.step is None or best.retreated else line.step.touched
        if wrong & (self._switches.closed | last_squares):
            return
        is_guess = best.is_guess and not best.is_pressed
        if best.is_pressed or still >= (pace.GUESS_SETTLED if is_guess else pace.REST):
            plies = line.ply
        elif not wrong and still >= pace.STEADY and line.ply > 1:
            plies, is_guess = line.ply - 1, False
        else:
            return
        settled_before = record.settled
        if record.settle(plies, is_guess=is_guess):
            for step in line.steps_after(min(settled_before, line.ply - 1)):
                self._switches.explain(step.touched | step.path)
            line.back_to(line.ply - RECENT_PLIES).forget_steps()
            beam.freeze_old_moves()
            self._faults.learn_from(beam)
            if plies == line.ply and line.is_over():
                self._ending = line
                beam.forbid_takebacks(line.ply - 1)
        self.doubts.alternatives = beam.alternatives()

    def _note_rest(self, beam: Beam, wrong: Squares) -> None:
        best, last = beam.best, self._rests.last
        self._faults.suspects = best.excused
        left_at = last.left_at if last.line.digest == best.line.digest else self.disturbed_since
        if self.record.settled < best.line.ply:
            self.doubts.alternatives = beam.alternatives()
        self._rests.note(
            Rest(
                best.line,
                self.doubts.alternatives,
                may_lack_a_move=beam.has_unshown_move(),
                left_at=left_at if wrong else None,
            )
        )

    def _reopens(self, ending: Line, best: Candidate, is_rest: bool) -> bool:
        """Whether play has gone on after all, from the position before a proved ending."""
        if self.record.ends_in_guess:
            return is_rest or best.line.ply >= ending.ply
        return is_rest and best.line.ply >= ending.ply

    def _watch_for_analysis(self, wrong: Squares, still: Seconds) -> None:
        if still >= pace.REST and wrong & self._switches.closed:
            self.suspend()

    def _watch_for_strays(self, best: Candidate, wrong: Squares, now: Seconds) -> None:
        switches = self._switches
        old = switches.unchanged_since(wrong, now - pace.LOST + _ROUNDING) if wrong else 0
        is_lost = wrong & self.to_put_right or (
            old & switches.closed
            or old.bit_count() > scenes.MOST_PIECES_UNSEEN
            or (old and captured_illegally(best, switches))
        )
        self.to_put_right = scenes.to_put_right(best.line, wrong) if is_lost else 0
        if is_lost and best.line.ply:
            steady = switches.unchanged_since(wrong, now - pace.STEADY + _ROUNDING)
            if scenes.is_played_on(steady, switches.closed):
                self.suspend()
                self._give_up()

    def _conclude(self, beam: Beam, now: Seconds) -> None:
        """Choose the final moves of a game that was closed in mid-stride."""
        switches, best, rest = self._switches, beam.best, self._rests.last
        wrong = best.wrong(switches)
        strays = wrong & switches.closed
        if (
            strays & START_SQUARES
            or (wrong ^ strays).bit_count() > scenes.MOST_PIECES_UNSEEN
            or scenes.shows_result_kings(rest.line, switches.closed, self._faults.discounted)
            or (wrong and best.retreated and rest.line.extends(best.line))
            or self._rests.is_unwound(best)
        ):
            self.doubts.alternatives = rest.alternatives
            self.record.replace(rest.line)
            if self.to_put_right and strays & ~(START_SQUARES | BB_CENTER):
                self.doubts.lost_plies |= {rest.line.ply}
        elif best.is_guess and not best.is_pressed and not rest.line.extends(best.line):
            self.record.replace(best.line.back_to(best.line.ply - 1))  # it was still in the hand
        else:
            self.doubts.alternatives = beam.alternatives()
            gone = wrong & best.line.movers & ~best.line.kings
            if switches.unchanged_since(gone | strays, now - pace.LOST) or beam.has_unshown_move():
                self.doubts.lost_plies |= {best.line.ply}

    # Sitting out a pause.

    def _wait_for_return(self, pause: Pause, now: Seconds, still: Seconds) -> None:
        switches = self._switches
        readings = pause.way_back(switches, still) if still >= pace.STEADY else []
        is_left = self.stage is Stage.LEFT
        if readings and not (is_left and readings[0].line.ply < self._rests.last.line.ply):
            self.stage = Stage.PLAYING
            self._follow(self._follow_from(readings, now), now, still)
            return
        wrong = pause.held.wrong(switches)
        if self._is_back_at_start(pause.held, wrong, now, still) or is_left:
            return
        if self._has_left(wrong, still):
            self._end_at_rest(Stage.LEFT, now)
        elif self._ending is None:
            if pause.insists or self.to_put_right or self.incomplete or still >= pace.LOST:
                self.to_put_right = wrong
            strays = wrong & ~(pause.strays_before & switches.closed)
            if still >= pace.REST and scenes.is_played_on(strays, switches.closed):
                self._give_up()

    def _give_up(self) -> None:
        if self._pause is not None and not self.incomplete:
            self.incomplete = True
            self._pause.missed_plies = 0
            self._still_board = self._switches.closed
            line, left_at = self._pause.held.line, self._rests.last.left_at
            self._rests = Rests(Rest(line, self.doubts.alternatives, left_at=left_at))

    # Leaving the game.

    def _has_left(self, wrong: Squares, still: Seconds) -> bool:
        """Whether the players are showing the result with the kings, or packing up."""
        line, closed = self._rests.last.line, self._switches.closed
        if not wrong or still < pace.STEADY or not line.ply:
            return False
        if self.incomplete:  # the position is unknown, so go by the number of pieces
            returned = closed.bit_count() - self._still_board.bit_count()
            return returned > scenes.PIECES_SENT_HOME or scenes.is_swept(self._still_board, closed)
        ignored = self._faults.discounted
        if wrong.bit_count() > 4 and scenes.is_packing_up(line.occupied, closed, ignored):
            return True
        return still >= pace.REST and scenes.shows_result_kings(line, closed, ignored)

    def _is_back_at_start(
        self, best: Candidate, wrong: Squares, now: Seconds, still: Seconds
    ) -> bool:
        """End or drop the game if the pieces are set up again, other than by legal moves."""
        closed, ignored = self._switches.closed, self._faults.discounted
        plies = self._rests.furthest.line.ply
        errors = (closed ^ START_SQUARES) & ~ignored
        if errors.bit_count() > scenes.MOST_PIECES_UNSEEN or not (plies or self.record.line.ply):
            return False
        if not best.line.ply and not wrong:
            longest = LONGEST_FALSE_START if best.in_disorder else LONGEST_TAKEBACK_TO_START
            was_a_game = plies > longest
        elif wrong & closed and (
            not errors
            or (
                still >= pace.STEADY
                and wrong.bit_count() > 2
                and scenes.is_nearly_set_up(closed, ignored)
                and scenes.sent_home(best.line.occupied, closed, ignored) >= 2
            )
        ):
            was_a_game = plies > LONGEST_FALSE_START or self.stage is Stage.LEFT
        else:
            return False
        if was_a_game:
            self._end_at_rest(Stage.RESET, now)
        else:
            self._restart()
        return True

    def _restart(self) -> None:
        self.record.take_back_to(self._openings[0])
        self._forget_game()

    def _end_at_rest(self, stage: Stage, now: Seconds) -> None:
        rest = self._rests.last
        self.stage, self.to_put_right, self.beam = stage, 0, None
        if stage is Stage.RESET:
            self._pause = None
        self.doubts.alternatives = rest.alternatives
        if rest.may_lack_a_move:
            self.doubts.lost_plies |= {rest.line.ply}
        self.record.replace(rest.line)
        times = (rest.left_at, self.disturbed_since, now)
        self.disturbed_since = next(time for time in times if time is not None)

    # Starting afresh from a known line.

    def _hold(self, line: Line) -> None:
        """Take `line` as the game so far, on other grounds than the switches."""
        self.record.replace(line)
        self._rests = Rests(Rest(line, self.doubts.alternatives))
        self._steady = []
        self._ending = line if line.is_over() else None

    def _candidate(self, line: Line) -> Candidate:
        excused = self._faults.suspects | self._faults.broken
        began = self._switches.last_change
        return Candidate(line, 0.0, began, BB_ALL, excused, self.doubts.alternatives)

    def _with_rivals(self, reading: Candidate) -> list[Candidate]:
        """A reading and a rival for each recent doubt, so that later moves can still settle it."""
        line, closed = reading.line, self._switches.closed
        recent = [a for a in reading.alternatives if line.ply - a.ply < FROZEN_AFTER_PLIES]
        readings = [reading]
        for other in recent[-MOST_DOUBTS_FOLLOWED:]:
            if rival := substitute(line, other):
                excused = reading.excused | rival.occupied & ~line.occupied & ~closed
                readings.append(
                    replace(reading, line=rival, cost=costs.DOUBT_WITHIN, excused=excused)
                )
        return readings

    def _follow_from(self, readings: list[Candidate], now: Seconds) -> Beam:
        self.beam = beam = Beam(readings, self._switches, now)
        beam.known_faults = self._faults.broken
        if self._ending is not None:
            beam.floor = self._ending.ply - 1
        self._pause, self.incomplete, self.to_put_right = None, False, 0
        return beam
