"""Whether the players have left the game."""

from boardctl.model.events import START_SQUARES, Seconds, Squares
from boardctl.tracking import board_patterns, timeouts
from boardctl.tracking.context import Context
from boardctl.tracking.events import NoGame, SetUpAgain
from boardctl.tracking.reading import Reading
from boardctl.tracking.start_position import is_nearly_set_up

LONGEST_TAKEBACK_TO_START = 6  # plies; a longer game that is unwound has been packed up
LONGEST_FALSE_START = 2
_SQUARES_IN_TWO_MOVES = 4


def has_left(context: Context, wrong: Squares, still: Seconds) -> bool:
    """Whether the players are showing the result with the kings, or packing up."""
    line, closed = context.checkpoints.last.line, context.switches.closed
    if not wrong or still < timeouts.STEADY or not line.ply:
        return False
    ignored = context.faults.discounted
    if wrong.bit_count() > _SQUARES_IN_TWO_MOVES and any(
        board_patterns.is_packing_up(line.occupied, closed, ignored, home)
        for home in context.start.homes
    ):
        return True
    return still >= timeouts.REST and board_patterns.shows_result_kings(line, closed, ignored)


def back_at_start(
    context: Context, best: Reading, wrong: Squares, still: Seconds, *, is_left: bool = False
) -> SetUpAgain | NoGame | None:
    """What became of the game, if the pieces are set up again other than by legal moves."""
    if not context.has_begun:
        return NoGame() if _is_turned_round(context, best, still) else None
    furthest = context.checkpoints.furthest.line
    if not best.line.ply and not wrong:
        longest = LONGEST_FALSE_START if best.in_disorder else LONGEST_TAKEBACK_TO_START
    elif wrong & context.switches.closed and any(
        _is_set_up(context, home, best, wrong, still) for home in context.start.homes
    ):
        longest = 0 if is_left else LONGEST_FALSE_START
    else:
        return None
    return SetUpAgain() if furthest.ply > longest or furthest.is_over() else NoGame()


def _is_turned_round(context: Context, best: Reading, still: Seconds) -> bool:
    """Whether the start position now stands with White at the other end."""
    if context.start.is_symmetric or still < timeouts.STEADY or context.start_errors():
        return False
    return all(line.far_end != best.line.far_end for line in context.nearest_starts())


def _is_set_up(
    context: Context, home: Squares, best: Reading, wrong: Squares, still: Seconds
) -> bool:
    closed, ignored = context.switches.closed, context.faults.discounted
    if not (closed ^ home) & ~ignored:
        # A few pieces may form their start position in the middle of a move.
        return home == START_SQUARES or still >= timeouts.REST
    return (
        still >= timeouts.STEADY
        and wrong.bit_count() > 2
        and is_nearly_set_up(home, closed, ignored)
        and board_patterns.sent_home(best.line.occupied, closed, ignored, home) >= 2
    )
