"""Tells an answer to "Who won?" from a press that was meant for the clock."""

from dataclasses import dataclass

from boardctl.core.phases import Proved, Stopped
from boardctl.core.referee import Referee
from boardctl.model.events import End, Seconds
from boardctl.model.game import GameRecord
from boardctl.model.time_control import NO_CLOCK

START_FOLLOWS: Seconds = 20.0  # a first move this soon after its opponent's tap
LATE_PRESS: Seconds = 5.0  # after an ending, by the player who made the last move


@dataclass(frozen=True, slots=True)
class WinnerTap:
    """An answer that was given with the pieces set up for a game with a clock."""

    time: Seconds
    end: End
    game: int

    def may_be_start(self, now: Seconds) -> bool:
        return now - self.time <= START_FOLLOWS

    def was_start_of(self, game: GameRecord, now: Seconds) -> bool:
        is_next = game.id > self.game and self.may_be_start(now)
        return is_next and game.end_to_move(0) != self.end


class ClockPresses:
    """Watches the presses that come while a question is open."""

    def __init__(self, referee: Referee) -> None:
        self._referee = referee
        self._played_on_at: Seconds | None = None  # the ending since which that has been seen
        self._late_for: Seconds | None = None  # the ending that has had its late press

    def is_for_the_clock(self, end: End, question: GameRecord) -> bool:
        referee = self._referee
        controls = question.time_control, referee.next.options.time_control
        if referee.is_set_up or controls == (NO_CLOCK, NO_CLOCK):
            self._played_on_at = None
            return False
        return self._follows_a_move(end) or self._is_late_press(end)

    def _follows_a_move(self, end: End) -> bool:
        referee = self._referee
        handling, asked_at = referee.handling, referee.asked_at
        if not handling.has_just_landed(referee.now) or handling.began_at < asked_at:
            return False
        game, plies = referee.game, len(referee.tracked.moves)
        is_read = game and plies > game.plies and game.record.end_to_move(plies) != end
        if is_read or not handling.may_be_leaving:
            self._played_on_at = asked_at
        return self._played_on_at == asked_at

    def _is_late_press(self, end: End) -> bool:
        referee = self._referee
        phase, asked_at = referee.phase, referee.asked_at
        if not isinstance(phase, Proved | Stopped) or not phase.game.awaits_press:
            return False
        clock = phase.game.clock
        by_the_board = isinstance(phase, Proved) or (clock and clock.has_flagged)
        is_movers = end != phase.game.end_to_move and referee.now - asked_at <= LATE_PRESS
        if not by_the_board or not is_movers or self._late_for == asked_at:
            return False
        self._late_for = asked_at
        return True
