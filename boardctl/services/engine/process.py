"""The UCI engine's process: started when it is first asked, and killed when it fails."""

import asyncio
import logging
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import chess
import chess.engine

from boardctl.model.events import Seconds
from boardctl.model.setup import VARIANT_NAMES, variant_named
from boardctl.services.engine.chances import MATE
from boardctl.services.engine.failures import EngineError, EngineFailedError
from boardctl.services.engine.programs import path_of
from boardctl.settings import EngineSettings

NICENESS = 10
LONGEST_START: Seconds = 20.0
GRACE: Seconds = 3.0  # past a search's time, after which the engine counts as hung
SLOWEST_NODES_A_SECOND = 20_000

# It warns of every line that is not UCI, such as an engine's greeting.
logging.getLogger("chess.engine").setLevel(logging.ERROR)


class Finding(NamedTuple):
    move: chess.Move
    score: int  # centipawns, for the side to move
    line: tuple[chess.Move, ...] = ()  # from that move on, if it was asked for


class Engine:
    """Runs one search at a time."""

    def __init__(self, settings: EngineSettings) -> None:
        self._settings = settings
        self._name = Path(settings.program).name
        self._starting: asyncio.Task[chess.engine.UciProtocol] | None = None
        self._memory = object()

    def forget(self) -> None:
        """Clears the hash table, so that a deep search lends nothing to a later shallow one."""
        self._memory = object()

    async def search(
        self,
        board: chess.Board,
        nodes: int,
        *,
        depth: int | None = None,
        among: Sequence[chess.Move] | None = None,
        with_line: bool = False,
    ) -> Finding:
        """The board must have a legal move, and be one that `positions` would allow."""
        # The time ends only the search of an engine that is very slow or ignores nodes.
        seconds = 2 + nodes / SLOWEST_NODES_A_SECOND
        limit = chess.engine.Limit(nodes=nodes, depth=depth, time=seconds)
        info = chess.engine.INFO_SCORE | (chess.engine.INFO_PV if with_line else 0)
        try:
            uci = await self._running()
            self._check_variant(uci, board)
            async with asyncio.timeout(seconds + GRACE):
                played = await uci.play(
                    board, limit, game=self._memory, info=info, root_moves=among
                )
            if not played.move:
                raise chess.engine.EngineError("it gave no move")
        except (chess.engine.EngineError, OSError) as error:
            await self.stop()
            cause = "it did not answer" if isinstance(error, TimeoutError) else error
            raise EngineFailedError(f"the engine {self._name} failed: {cause}") from None
        score = played.info.get("score")
        line = tuple(played.info.get("pv", ()))
        if with_line and line[:1] != (played.move,):
            line = (played.move,)
        return Finding(played.move, score.relative.score(mate_score=MATE) if score else 0, line)

    async def stop(self) -> None:
        starting, self._starting = self._starting, None
        if starting is None:
            return
        starting.cancel()
        (uci,) = await asyncio.gather(starting, return_exceptions=True)
        if isinstance(uci, chess.engine.UciProtocol) and uci.transport:
            uci.transport.close()  # kills it: it has nothing to save, and may be hung
            await asyncio.shield(uci.returncode)

    async def _running(self) -> chess.engine.UciProtocol:
        # Shielded, so that dropping stale work does not throw away a start that is half done.
        if self._starting is None:
            self._starting = asyncio.create_task(self._start(path_of(self._settings.program)))
        return await asyncio.shield(self._starting)

    async def _start(self, program: str) -> chess.engine.UciProtocol:
        async with asyncio.timeout(LONGEST_START):
            command = ["nice", "-n", str(NICENESS), program]
            _, uci = await chess.engine.popen_uci(command, setpgrp=True)
        wanted = {"Threads": 1, "Hash": self._settings.hash_megabytes, "Contempt": 0}
        await uci.configure(
            {
                name: _within(uci.options[name], value)
                for name, value in wanted.items()
                if name in uci.options
            }
        )
        return uci

    def _check_variant(self, uci: chess.engine.UciProtocol, board: chess.Board) -> None:
        variant = "chess960" if board.chess960 else str(board.uci_variant)
        known = ["chess", "chess960"] if "UCI_Chess960" in uci.options else ["chess"]
        if "UCI_Variant" in uci.options:
            known += uci.options["UCI_Variant"].var or []
        if variant not in known:
            name = VARIANT_NAMES[variant_named(variant)]
            raise EngineError(
                "Engine lacks variant",
                f"the engine {self._name} cannot play {name}; fairy-stockfish can",
            )


def _within(option: chess.engine.Option, value: int) -> int:
    value = value if option.min is None else max(value, option.min)
    return value if option.max is None else min(value, option.max)
