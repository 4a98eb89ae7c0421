"""What may be wrong with a simulated board."""

from msgspec import Struct

from boardctl.model.events import End, Seconds, Squares
from boardctl.settings import Wiring

ALL_SQUARES: Squares = (1 << 64) - 1


class Defects(Struct, frozen=True, kw_only=True):
    """By default, a sound board that bounces a little. Squares are the physical ones."""

    seed: int = 0
    bounce: Seconds = 0.005  # the longest that a contact rattles after it changes

    dead: Squares = 0  # never close
    stuck: Squares = 0  # never open
    chattering: Squares = 0  # open and close at random, piece or no piece
    chatter: Seconds = 0.02  # the mean time between those changes

    missing_diodes: Squares = 0  # a plain wire in the diode's place
    reversed_diodes: Squares = 0

    broken_rows: tuple[int, ...] = ()  # 0 to 7, cut between the Pi and the first square
    broken_columns: tuple[int, ...] = ()
    stuck_buttons: tuple[End, ...] = ()

    wiring: Wiring | None = None  # how it was really wired, if not as the settings say
    gpio_error_after: Seconds | None = None  # from then on, driving any pin fails
