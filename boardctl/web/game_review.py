"""One game in full, so that the page can step through it without knowing the rules."""

from itertools import pairwise

from msgspec.structs import asdict

from boardctl.formats.answers import Choice, GameReview, Question
from boardctl.formats.reports import game_report
from boardctl.formats.words import position_number
from boardctl.model import amend
from boardctl.model.game import GameRecord
from boardctl.model.match import Match
from boardctl.web.openings import opening_of


def game_review(game: GameRecord, match: Match, *, has_trace: bool) -> GameReview:
    board = game.setup.board()
    positions = [board.epd()]
    for move in amend.moves_of(game):
        board.push(move)
        positions.append(board.epd())
    gaps = [max(0, round(b.shown_at - a.shown_at, 1)) for a, b in pairwise(game.plies)]
    doubts = [_question("doubt", amend.doubt_choices(game, n)) for n in amend.open_doubts(game)]
    promotions = [amend.promotion_choices(game, ply) for ply in amend.promotions(game)]
    changeable = [_question("promotion", choices) for choices in promotions if len(choices) > 1]
    return GameReview(
        **asdict(game_report(game, match)),
        position=position_number(game.setup),
        positions=tuple(positions),
        opening=opening_of(positions) if game.setup.variant == "standard" else None,
        seconds=(None, *gaps)[: len(game.plies)],
        questions=(*doubts, *changeable),
        trace=has_trace,
    )


def _question(kind: str, choices: list[amend.Choice]) -> Question:
    return Question(kind, choices[0].ply, tuple(Choice(each.label, each.line) for each in choices))
