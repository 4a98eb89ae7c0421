"""Writes stored games as PGN with their openings, and with the reviews that there are."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from boardctl.formats.annotations import Annotations
from boardctl.formats.openings import OpeningBook
from boardctl.formats.pgn_writer import game_pgn
from boardctl.model.game import GameRecord
from boardctl.model.match import Match
from boardctl.model.review import refusal_to_review
from boardctl.storage.reviews import Reviews


class AnnotatedExport:
    def __init__(self, data: Path) -> None:
        self._data = data
        self.unreviewed = 0  # finished games that were written without a review

    def pgn(self, games: Iterable[tuple[GameRecord, Match]]) -> Iterator[str]:
        book = OpeningBook()
        with Reviews(self._data) as reviews:
            for game, match in games:
                review = reviews.of(game)
                self.unreviewed += not (review or refusal_to_review(game))
                yield game_pgn(game, match, Annotations(book.of(game), review))
