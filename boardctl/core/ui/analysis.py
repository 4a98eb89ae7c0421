"""Steps through a stored game, a move for each tap."""

import chess

from boardctl.core.snapshot import AnalysisView
from boardctl.model.events import End, as_wired
from boardctl.model.game import GameRecord

BACK_BUTTON: End = "a"


class Analysis:
    """Begins at the end, where the pieces stand, and steps round from there to the start."""

    def __init__(self, game: GameRecord) -> None:
        self._game = game
        self._board = game.setup.board()
        self._go_to(len(game.plies))

    def tap(self, end: End) -> None:
        plies = len(self._board.move_stack) + (-1 if end == BACK_BUTTON else 1)
        self._go_to(plies % (len(self._game.plies) + 1))

    def view(self) -> AnalysisView:
        board, white_end = self._board, self._game.white_end
        moved = sum(1 << m.from_square | 1 << m.to_square for m in board.move_stack[-1:])
        occupied = as_wired(board.occupied, white_end)
        return AnalysisView(self._game, len(board.move_stack), occupied, as_wired(moved, white_end))

    def _go_to(self, plies: int) -> None:
        board = self._board
        while len(board.move_stack) > plies:
            board.pop()
        for ply in self._game.plies[len(board.move_stack) : plies]:
            board.push(chess.Move.from_uci(ply.uci))
