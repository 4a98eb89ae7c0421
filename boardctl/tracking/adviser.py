"""Choose what to tell the players, and keep to it, since each new warning is a beep."""

from boardctl.model.events import Seconds
from boardctl.tracking import missing_pieces, timeouts, wrong_moves
from boardctl.tracking.context import Context
from boardctl.tracking.reading import Reading
from boardctl.tracking.view import Advice


class Adviser:
    def __init__(self, context: Context) -> None:
        self._context = context
        self.advice: Advice | None = None
        self._pressed_at: Seconds | None = None

    def note_press(self, now: Seconds) -> None:
        """The player to move has pressed the clock, though no move of theirs is shown."""
        self._pressed_at = now

    def review(self, best: Reading, now: Seconds) -> None:
        switches = self._context.switches
        is_pressed = self._pressed_at is not None and self._pressed_at >= switches.last_change
        is_steady = now - switches.last_change + timeouts.ROUNDING >= timeouts.STEADY
        if best.line.occupied == switches.closed:
            self.advice = None
        elif (is_steady or is_pressed or best.is_pressed) and not self._still_holds(best):
            self.advice = self._choose(best, now, is_pressed=is_pressed)

    def _still_holds(self, best: Reading) -> bool:
        """An illegal move is pointed out until it is put right, or stands."""
        advice, wrong = self.advice, best.wrong(self._context.switches)
        return bool(advice and advice.kind == "illegal" and not advice.squares & ~wrong)

    def _choose(self, best: Reading, now: Seconds, *, is_pressed: bool) -> Advice | None:
        context, switches = self._context, self._context.switches
        rested = now if is_pressed else now - timeouts.REST + timeouts.ROUNDING
        home = context.start.home_squares(best.line)
        broken = context.faults.broken & ~switches.seen_closed
        advice = wrong_moves.about_castling(best, switches, rested)
        advice = advice or wrong_moves.about_illegal_move(
            best, switches, now, home, is_pressed=is_pressed
        )
        if advice or not context.has_begun:
            return advice
        return (
            wrong_moves.about_en_passant(best, switches, rested)
            or missing_pieces.about_landing(best, switches, now, broken, is_pressed=is_pressed)
            or missing_pieces.about_absence(best, switches, now, broken)
        )
