"""Recognise what players do with the pieces when they are not playing."""

import chess

from boardctl.model.events import START_SQUARES, Squares
from boardctl.tracking.lines import Line

SWEPT_PIECES = 7  # more than a sleeve knocks over
PIECES_SENT_HOME = 3
MOST_PIECES_UNSEEN = 2


def is_nearly_set_up(closed: Squares, ignored: Squares) -> bool:
    """Whether a game could start: two pieces unseen at most, or one switch closed too many."""
    wrong = (closed ^ START_SQUARES) & ~ignored
    return wrong.bit_count() <= (1 if wrong & closed else MOST_PIECES_UNSEEN)


def sent_home(before: Squares, closed: Squares, ignored: Squares) -> int:
    """How many squares of the start position have been filled."""
    return (closed & ~before & START_SQUARES & ~ignored).bit_count()


def is_swept(before: Squares, closed: Squares) -> bool:
    return before.bit_count() - closed.bit_count() >= SWEPT_PIECES


def is_packing_up(before: Squares, closed: Squares, ignored: Squares) -> bool:
    strays = closed & ~before & ~START_SQUARES & ~ignored & ~chess.BB_CENTER
    going_home = sent_home(before, closed, ignored) >= PIECES_SENT_HOME + 2 * strays.bit_count()
    return going_home or is_swept(before, closed)


def shows_result_kings(line: Line, closed: Squares, ignored: Squares) -> bool:
    """Whether both kings stand in the centre, where no legal move can bring them together."""
    kings = line.kings
    gone = kings & ~closed & ~ignored
    arrived = closed & ~line.occupied & ~ignored
    if kings & ~(gone | ignored | chess.BB_CENTER) or arrived & ~chess.BB_CENTER:
        return False
    # One king may have taken the other's square, or that of a piece moved out of its way.
    moved = line.occupied & ~closed & ~ignored
    in_centre = arrived | kings & closed & chess.BB_CENTER
    return bool(gone) and not moved & ~kings & ~chess.BB_CENTER and in_centre.bit_count() >= 2


def is_played_on(wrong: Squares, closed: Squares) -> bool:
    """Whether so many pieces are astray that play must have gone on from an illegal move."""
    strays = wrong & closed
    return bool(strays & ~START_SQUARES) and strays.bit_count() >= 2 and wrong.bit_count() >= 4


def to_put_right(line: Line, wrong: Squares) -> Squares:
    """The squares to change: those that are wrong, or the rest of a castling that is half done."""
    for castling in line.castlings():
        changed = castling.vacated | castling.filled
        if wrong.bit_count() == 2 and not wrong & ~changed and wrong & castling.filled:
            return changed ^ wrong
    return wrong


def could_be_packing_up(line: Line) -> bool:
    """Whether the last move might be a piece going home, or the first of the result kings."""
    if line.step is None:
        return True
    arrived = line.step.filled | line.step.swapped
    return bool(arrived & START_SQUARES or arrived & chess.BB_CENTER & line.kings)
