"""One game in full, so that the page can step through it without knowing the rules."""

from itertools import pairwise

from boardctl.formats.reports import Json, game_report
from boardctl.model import amend
from boardctl.model.game import GameRecord
from boardctl.model.match import Match
from boardctl.web.openings import opening_of


def game_review(game: GameRecord, match: Match) -> Json:
    board = game.setup.board()
    positions = [board.epd()]
    for move in amend.moves_of(game):
        board.push(move)
        positions.append(board.epd())
    gaps = [max(0, round(b.shown_at - a.shown_at, 1)) for a, b in pairwise(game.plies)]
    doubts = [_question("doubt", amend.doubt_choices(game, n)) for n in amend.open_doubts(game)]
    promotions = [amend.promotion_choices(game, ply) for ply in amend.promotions(game)]
    return game_report(game, match) | {
        "position": game.setup.position if game.setup.variant == "chess960" else None,
        "positions": positions,
        "opening": opening_of(positions) if game.setup.variant == "standard" else None,
        "seconds": [None, *gaps][: len(game.plies)],
        "questions": doubts + [_question("promotion", each) for each in promotions if each[1:]],
    }


def _question(kind: str, choices: list[amend.Choice]) -> Json:
    listed = [{"label": choice.label, "line": choice.line} for choice in choices]
    return {"kind": kind, "ply": choices[0].ply, "choices": listed}
