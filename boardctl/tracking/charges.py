"""What each reading pays for a change, a press or a wrong square that no move explains."""

from boardctl.model.events import End, Seconds, Squares
from boardctl.tracking import costs, pace
from boardctl.tracking.candidate import Candidate
from boardctl.tracking.evidence import return_refund, slide_to
from boardctl.tracking.switches import Change, Switches

SQUARES_IN_A_MOVE = 3  # the piece, its victim, and a square on the way


def charge_change(readings: list[Candidate], change: Change, switches: Switches) -> None:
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
            _withdraw_excuse(reading, bit, agrees, switches)
        elif agrees:
            is_part_of_takeback = reading.touched & bit and before <= reading.acted_at
            if not is_part_of_takeback:
                reading.cost += lapse
                reading.refundable += lapse
                if rested_astray and reading.wrong(switches) & switches.closed:
                    reading.cost += costs.TWO_ASTRAY
            if way_home:
                reading.cost -= return_refund(reading, way_home, switches)
        elif reading.needs_reply and _lays_other_king_down(reading, bit, time):
            reading.needs_reply = False


def charge_brief_stay(readings: list[Candidate], change: Change, switches: Switches) -> None:
    """Charge the readings whose last piece has moved on too soon to have been put down."""
    time, square = change
    bit = 1 << square
    if not switches.closed & bit:
        for reading in readings:
            if _was_put_down_last(reading, bit):
                arrived = max(switches.changed_before[square], reading.acted_at)
                reading.cost += costs.BRIEF_STAY.at(time - arrived)


def charge_press(readings: list[Candidate], end: End, now: Seconds) -> None:
    for reading in readings:
        line = reading.line
        if line.end_to_move == end:
            reading.cost += costs.PRESS_WITHOUT_MOVE if reading.is_overdue(now) else 0.0
        elif line.step is not None and not reading.retreated:
            reading.cost += costs.PRESS_AGAIN if reading.is_pressed else 0.0
            reading.is_pressed = True
            # A player may lay the king down and then stop the clock.
            if line.ply > 1 and not line.step.filled & line.kings:
                reading.needs_reply = False


def price(readings: list[Candidate], switches: Switches, now: Seconds) -> None:
    """Bring `total` and `hope` up to date with the squares that are wrong now."""
    is_busy = now - switches.last_change < pace.GUESS_REST
    for reading in readings:
        wrong = reading.wrong(switches)
        if not wrong:
            reading.total = reading.hope = reading.cost
            reading.refundable = 0.0
            continue
        disagreement = reading.disagreement(wrong, switches, now)
        reading.total = reading.hope = reading.cost + disagreement
        if is_busy and wrong.bit_count() <= SQUARES_IN_A_MOVE:
            reading.hope -= reading.refundable + max(0.0, disagreement - costs.MOVE_UNDER_WAY)
        else:
            reading.refundable = 0.0


def _was_put_down_last(reading: Candidate, bit: Squares) -> bool:
    if reading.undoing is not None:
        return bool(reading.undoing.vacated & bit)
    return reading.line.step is not None and bool(reading.line.step.filled & bit)


def _withdraw_excuse(reading: Candidate, bit: Squares, agrees: bool, switches: Switches) -> None:
    """The switch works after all."""
    was_untried = switches.changed_before[bit.bit_length() - 1] <= switches.game_began
    reading.excused ^= bit
    if was_untried and not reading.blames_a_switch(switches):
        reading.cost += costs.LANDING_UNSEEN - costs.LANDING_UNSEEN_UNTRIED
    if agrees and reading.is_guess and reading.touched & reading.line.occupied & bit:
        reading.is_guess = False
        reading.needs_reply = reading.needs_reply and reading.line.ply == 1


def _lays_other_king_down(reading: Candidate, bit: Squares, time: Seconds) -> bool:
    """If so, the king that left long before was not laid down, and did capture."""
    line = reading.line
    return bool(
        line.step is not None
        and line.step.swapped & line.kings
        and bit & line.kings & line.movers
        and time - reading.acted_at > pace.GUESS_SETTLED
    )
