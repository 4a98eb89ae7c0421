"""Which switches are not to be believed."""

from chess import Square

from boardctl.model.events import START_SQUARES, Squares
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
    def discounted(self) -> Squares:
        return self.broken | self.suspects | self._switches.chattering

    def start_errors(self) -> Squares:
        """The squares that differ from the start position, known faults apart."""
        switches = self._switches
        return (switches.closed ^ START_SQUARES) & ~(self.broken | switches.chattering)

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
        beam.known_faults = self.broken
