"""One game in full, so that the page can step through it without knowing the rules."""

from itertools import pairwise

from msgspec.structs import asdict

from boardctl.formats.answers import Choice, GameReview, OtherLine, Question
from boardctl.formats.openings import opening_of
from boardctl.formats.reports import game_report
from boardctl.formats.words import position_number
from boardctl.model import amend, side_lines
from boardctl.model.events import Seconds
from boardctl.model.game import GameRecord
from boardctl.model.match import Match
from boardctl.model.moves import moves_of


def game_review(game: GameRecord, match: Match, *, has_trace: bool) -> GameReview:
    board = game.setup.board()
    positions = [board.epd()]
    for move in moves_of(game):
        board.push(move)
        positions.append(board.epd())
    doubts = [_question("doubt", amend.doubt_choices(game, n)) for n in amend.open_doubts(game)]
    settled = [
        _question("settled", amend.doubt_choices(game, n))
        for n in amend.settled_doubts(game)
        if n not in amend.open_doubts(game)
    ]
    promotions = [amend.promotion_choices(game, ply) for ply in amend.promotions(game)]
    changeable = [_question("promotion", choices) for choices in promotions if len(choices) > 1]
    return GameReview(
        **asdict(game_report(game, match)),
        position=position_number(game.setup),
        positions=tuple(positions),
        opening=opening_of(positions) if game.setup.variant == "standard" else None,
        seconds=_seconds(game),
        questions=(*doubts, *settled, *changeable),
        other_lines=tuple(
            OtherLine(side_lines.label(game, line), line.ply, tuple(ply.uci for ply in line.plies))
            for line in game.side_lines
        ),
        trace=has_trace,
    )


def _seconds(game: GameRecord) -> tuple[Seconds | None, ...]:
    """By the clock, which leaves out pauses. Without one, from each move to the next."""
    if any(ply.took is not None for ply in game.plies):
        return tuple(None if ply.took is None else round(ply.took, 1) for ply in game.plies)
    gaps = (max(0, round(b.shown_at - a.shown_at, 1)) for a, b in pairwise(game.plies))
    return (None, *gaps)[: len(game.plies)]


def _question(kind: str, choices: list[amend.Choice]) -> Question:
    return Question(kind, choices[0].ply, tuple(Choice(each.label, each.line) for each in choices))
