"""Whether a move from Lichess has been made on the board."""

import chess

from boardctl.core.online.hand import Hand
from boardctl.tracking.one_move import KnownPosition
from boardctl.tracking.timeouts import GUESS_REST, LONG_REST, REST
from boardctl.tracking.view import Advice


def is_done(before: KnownPosition, move: chess.Move, after: KnownPosition, hand: Hand) -> bool:
    if after.wrong:
        return False
    if hand.has_pressed or before.has_landed(before.step(move)):
        return True
    took_another = before.candidates().has_landed
    return bool(before.wrong) and hand.still >= GUESS_REST and not took_another


def is_done_unseen(
    before: KnownPosition, move: chess.Move, after: KnownPosition, hand: Hand
) -> bool:
    """A press says that the piece stands where no switch sees it."""
    step = before.step(move)
    unseen = (step.filled | step.swapped) & ~after.switches.closed
    return hand.is_press_overdue and after.wrong == unseen and unseen.bit_count() == 1


def is_replied_to(before: KnownPosition, after: KnownPosition, hand: Hand) -> bool:
    """The player has made their own move too, without waiting for the screen."""
    if not (before.wrong and after.wrong and (hand.has_pressed or hand.still >= REST)):
        return False
    found = after.candidates()
    return found.fits and (hand.has_pressed or found.has_landed)


def advice(position: KnownPosition, move: chess.Move, hand: Hand) -> Advice | None:
    """When another move has been made in its place."""
    if hand.still < LONG_REST:
        return None
    found = position.candidates()
    took_another = found.has_landed and move not in found.moves
    if not (took_another or position.wrong & ~position.step(move).touched):
        return None
    squares = f"{move.uci()[:2]}-{move.uci()[2:4]}"
    return Advice("illegal", f"Put that back. The move is {squares}", position.wrong)
