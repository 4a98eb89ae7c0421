"""Reviews the stored games that need it, the newest first, and exits.

The daemon runs this as a process of its own, with the data folder and the settings as arguments,
and kills it when a game begins. It prints the id of each game that it has done.
"""

import asyncio
import os
import sys
from pathlib import Path

import msgspec

from boardctl import paths
from boardctl.errors import BoardctlError
from boardctl.model.review import refusal_to_review
from boardctl.review.analysis import Reviewer
from boardctl.services.engine.failures import EngineError, EngineFailedError
from boardctl.settings import Settings
from boardctl.storage.archive import Archive, Search
from boardctl.storage.reviews import Reviews

FAILURES_IN_A_ROW = 3  # one game may upset an engine, but more mean that it is broken


async def review_stored(archive: Archive, reviews: Reviews, settings: Settings) -> None:
    failures: list[EngineFailedError] = []
    in_a_row = 0
    async with Reviewer(settings) as reviewer:
        for game, _ in archive.games(Search(), newest_first=True):
            if refusal_to_review(game) or reviews.of(game):
                continue
            try:
                reviews.put(game, await reviewer.review(game))
            except EngineFailedError as error:
                failures.append(error)
                in_a_row += 1
                if in_a_row == FAILURES_IN_A_ROW:
                    break
            except EngineError:
                continue  # none knows this variant, which the game's page says
            else:
                in_a_row = 0
                print(game.id, flush=True)
    if failures:
        raise failures[0]


async def _work(data: Path, settings: Settings) -> None:
    # The pipe closes if the daemon dies, and the engine's then closes in turn.
    asyncio.get_running_loop().add_reader(sys.stdin, os._exit, 0)
    with Archive(paths.database(data)) as archive, Reviews(data) as reviews:
        reviews.discard_if_damaged()
        await review_stored(archive, reviews, settings)


if __name__ == "__main__":
    try:
        asyncio.run(_work(Path(sys.argv[1]), msgspec.json.decode(sys.argv[2], type=Settings)))
    except BoardctlError as error:
        sys.exit(str(error))
