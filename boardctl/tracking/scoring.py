"""What each reading pays for a change or a wrong square that no move explains."""

from boardctl.model.events import Seconds, Squares
from boardctl.tracking import costs, timeouts
from boardctl.tracking.evidence import return_refund, slide_to
from boardctl.tracking.reading import Reading
from boardctl.tracking.switches import SwitchChange, Switches


def charge_change(readings: list[Reading], change: SwitchChange, switches: Switches) -> None:
    """Charge the readings for which this change ends a disagreement."""
    time, square = change
    bit = 1 << square
    before = switches.changed_before[square]
    lasted = time - before
    is_closed = switches.closed & bit
    lapse = (
        costs.GAP.at(lasted) if is_closed else costs.TRIP.at(lasted) + costs.LINGERING.at(lasted)
    )
    rested_astray = not is_closed and lasted > costs.TRIP.end
    way_home = slide_to(square, switches) if is_closed else []
    for reading in readings:
        agrees = reading.line.occupied & bit == is_closed
        if reading.excused & bit:
            reading.withdraw_excuse(bit, agrees, switches)
        elif agrees:
            is_part_of_takeback = reading.touched & bit and before <= reading.acted_at
            if not is_part_of_takeback:
                reading.charge_lapse(lapse)
                if rested_astray and reading.wrong(switches) & switches.closed:
                    reading.charge(costs.TWO_ASTRAY)
            if way_home:
                reading.charge(-return_refund(reading, way_home, switches))
        elif reading.needs_reply and _lays_other_king_down(reading, bit, time):
            reading.waive_reply()


def charge_brief_stay(readings: list[Reading], change: SwitchChange, switches: Switches) -> None:
    """Charge the readings whose last piece has moved on too soon to have been put down."""
    time, square = change
    bit = 1 << square
    if not switches.closed & bit:
        for reading in readings:
            if _was_put_down_last(reading, bit):
                arrived = max(switches.changed_before[square], reading.acted_at)
                reading.charge(costs.BRIEF_STAY.at(time - arrived))


def price(readings: list[Reading], switches: Switches, now: Seconds) -> None:
    is_busy = now - switches.last_change < timeouts.GUESS_REST
    for reading in readings:
        reading.price(switches, now, is_busy)


def _was_put_down_last(reading: Reading, bit: Squares) -> bool:
    if reading.undoing is not None:
        return bool(reading.undoing.vacated & bit)
    return reading.line.step is not None and bool(reading.line.step.filled & bit)


def _lays_other_king_down(reading: Reading, bit: Squares, time: Seconds) -> bool:
    """If so, the king that left long before was not laid down, and did capture."""
    line = reading.line
    return bool(
        line.step is not None
        and line.step.swapped & line.kings
        and bit & line.kings & line.movers
        and time - reading.acted_at > timeouts.GUESS_SETTLED
    )
