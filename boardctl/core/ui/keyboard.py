"""The board as a keyboard: each square of the middle four ranks is a letter."""

from boardctl.model.events import End, Squares

ROWS = ("abcd", "efgh", "ijkl", "mnop", "qrst", "uvwx", "yz-.", " 'éë")  # as the screen shows them
FIRST_COLUMN = 2


def key_under(squares: Squares, left: End) -> str | None:
    """For one wired square, seen from the side with end `left` to the left."""
    square = squares.bit_length() - 1
    column, row = divmod(square if left == "a" else 63 - square, 8)
    is_a_key = squares.bit_count() == 1 and 0 <= column - FIRST_COLUMN < len(ROWS[0])
    return ROWS[row][column - FIRST_COLUMN] if is_a_key else None
