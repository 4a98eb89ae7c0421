"""Sends a stored game to Lichess's import."""

from pathlib import Path

from msgspec import Struct

from boardctl import paths
from boardctl.errors import RefusedError
from boardctl.formats.pgn_writer import game_pgn
from boardctl.model.game import GameRecord
from boardctl.model.match import Match
from boardctl.model.online import LichessId
from boardctl.services.lichess.client import Caller, Client, read
from boardctl.services.lichess.sign_ins import SignIns
from boardctl.services.live_pgn import main_line, may_be_on
from boardctl.storage.archive import Archive


class _Imported(Struct):
    id: LichessId


def stored_game(data: Path, id: int) -> tuple[GameRecord, Match]:
    with Archive(paths.database(data)) as archive:
        return archive.game(id)


async def import_game(client: Client, sign_ins: SignIns, game: GameRecord, match: Match) -> str:
    """Under the account of one of its players, or else under none. Gives its address."""
    if may_be_on(game):
        raise RefusedError("that game is still on at Lichess")
    if not game.over or not game.legal_plies:
        raise RefusedError("that game has no moves" if game.over else "that game is still in play")
    account = next(filter(None, map(sign_ins.saved.account_of, match.people)), None)
    caller = account.caller if account else Caller(sign_ins.server)
    answer = await client.call(
        caller, "POST /api/import", {"pgn": game_pgn(main_line(game), match)}
    )
    return f"{sign_ins.server}/{read(answer, _Imported).id}"
