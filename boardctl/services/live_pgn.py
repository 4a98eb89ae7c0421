"""PGN for those who follow from elsewhere, with only the moves that are settled."""

from msgspec.structs import replace

from boardctl.core.snapshot import Snapshot
from boardctl.formats.pgn_writer import game_pgn
from boardctl.model.game import GameRecord
from boardctl.storage.archive import Archive, Search

MAX_GAMES = 100  # the most that Lichess takes in one push


def settled_game(view: Snapshot) -> GameRecord | None:
    game = view.game
    if game is None or game.over:
        return game
    doubts = tuple(
        doubt
        for doubt in game.doubts
        if doubt.ply + max(map(len, doubt.alternatives), default=1) - 1 <= view.settled
    )
    return replace(game, plies=game.plies[: view.settled], doubts=doubts)


def match_pgn(archive: Archive, view: Snapshot) -> str:
    return _latest_pgn(archive, view, Search(match=view.match.id), 0)


def pgn_from(first_game: int, archive: Archive, view: Snapshot) -> str:
    """Of any match."""
    return _latest_pgn(archive, view, Search(), first_game)


def _latest_pgn(archive: Archive, view: Snapshot, search: Search, first_game: int) -> str:
    # The snapshot is ahead of the disk, and alone knows how much of the game in play is settled.
    games = {
        game.id: (game, match) for game, match in archive.latest(search, MAX_GAMES) if game.over
    }
    if game := settled_game(view):
        games[game.id] = game, view.match
    shown = [
        (game, match)
        for id, (game, match) in sorted(games.items())
        if id >= first_game and not game.discarded and (game.plies or game.over)
    ]
    return "".join(game_pgn(*each) for each in shown[-MAX_GAMES:])
