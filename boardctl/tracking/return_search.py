"""While the board is far from every reading, no move is read. This waits for it to come back."""

from dataclasses import dataclass, field

from chess import BB_ALL

from boardctl.model.events import Seconds, Squares
from boardctl.tracking import costs, timeouts
from boardctl.tracking.board_patterns import MOST_PIECES_UNSEEN
from boardctl.tracking.lines import Line
from boardctl.tracking.reading import Reading
from boardctl.tracking.recovery import continuations
from boardctl.tracking.switches import Switches


@dataclass(frozen=True, slots=True)
class ReturnSearch:
    held: Reading  # the reading to show, and to guide the pieces back to
    others: list[Reading] = field(default_factory=list)  # from which play may also go on
    missed_plies: int = 0  # how many moves may have been made unobserved
    may_amend: bool = False  # the last move may not have been finished
    insists: bool = False  # every piece must be seen
    extra_before: Squares = 0  # extra pieces that are no sign of play going on

    def readings(self, switches: Switches, still: Seconds) -> list[Reading]:
        """The readings from which to follow the game again; none while the board fits none."""
        held = self.held
        for readings in (self.others, [held]):
            if fitting := [reading for reading in readings if not reading.wrong(switches)]:
                return [_afresh(reading, reading.line, switches) for reading in fitting]
        if still < timeouts.REST:
            return []
        ignored = held.excused | switches.chattering
        lines = continuations(held.line, switches.closed, ignored, self.missed_plies)
        amended = self._amended(switches.closed, ignored)
        if len(lines or amended) == 1:
            found, *others = (
                _afresh(held, line, switches) for line in (*lines, *amended, held.line)
            )
            for runner_up in others:
                runner_up.charge(costs.DOUBT_WITHIN)
            return [found, *others]
        wrong = held.wrong(switches)
        if lines or self.insists or still < timeouts.LONG_REST or wrong & switches.closed:
            return []
        if wrong.bit_count() > MOST_PIECES_UNSEEN:
            return []
        return [_afresh(held, held.line, switches)]

    def _amended(self, closed: Squares, ignored: Squares) -> list[Line]:
        before = self.held.line.parent
        if not self.may_amend or before is None:
            return []
        if not (before.occupied ^ closed) & ~ignored:
            return [before]
        lines = continuations(before, closed, ignored, self.missed_plies)
        return [line for line in lines if not line.extends(self.held.line)]


def _afresh(reading: Reading, line: Line, switches: Switches) -> Reading:
    """A reading that claims nothing that the switches have done so far."""
    return Reading(
        line, reading.cost, switches.last_change, BB_ALL, reading.excused, reading.alternatives
    )
