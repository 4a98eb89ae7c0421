"""The ways in which a reading can go on: a move seen, a move guessed, or a takeback."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import chess
from chess import BB_ALL, Square, scan_forward

from boardctl.core.events import Seconds, Squares
from boardctl.core.reading import costs
from boardctl.core.reading.candidate import Candidate
from boardctl.core.reading.choice import surprise
from boardctl.core.reading.evidence import (
    OVERLAP,
    Fit,
    apparent_victims,
    captured_illegally,
    trips_in_flight,
    weigh,
)
from boardctl.core.reading.lines import UNDERPROMOTIONS, Line
from boardctl.core.reading.steps import Step
from boardctl.core.reading.switches import Switches

MOST_WRONG_FOR_A_GUESS = 5


class Proposal(NamedTuple):
    """A move that has been weighed, but not yet played on a board."""

    total: float
    cost: float
    reading: Candidate
    step: Step
    fit: Fit


def seen_moves(
    reading: Candidate, switches: Switches, now: Seconds, focus: Squares
) -> list[Proposal]:
    """The moves through `focus` that need no new fault to explain them."""
    line = reading.line
    wrong = reading.wrong(switches)
    loose = reading.excused | switches.chattering
    origins = (wrong | loose) & line.movers
    if line.board.chess960:  # castling may leave every square of the piece's occupied
        origins |= focus & line.movers & line.wired(line.board.kings | line.board.castling_rights)
    if not origins:
        return []
    shown = wrong | loose
    proposals = []
    for step in line.steps(origins):
        if (
            not step.touched & focus
            or (step.vacated | step.filled) & ~shown
            or step.swapped & wrong
        ):
            continue
        if not step.touched & ~loose or (
            step.swapped & ~loose
            and all(
                switches.changed_at[square] <= reading.acted_at - OVERLAP
                for square in scan_forward(step.swapped)
            )
        ):
            continue
        fit = weigh(reading, step, switches, use_gaps=True)
        if fit is not None and not (fit.landing_unseen and not step.touched & loose):
            if fit.lift_unseen and fit.landing_unseen and not step.touched & wrong:
                continue
            proposals.append(_propose(reading, step, fit, switches, now))
    return proposals


def underpromoted_moves(
    reading: Candidate, switches: Switches, now: Seconds, focus: Squares
) -> list[Proposal]:
    """The moves that are legal only if a queen that was assumed is a lesser piece."""
    proposals = []
    for other in reading.line.underpromoted():
        square = (reading.line.board.queens & ~other.board.queens).bit_length() - 1
        piece = other.board.piece_type_at(square) if square >= 0 else None
        extra = costs.UNDERPROMOTION[UNDERPROMOTIONS.index(piece) if piece else 0]
        rival = replace(reading, line=other, cost=reading.cost + extra)
        proposals += seen_moves(rival, switches, now, focus)
    return proposals


def unseen_steps(
    reading: Candidate, switches: Switches, limit: float, *, must_move: bool
) -> list[Step]:
    """The moves of which the switches may have missed a part, or with `must_move` the whole."""
    line = reading.line
    wrong = reading.wrong(switches)
    spare = limit - reading.cost + reading.refundable
    if spare < 0 or wrong.bit_count() > MOST_WRONG_FOR_A_GUESS:
        return []
    if captured_illegally(reading, switches):
        return []
    origins = wrong & line.movers
    if must_move or wrong & line.waiters:
        origins |= (reading.excused | switches.chattering) & line.movers
    steps = list(line.steps(origins))
    if spare < costs.LANDING_UNSEEN_UNTRIED:
        steps = [step for step in steps if step.touched & (line.waiters | reading.excused)]
    if spare > costs.LIFT_UNSEEN_UNTRIED - costs.GAP.low:
        steps += _from_stuck(reading, switches)
    return steps


def guessed_moves(
    reading: Candidate, steps: list[Step], switches: Switches, now: Seconds, limit: float
) -> list[Proposal]:
    if not steps:
        return []
    lifted = reading.wrong(switches) & reading.line.movers
    trusted = switches.closed & ~(reading.excused | switches.chattering)
    spare = limit - reading.cost
    victims = {s: apparent_victims(reading, s, switches) for s in scan_forward(lifted)}
    trips = {s: trips_in_flight(reading, s, switches) for s in scan_forward(lifted)}
    proposals = []
    for step in steps:
        use_gaps = step.is_castling or bool(trusted >> step.origin & 1)
        fit = weigh(reading, step, switches, use_gaps=use_gaps)
        if fit is None or not (fit.excused or fit.landing_unseen):
            continue
        if victims.get(step.origin, 0) & ~step.touched:
            fit.cost += costs.IGNORES_GAP
        way = step.touched | step.path
        for trip in scan_forward(trips.get(step.origin, 0)):
            if not chess.BB_KING_ATTACKS[trip] & way:
                fit.cost += costs.IGNORES_TRIP
                break
        if fit.cost < spare:
            proposals.append(_propose(reading, step, fit, switches, now))
    return proposals


def _from_stuck(reading: Candidate, switches: Switches) -> Iterator[Step]:
    """The moves that arrive where something happened, from a square where nothing did."""
    line = reading.line
    wrong = reading.wrong(switches)
    arrivals = wrong & switches.closed
    arrivals |= line.waiters & ~switches.unchanged_since(line.waiters, reading.acted_at) & ~wrong
    origins = line.movers & switches.closed & ~(reading.excused | switches.chattering)
    for origin in scan_forward(origins if arrivals else 0):
        if reach(line, origin) & arrivals:
            yield from (step for step in line.steps_from(origin) if arrivals >> step.target & 1)


def reach(line: Line, origin: Square) -> Squares:
    """Where a piece might go, judged quickly and generously."""
    square = origin ^ 63 if line.far_end else origin
    board = line.board
    if board.pawns >> square & 1:
        ahead = chess.BB_KING_ATTACKS[origin] | 1 << origin + 16 | 1 << origin >> 16
        return ahead & ~chess.BB_RANKS[origin >> 3] & BB_ALL
    if board.knights >> square & 1:
        return chess.BB_KNIGHT_ATTACKS[origin]
    if board.kings >> square & 1:
        return chess.BB_KING_ATTACKS[origin] | chess.BB_RANKS[origin >> 3]
    squares = 0
    if not board.rooks >> square & 1:
        squares |= chess.BB_DIAG_ATTACKS[origin][0]
    if not board.bishops >> square & 1:
        squares |= chess.BB_RANKS[origin >> 3] | chess.BB_FILES[origin & 7]
    return squares


def _propose(
    reading: Candidate, step: Step, fit: Fit, switches: Switches, now: Seconds
) -> Proposal:
    cost = reading.cost + fit.cost + surprise(reading.line, step)
    rest = reading.wrong(switches) & ~(step.touched | fit.excused)
    return Proposal(cost + reading.disagreement(rest, switches, now), cost, reading, step, fit)


def play(proposal: Proposal, switches: Switches, known_faults: Squares) -> Candidate:
    total, cost, reading, step, fit = proposal
    line = reading.line
    rest = reading.wrong(switches) & ~(step.touched | fit.excused)
    after = line.after(step)
    # A king that is gone was laid down, unless it could have drawn the game at once.
    laid_down = (
        fit.landing_unseen
        and line.kings & step.vacated
        and not (step.is_castling or after.is_drawn)
    )
    opening = line.ply == 0 or (line.ply == 1 and reading.needs_reply)
    unseen = fit.lift_unseen or fit.landing_unseen
    return Candidate(
        after,
        cost,
        fit.landed,
        step.touched,
        reading.excused | fit.excused,
        reading.alternatives,
        is_guess=fit.landing_unseen,
        needs_reply=bool(
            (
                fit.excused & step.touched
                and not (step.is_castling and fit.assumes_stuck and fit.lifted > reading.acted_at)
            )
            or (fit.lift_unseen and fit.landing_unseen)
            or ((laid_down or (opening and unseen)) and not step.touched & known_faults)
        ),
        shuns_extra=fit.landing_unseen or bool(reading.shuns_extra and rest & switches.closed),
        shuns_missing=fit.assumes_stuck or bool(reading.shuns_missing and rest & ~switches.closed),
        accounts_for=reading.accounts_for,
        has_faults=reading.has_faults or bool(reading.excused | fit.excused),
        total=total,
        hope=total,
    )


def takebacks(
    reading: Candidate, square: Square, time: Seconds, switches: Switches, floor: int
) -> Iterator[Candidate]:
    """The readings in which a change of `square` begins to undo or to amend the last move."""
    line = reading.line
    if line.parent is None or line.step is None or line.ply <= floor:
        return
    bit = 1 << square
    if line.step.touched & bit:
        if not reading.wrong(switches) & bit:
            return
        cost = (
            costs.FURTHER_TAKEBACK
            if reading.retreated
            else costs.TAKEBACK.at(time - reading.acted_at)
        )
        cost += costs.TAKEBACK_AFTER_PRESS if reading.is_pressed else 0.0
    elif _completes_castling(line.parent, line.step, bit):
        cost = costs.CASTLING_IN_HALVES
    else:
        return
    reading = _take_back(reading, line.parent, line.step, time, cost)
    yield reading
    # The moves before it may have been put back first.
    line = reading.line
    while line.parent is not None and line.step is not None and line.ply > floor:
        changed = (line.step.vacated | line.step.filled) & ~reading.excused
        if not changed or changed & ~reading.wrong(switches) or not changed & ~reading.touched:
            return
        cost = costs.TAKEBACK_OUT_OF_ORDER
        reading = _take_back(reading, line.parent, line.step, time, cost)
        reading.in_disorder = True
        yield reading
        line = reading.line


def _completes_castling(before: Line, half: Step, bit: Squares) -> bool:
    if not before.board.castling_rights or not half.touched & chess.BB_BACKRANKS:
        return False
    return any(
        castling.touched & bit and not half.touched & ~castling.touched
        for castling in before.castlings()
    )


def _take_back(reading: Candidate, line: Line, step: Step, time: Seconds, cost: float) -> Candidate:
    return Candidate(
        line,
        reading.cost + cost,
        time,
        step.touched | (reading.touched if reading.acted_at == time else 0),
        reading.excused,
        tuple(a for a in reading.alternatives if a.ply + len(a.moves) <= line.ply + 1),
        has_faults=reading.has_faults,
        undoing=step,
        in_disorder=reading.in_disorder,
    )
