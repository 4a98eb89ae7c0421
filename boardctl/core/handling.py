"""How the pieces have been handled lately, whether or not the tracker can follow it."""

from chess import BB_CENTER

from boardctl.model.events import START_SQUARES, Seconds, Squares

BETWEEN_MOVES: Seconds = 1.5  # of stillness; in packing up, the pieces follow faster
PRESS_FOLLOWS: Seconds = 2.5  # a landing
SQUARES_IN_A_MOVE = 4  # at most, in castling


class Handling:
    def __init__(self, now: Seconds, closed: Squares) -> None:
        self.closed = closed
        self.changed_at = now  # by a switch that is believed
        self.was_touched = False
        self.touched_at = now  # that, or a button
        self.began_at = now  # the latest run of changes
        self._before = closed  # as it was then
        self._landed_at: Seconds | None = None

    def see(self, now: Seconds, closed: Squares, ignored: Squares) -> None:
        before, self.closed = self.closed, closed
        if changed := (before ^ closed) & ~ignored:
            if now - self.changed_at >= BETWEEN_MOVES or self.touched_at > self.changed_at:
                self.began_at, self._before = now, before
            self.changed_at = self.touched_at = now
            self.was_touched = True
            self._landed_at = now if changed & closed else None

    def note_press(self, now: Seconds) -> None:
        self.touched_at, self._landed_at = now, None

    def has_just_landed(self, now: Seconds) -> bool:
        """Whether a piece has just been put down, after no more than a move's handling."""
        is_recent = self._landed_at is not None and now - self._landed_at <= PRESS_FOLLOWS
        return is_recent and (self._before ^ self.closed).bit_count() <= SQUARES_IN_A_MOVE

    @property
    def may_be_leaving(self) -> bool:
        """Whether the latest handling sent a piece home, or both kings to the centre."""
        filled, vacated = self.closed & ~self._before, self._before & ~self.closed
        went_home = (filled & START_SQUARES).bit_count() > (vacated & START_SQUARES).bit_count()
        return went_home or (filled & BB_CENTER).bit_count() == 2
