"""Answers each kind of request that the core makes of the computer."""

from random import Random

import chess

from boardctl.core import commands as do
from boardctl.model.computer import EngineRequest
from boardctl.services.computer.choosing import choose_move
from boardctl.services.computer.judging import JUDGING_NODES, accepts_draw
from boardctl.services.computer.levels import LEVELS
from boardctl.services.computer.thoughts import Thoughts
from boardctl.services.engine.chances import BLUNDER, chance_lost
from boardctl.services.engine.failures import EngineError
from boardctl.services.engine.positions import position_after
from boardctl.services.engine.process import Engine, Finding
from boardctl.settings import EngineSettings


class Opponent:
    def __init__(self, settings: EngineSettings) -> None:
        self._engine = Engine(settings)
        self._thoughts = Thoughts()
        self._whim = Random()

    async def answer(self, request: EngineRequest) -> do.Command | None:
        game, moves = request.game, request.moves
        board = position_after(request.setup, moves)
        if request.kind == "prepare":
            await (self._think_ahead(request, board) if board else self.pause())
            return None
        if board is None:
            raise EngineError(
                "Take the move back", "the computer cannot play on from here; take the move back"
            )
        if request.kind == "move":
            move = await self._reply(request, moves, board)
            blunder = await self._was_blunder(request, board)
            return do.ComputerMove(game, len(moves), move.uci(), blunder)
        found = await self._verdict(request, moves, board)
        if request.kind == "hint":
            return do.HintFound(game, len(moves), found.move.uci())
        return do.DrawAnswered(game, len(moves), accepts_draw(board, -found.score))

    async def get_ready(self) -> None:
        """Before a game, so that neither starting nor a missing engine holds up its first move."""
        await self._thoughts.about(object(), lambda: self._engine.search(chess.Board(), nodes=1))

    async def pause(self) -> None:
        await self._thoughts.drop_unfinished()

    async def stop(self) -> None:
        await self.pause()
        await self._engine.stop()

    async def _think_ahead(self, request: EngineRequest, board: chess.Board) -> None:
        if board.turn == request.computer_is_white:
            await self._reply(request, request.moves, board)
            await self._was_blunder(request, board)
            return
        # This one search is the hint, the answer to a draw offer and the measure of a blunder.
        expected = (await self._verdict(request, request.moves, board)).move
        moves = (*request.moves, expected.uci())
        if after := position_after(request.setup, moves):
            await self._reply(request, moves, after)

    async def _reply(
        self, request: EngineRequest, moves: tuple[str, ...], board: chess.Board
    ) -> chess.Move:
        return await self._thoughts.about(
            ("reply", request.game, request.level, request.setup, moves),
            lambda: choose_move(self._engine, board, LEVELS[request.level], self._whim),
        )

    async def _verdict(
        self, request: EngineRequest, moves: tuple[str, ...], board: chess.Board
    ) -> Finding:
        return await self._thoughts.about(
            ("verdict", request.game, request.setup, moves),
            lambda: self._engine.search(board, JUDGING_NODES),
        )

    async def _was_blunder(self, request: EngineRequest, board: chess.Board) -> bool:
        if not request.check_blunder or not request.moves:
            return False
        earlier = position_after(request.setup, request.moves[:-1])
        if earlier is None:
            return False
        best = await self._verdict(request, request.moves[:-1], earlier)
        if best.move.uci() == request.moves[-1]:
            return False
        punishment = await self._verdict(request, request.moves, board)
        return chance_lost(best.score, -punishment.score) >= BLUNDER
