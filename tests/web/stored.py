"""Puts finished games in a data folder, without playing them."""

from contextlib import closing

from msgspec.structs import replace

from boardctl import paths
from boardctl.core.state import Bookmarks, State
from boardctl.model import side_lines
from boardctl.model.game import DoubtRecord, GameRecord, Ply
from boardctl.model.match import Match, Tally
from boardctl.model.setup import Setup
from boardctl.storage.store import Store
from tests.support import OPENING, PROMOTING, TWO_VICTIMS

AWKWARD = ('=1+1 <img src=x onerror="alert(1)">', 'Zoë "Z" \\')


def record(id, match, moves, result="1-0", round=1, white=0, **fields):
    board, plies = fields.get("setup", Setup()).board(), []
    for number, san in enumerate(moves.split()):
        plies.append(Ply(board.push_san(san).uci(), san, 3.0 * number + number % 2, 180.0 - number))
    reason = None if result == "*" else "players"
    usual = {"plies": tuple(plies), "over": True, "result": result, "reason": reason}
    return GameRecord(id, match, round, white, "a", **usual | {"time_control": "3+0"} | fields)


def store(data, games, players, asking=False):
    """`players` has a pair of names for each match. The last match is the current one."""
    matches = []
    for id, names in enumerate(players, 1):
        own, tally = [game for game in games if game.match == id], Tally()
        for game in own:
            tally = tally.counting(game, 1)
        matches.append(Match(id, names, tally, len(own)))
    marks = Bookmarks(next_game=len(games) + 1, next_match=len(matches) + 1)
    if asking:
        marks = replace(marks, last=games[-1].id, unanswered=(games[-1].id,))
    data.mkdir(exist_ok=True)
    with closing(Store(paths.database(data))) as database:
        database.save(State(bookmarks=marks, matches=(matches[-1],)), [*games, *matches], 99)


def store_a_few(data):
    doubts = (DoubtRecord(5, (("d4c5",),)),)
    games = [
        record(1, 1, "e4 e5", date="2026-03-01"),
        record(2, 2, OPENING, date="2026-04-01"),
        record(3, 2, f"{TWO_VICTIMS} dxe5", "0-1", 2, 1, date="2026-04-02", doubts=doubts),
        record(4, 2, PROMOTING, "1/2-1/2", 3, date="2026-04-03"),
    ]
    store(data, games, [AWKWARD, ("Alice", "Ben")])


def analysed(id, match, **fields):
    """With two other endings: an earlier one, and one on another line."""
    others = (record(id, match, f"e4 e5 Nf3 Nc6 Bc4 Bc5 {more}").plies for more in ("", "O-O"))
    return side_lines.with_other_endings(record(id, match, OPENING, **fields), list(others))


def with_an_illegal_move(id, match, **fields):
    game = record(id, match, "e4 e5 d4 Bb4+", **fields)
    rest = Ply("g1f3", "Ng1-f3", 15, illegal=True), Ply("b8c6", "Nc6", 18), Ply("c2c3", "c3", 21)
    return game.changed(plies=game.plies + rest)
