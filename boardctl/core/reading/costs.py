"""The table of costs by which readings are ranked.

A cost is roughly minus the natural logarithm of a chance: 2.3 is one time in ten and 7 is one
in a thousand. A reading pays for each move it holds, and for everything the switches did that
its moves leave unexplained. Only differences between readings matter.
"""

from dataclasses import dataclass
from typing import Final

from boardctl.core.events import Seconds


@dataclass(frozen=True, slots=True)
class Ramp:
    """A cost that is `low` up to `start` seconds, and rises evenly to `high` at `end`."""

    start: Seconds
    low: float
    end: Seconds
    high: float

    def at(self, seconds: Seconds) -> float:
        if seconds <= self.start:
            return self.low
        if seconds >= self.end:
            return self.high
        return self.low + (self.high - self.low) * (seconds - self.start) / (self.end - self.start)


# A square that disagrees with the reading, by how long it has done so.
MISSING: Final = Ramp(0.8, 2.5, 2.5, 7.0)  # a piece in the hand, knocked over or off centre
EXTRA: Final = Ramp(0.1, 4.5, 1.5, 9.0)  # a switch closed with no piece to close it

# A disagreement that ended by itself. A move that explains it gets the cost back.
GAP: Final = Ramp(0.6, 4.5, 2.5, 6.0)  # a piece lifted and put back
TRIP: Final = Ramp(0.05, 3.0, 0.6, 5.0)  # an empty square closed for a moment

# The timing of a move.
HELD: Final = Ramp(1.3, 0.0, 4.0, 3.5)  # from lifting to landing
LANDED_BEFORE_LIFT: Final = Ramp(0.2, 0.0, 1.0, 7.0)  # a short slide closes two switches at once
EARLY_LIFT: Final = Ramp(0.0, 0.7, 1.0, 2.5)  # before the move that it answers had landed
EARLY_LANDING: Final = Ramp(0.0, 2.0, 0.8, 8.0)  # likewise; any earlier is out of turn
BRIEF_STAY: Final = Ramp(0.15, 3.5, 0.4, 0.0)  # the piece left its new square this soon
SLIDE: Final = 1.0
SLIDE_SKIPS_SQUARE: Final = 2.5

# A part of a move that the switches did not show.
VICTIM_NEVER_OPENS: Final = 2.3
LANDING_UNSEEN: Final = 5.8  # off centre, on a switch that has closed in this game
LANDING_UNSEEN_UNTRIED: Final = 5.0  # on one that has not, and so may be dead
LANDING_UNSEEN_AGAIN: Final = 4.0  # off centre twice running, or the switch has died since
LIFT_UNSEEN: Final = 9.5  # from a switch that has opened in this game
LIFT_UNSEEN_UNTRIED: Final = 6.5  # from one that has not, and so may be stuck
BROKEN_SWITCH: Final = 0.5  # on a switch that the reading has already paid for
SWAPPED_IN_TURN: Final = 8.0  # castling in place, but king and rook were never both in the air

# Changes of mind.
TAKEBACK: Final = 4.0
TAKEBACK_OUT_OF_ORDER: Final = 3.0  # on top of that
CASTLING_IN_HALVES: Final = 1.0  # the first half was a legal move in itself
UNDERPROMOTION: Final = (4.0, 4.2, 4.4)  # rook, knight, bishop

# The clock was pressed by a player who, in this reading, has not moved.
PRESS_WITHOUT_MOVE: Final = 3.0

# Which move a player would choose.
RECAPTURE: Final = 0.3
WINNING_CAPTURE: Final = 0.8  # gains two pawns or more
PAWN_GAINED: Final = 1.6
EVEN_CAPTURE: Final = 2.2
LOSING_CAPTURE: Final = 4.5
RUINOUS_CAPTURE: Final = 5.5  # loses more than a minor piece
CASTLING: Final = 1.5
QUIET_MOVE: Final = 3.2
ANSWER_TO_CHECK: Final = 1.5
ESCAPE: Final = 2.0  # a quiet move by a piece that could be taken at a profit
HANGS_PIECE: Final = 2.2  # on top of a quiet move

# How far behind the best a reading may fall.
KEPT_WITHIN: Final = 13.0
KEPT_LONG_WITHIN: Final = 9.0  # once several moves have followed the point where it differs
DOUBT_WITHIN: Final = 3.0
