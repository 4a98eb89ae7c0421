"""The first moves, which people know by heart."""

import asyncio
from collections import Counter, defaultdict
from functools import cache
from random import Random

import chess

from boardctl.formats.openings import named_lines

KNOWN_PLIES = 6
FEWEST_LINES = 12  # a move that leads to fewer named openings is a curiosity


async def known_move(board: chess.Board, whim: Random) -> chess.Move | None:
    """The more named openings a move leads to, the more often people play it."""
    if board.ply() >= KNOWN_PLIES:
        return None
    lines = (await asyncio.to_thread(_lines_by_position)).get(board.epd())
    return whim.choices(list(lines), list(lines.values()))[0] if lines else None


@cache
def _lines_by_position() -> dict[str, Counter[chess.Move]]:
    beginnings = Counter(
        tuple(line[:length])
        for line in named_lines()
        for length in range(1, min(len(line), KNOWN_PLIES) + 1)
    )
    found: defaultdict[str, Counter[chess.Move]] = defaultdict(Counter)
    for (*before, last), count in beginnings.items():
        if count >= FEWEST_LINES:
            board = chess.Board()
            for uci in before:
                board.push(chess.Move.from_uci(uci))
            found[board.epd()][chess.Move.from_uci(last)] += count
    return dict(found)
