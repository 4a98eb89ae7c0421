"""What the scanner needs of a pin library."""

from typing import Protocol

from boardctl.errors import BoardctlError
from boardctl.settings import Wiring

# Each line is one bit, in the order of `pins_in_order`.
ROWS = 0xFF
COLUMNS = 0xFF << 8
BUTTON_A = 1 << 16
BUTTON_B = 1 << 17


class Lines(Protocol):
    """The matrix, the buttons and the buzzer.

    Only the selected line is ever an output; the other fifteen are inputs. Two outputs therefore
    never meet through the switches, whichever diodes are missing and however the wires are mixed.
    """

    def select(self, line: int) -> None:
        """Lets go of the selected line, then drives `line`, which is a later one or 0 for none."""

    def read(self, lines: int) -> int:
        """Those of `lines` that are at their active level."""

    def sound(self, on: bool) -> None:
        """Switches the buzzer, if there is one."""

    def close(self) -> None:
        """Silences the buzzer and gives the pins back."""


def pins_in_order(wiring: Wiring) -> tuple[int, ...]:
    return (*wiring.rows, *wiring.columns, wiring.button_a, wiring.button_b)


def unusable_pin(number: int, cause: str) -> BoardctlError:
    advice = "stop the program that holds it, or turn off SPI or the overlay that uses it"
    hint = f"; {advice}" if "busy" in cause else ""
    return BoardctlError(f"cannot use GPIO {number}: {cause}{hint}")
