"""The board and the OLED, drawn with characters."""

import chess
from PIL import Image

from boardctl.model.events import Squares

# Braille has two by four dots to a character: (x, y) for each bit.
_DOTS = ((0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3))


def oled_lines(frame: Image.Image) -> list[str]:
    lit, width = frame.convert("L").tobytes(), frame.width

    def cell(left: int, top: int) -> str:
        dots = (bool(lit[(top + y) * width + left + x]) << bit for bit, (x, y) in enumerate(_DOTS))
        return chr(0x2800 + sum(dots))

    rows = ["".join(cell(x, y) for x in range(0, width, 2)) for y in range(0, frame.height, 4)]
    edge = "─" * (width // 2)
    return [f"┌{edge}┐", *(f"│{row}│" for row in rows), f"└{edge}┘"]


def board_lines(fen: str) -> list[str]:
    return _labelled(str(chess.BaseBoard(fen.split()[0])).splitlines())


def switch_lines(closed: Squares) -> list[str]:
    return _labelled(str(chess.SquareSet(closed)).replace("1", "#").splitlines())


def _labelled(ranks: list[str]) -> list[str]:
    return [*(f"{8 - index} {rank}" for index, rank in enumerate(ranks)), "  a b c d e f g h"]


def redrawn(lines: list[str]) -> str:
    """Replaces what the terminal shows, without the flicker of clearing it first."""
    return "\x1b[H" + "".join(f"{line}\x1b[K\n" for line in lines) + "\x1b[J"
