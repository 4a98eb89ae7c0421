"""Positions at rest. A game that ends in packing up ends at the last of them."""

from dataclasses import dataclass

from boardctl.model.events import Seconds, Squares
from boardctl.tracking import pace, scenes
from boardctl.tracking.candidate import Alternative, Candidate
from boardctl.tracking.lines import Line

MOST_PLIES_WITHOUT_REST = 3  # packing up seldom looks like more legal moves than this
LONGEST_TAKEBACK = 3  # plies; a longer one is believed only when play goes on from it


@dataclass(slots=True)
class Rest:
    line: Line
    alternatives: tuple[Alternative, ...] = ()
    may_lack_a_move: bool = False  # a missing king may have captured
    left_at: Seconds | None = None


class Rests:
    def __init__(self, rest: Rest) -> None:
        self.last = rest
        self.furthest = rest  # the last that was reached by a move, not by a takeback

    def is_rest(self, best: Candidate, wrong: Squares, closed: Squares, still: Seconds) -> bool:
        """Whether a reading is a position of the game, and not a moment in packing up."""
        line = best.line
        if best.needs_reply or wrong & closed:
            return False
        if wrong.bit_count() > scenes.MOST_PIECES_UNSEEN or (wrong and best.retreated):
            return False
        if best.is_pressed:
            return True
        if best.is_guess:
            return still >= pace.GUESS_REST
        if still >= pace.LONG_REST:
            return True
        if wrong or best.retreated or still < pace.STEADY:
            return False
        unrested = line.ply - self.furthest.line.ply
        if scenes.could_be_packing_up(line):
            is_won = not line.is_drawn and line.is_over()
            return is_won or unrested > 2 * MOST_PLIES_WITHOUT_REST
        return still >= pace.REST or unrested > MOST_PLIES_WITHOUT_REST or line.is_over()

    def is_unwound(self, best: Candidate) -> bool:
        """Whether so much has been put back, with no move since, that it may be packing up."""
        furthest = self.furthest.line
        longest = LONGEST_TAKEBACK - 1 if best.in_disorder else LONGEST_TAKEBACK
        return furthest.ply - best.line.ply > longest and furthest.extends(best.line)

    def note(self, rest: Rest) -> None:
        furthest = self.furthest.line
        undone = furthest.ply - rest.line.ply if furthest.extends(rest.line) else 0
        if not undone:
            self.furthest = rest
        # Going back several moves is analysis, until somebody plays on from there.
        self.last = rest if undone <= 1 else self.furthest

    def note_change(self, time: Seconds) -> None:
        if self.last.left_at is None:
            self.last.left_at = time
