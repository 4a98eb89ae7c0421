"""How long the switches must be still before the tracker draws each conclusion."""

from typing import Final

from boardctl.model.events import Seconds

STEADY: Final[Seconds] = 0.25  # longer than a sliding piece stays on a square
REST: Final[Seconds] = 0.8  # a move that was seen to land is settled
IN_FLIGHT: Final[Seconds] = 0.9  # a piece gone no longer than this is probably still in the hand
GUESS: Final[Seconds] = 1.3  # moves that the switches may have missed are tried
LONG_REST: Final[Seconds] = 2.0  # longer than the pause between two pieces in packing up
GUESS_REST: Final[Seconds] = 2.6  # a move that was not seen to land outlasts packing up
LOST: Final[Seconds] = 3.0  # a piece on the wrong square is pointed out
GUESS_SETTLED: Final[Seconds] = 4.0  # a move that was not seen to land is settled
HELD_TOO_LONG: Final[Seconds] = 9.0  # nobody thinks for longer with a piece in the hand

ROUNDING: Final[Seconds] = 1e-6  # so that a wait is over at its own deadline

# When the board is judged again, by how much is still open.
MOMENTS: Final = (STEADY, REST, GUESS, LONG_REST, GUESS_REST, LOST, GUESS_SETTLED)
MOMENTS_WITH_A_PIECE_GONE: Final = (*MOMENTS, HELD_TOO_LONG)
MOMENTS_WITH_RIVALS: Final = (STEADY, REST, GUESS, LONG_REST, GUESS_SETTLED)
MOMENTS_WITH_NO_RIVAL: Final = (STEADY, REST, LONG_REST)
