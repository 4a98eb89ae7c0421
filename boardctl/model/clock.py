"""The chess clock, as a value.

Nothing counts down. A turn is charged as the difference of two event times, so nothing drifts.
"""

from msgspec import Struct
from msgspec.structs import replace

from boardctl.model.events import OTHER_END, End, Seconds
from boardctl.model.time_control import Allowance, Period, allowances

LOW_TIME: Seconds = 20


class Face(Struct, frozen=True):
    """One player's side of the clock, as of the start of their turn."""

    control: str
    left: Seconds
    moves: int = 0

    @classmethod
    def fresh(cls, allowance: Allowance) -> "Face":
        return cls(str(allowance), allowance.start)

    @property
    def allowance(self) -> Allowance:
        return allowances(self.control)[0]

    @property
    def period(self) -> Period:
        return self.allowance.after(self.moves)[0]

    @property
    def delay(self) -> Seconds:
        return self.period.bonus if self.period.kind == "d" else 0

    def left_after(self, used: Seconds) -> Seconds:
        return max(0.0, self.left - max(0.0, used - self.delay))

    def moved(self, used: Seconds, moves: int) -> "Face":
        """After a press, with this many moves made: periods go by those, and not by presses."""
        period, granted_before = self.allowance.after(self.moves)
        next_period, granted = self.allowance.after(moves)
        refund = min(used, period.bonus) if period.kind == "b" else 0
        left = self.left_after(used) + refund + granted - granted_before + next_period.increment
        return Face(self.control, round(max(left, 0.001), 3), moves)


class Clock(Struct, frozen=True):
    a: Face
    b: Face
    turn: End
    since: Seconds | None = None  # None while it stands still
    spent: Seconds = 0.0  # of this turn, before `since`

    def face(self, end: End) -> Face:
        return self.a if end == "a" else self.b

    def with_face(self, end: End, face: Face) -> "Clock":
        return replace(self, **{end: face})

    @property
    def running(self) -> bool:
        return self.since is not None

    def used(self, now: Seconds) -> Seconds:
        return self.spent + (0 if self.since is None else max(0.0, now - self.since))

    def left(self, end: End, now: Seconds) -> Seconds:
        return round(self.face(end).left_after(self.used(now) if end == self.turn else 0), 3)

    def delay_left(self, now: Seconds) -> Seconds:
        """Of a simple delay, before this turn starts to cost time."""
        return max(0.0, self.face(self.turn).delay - self.used(now))

    def reaches(self, left: Seconds) -> Seconds | None:
        """When the running side will be down to this much."""
        if self.since is None:
            return None
        face = self.face(self.turn)
        return round(self.since + max(0.0, face.left + face.delay - self.spent - left), 3)

    def stopped(self, now: Seconds) -> "Clock":
        return replace(self, since=None, spent=round(self.used(now), 3))

    def started(self, now: Seconds) -> "Clock":
        return self if self.running else replace(self, since=now)

    @property
    def has_flagged(self) -> bool:
        return not self.running and not self.left(self.turn, 0)

    def switched(self, now: Seconds, moves: int) -> "Clock":
        """Ends the turn of a player who has made this many moves."""
        moved = self.with_face(self.turn, self.face(self.turn).moved(self.used(now), moves))
        return Clock(moved.a, moved.b, OTHER_END[self.turn], now)

    def turned(self) -> "Clock":
        """For players who are each at the other end."""
        return replace(self, a=self.b, b=self.a, turn=OTHER_END[self.turn])

    def handed_to(self, end: End) -> "Clock":
        """Gives a stopped clock's turn to `end`, with no increment for the other side."""
        if end == self.turn:
            return self
        face = replace(self.face(self.turn), left=self.left(self.turn, 0))
        return replace(self.with_face(self.turn, face), turn=end, spent=0.0)

    def adjusted(self, end: End, change: Seconds, now: Seconds) -> "Clock":
        """Adds or takes time, but always leaves a second."""
        change = max(change, 1 - self.left(end, now))
        face = self.face(end)
        return self.with_face(end, replace(face, left=round(face.left + change, 3)))

    def with_odds_exchanged(self) -> "Clock":
        """Each end gets the other's allowance and keeps what it has used."""
        odds = self.b.allowance.start - self.a.allowance.start
        return replace(
            self,
            a=Face(
                self.b.control, max(1.0, self.a.left + odds) if odds else self.a.left, self.a.moves
            ),
            b=Face(
                self.a.control, max(1.0, self.b.left - odds) if odds else self.b.left, self.b.moves
            ),
        )


def clock_text(left: Seconds) -> str:
    """As on the screen: rounded down, with tenths when time is low."""
    if left < LOW_TIME:
        return f"{int(left * 10 + 1e-6) / 10:.1f}"
    minutes, seconds = divmod(int(left), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"
