"""Reviews the games that need it, the newest first, updates the players' index, and exits.

The daemon runs this as a process of its own, with the data folder and the settings as arguments,
and kills it when a game begins. It prints a line for each game, and `INDEXED` for the index.
"""

import asyncio
import os
import sys
from itertools import chain, islice
from pathlib import Path

import msgspec

from boardctl import paths
from boardctl.errors import BoardctlError
from boardctl.model.game import GameRecord
from boardctl.model.match import Match
from boardctl.model.review import refusal_to_review
from boardctl.review import INDEXED
from boardctl.review.analysis import Reviewer
from boardctl.review.indexing import Indexer
from boardctl.services.engine.failures import EngineError, EngineFailedError
from boardctl.settings import Settings
from boardctl.storage.archive import Archive, Search
from boardctl.storage.reviews import Reviews

FAILURES_IN_A_ROW = 3  # one game may upset an engine, but more mean that it is broken


class Worker:
    def __init__(self, archive: Archive, reviews: Reviews, reviewer: Reviewer | None) -> None:
        self._archive, self._reviews, self._reviewer = archive, reviews, reviewer
        self._indexer = Indexer(reviews)
        self._failure: EngineFailedError | None = None
        self._failures_in_a_row = 0

    async def run(self) -> None:
        """The players are waiting for the latest game, so that comes even before the index."""
        own_first = Search(imported=False), Search(imported=True)
        games = chain(*(self._archive.games(each, newest_first=True) for each in own_first))
        finished = (found for found in games if not refusal_to_review(found[0]))
        for found in islice(finished, 1):
            await self._review(*found)
        try:
            self._indexer.update_all(self._archive)
            print(INDEXED, flush=True)
        finally:
            for found in finished if self._reviewer else ():
                await self._review(*found)
        if self._failure:
            raise self._failure

    async def _review(self, game: GameRecord, match: Match) -> None:
        is_broken = self._failures_in_a_row == FAILURES_IN_A_ROW
        if not self._reviewer or is_broken or self._reviews.of(game):
            return
        try:
            review = await self._reviewer.review(game)
        except EngineFailedError as error:
            self._failure = error
            self._failures_in_a_row += 1
        except EngineError:
            pass  # none is there for this game, which its page says
        else:
            self._failures_in_a_row = 0
            self._reviews.put(game, review)
            self._indexer.update(game, match, review)
            print(game.id, flush=True)


async def _work(data: Path, settings: Settings) -> None:
    # The pipe closes if the daemon dies, and the engine's then closes in turn.
    asyncio.get_running_loop().add_reader(sys.stdin, os._exit, 0)
    with Archive(paths.database(data)) as archive, Reviews(data) as reviews:
        reviews.discard_if_damaged()
        async with Reviewer(settings) as reviewer:
            await Worker(archive, reviews, reviewer if settings.review.background else None).run()


if __name__ == "__main__":
    try:
        asyncio.run(_work(Path(sys.argv[1]), msgspec.json.decode(sys.argv[2], type=Settings)))
    except BoardctlError as error:
        sys.exit(str(error))
