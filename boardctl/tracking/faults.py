"""Which switches are not to be believed."""

from chess import Square

from boardctl.model.events import Squares
from boardctl.tracking.beam import Beam
from boardctl.tracking.switches import Switches
from boardctl.tracking.view import Faults


class FaultLog:
    """Dead and stuck switches, each remembered until it next changes."""

    def __init__(self, switches: Switches, faults: Faults) -> None:
        self._switches = switches
        self._dead = faults.dead & ~switches.closed
        self._stuck = faults.stuck & switches.closed
        self.suspects: Squares = 0  # excused in this game, but perhaps only off centre

    @property
    def named(self) -> Faults:
        chattering = self._switches.chattering
        return Faults(self._dead & ~chattering, self._stuck & ~chattering, chattering)

    @property
    def broken(self) -> Squares:
        return self._dead | self._stuck

    @property
    def untrusted(self) -> Squares:
        return self.broken | self._switches.chattering

    @property
    def discounted(self) -> Squares:
        return self.broken | self.suspects | self._switches.chattering

    @property
    def excused(self) -> Squares:
        return self.broken | self.suspects

    def suspect(self, squares: Squares) -> None:
        self.suspects |= squares

    def suspect_only(self, squares: Squares) -> None:
        self.suspects = squares

    def name_dead(self, squares: Squares) -> None:
        self._dead |= squares

    def note_change(self, square: Square) -> None:
        others = ~(1 << square)
        self._dead &= others
        self._stuck &= others
        self.suspects &= others

    def learn_from(self, beam: Beam) -> None:
        """Name the switches that every close reading has had wrong for two plies."""
        best, closed = beam.best, self._switches.closed
        wrong = best.excused & ~self._switches.chattering
        if wrong and best.line.parent is not None:
            for line in (best.line, best.line.parent, *(rival.line for rival in beam.rivals())):
                wrong &= line.occupied ^ closed
            self._dead |= wrong & ~closed
            self._stuck |= wrong & closed
