"""Find the moves that were made while nobody was looking."""

from boardctl.model.events import Squares
from boardctl.tracking.lines import Line

MOST_PLIES = 2
_MOST_SQUARES_A_PLY = 4  # castling


def continuations(line: Line, closed: Squares, ignored: Squares, plies: int) -> list[Line]:
    """Every way of reaching `closed` from `line` in one move or up to `plies`.

    A move that changes no trusted square is never assumed.
    """
    wrong = (line.occupied ^ closed) & ~ignored
    if not plies or not wrong or wrong.bit_count() > _MOST_SQUARES_A_PLY * plies:
        return []
    # A piece that left is missed, unless the reply filled its square.
    may_refill = plies > 1 and wrong & line.waiters
    found = []
    for step in line.steps(line.movers if may_refill else wrong | ignored):
        changed = (step.vacated | step.filled) & ~ignored
        rest = wrong ^ changed
        if changed and not rest:
            found.append(line.after(step))
        elif changed and plies > 1 and not rest & line.movers & ~step.touched:
            found += continuations(line.after(step), closed, ignored, plies - 1)
    return found
