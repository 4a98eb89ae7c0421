"""What this board tells the club."""

import datetime
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from boardctl import paths
from boardctl.club.messages import MAX_GAMES, BoardGames, BoardStatus, Finished, Play, shown_name
from boardctl.core.snapshot import Snapshot
from boardctl.formats.answers import Status
from boardctl.ladder.results import result_of
from boardctl.model.events import OTHER_END
from boardctl.model.game import GameRecord
from boardctl.model.match import Match
from boardctl.model.people import hidden_names
from boardctl.model.seats import Player, folded
from boardctl.storage.archive import Archive, Search


def status_of(run: str, view: Snapshot, status: Status) -> BoardStatus:
    """Of a game that is on at Lichess nothing is told, so that no onlooker can help."""
    game = status.game if status.playing or status.ended else None
    if view.online or (game and view.game and _is_on_at_lichess(view.game)):
        return BoardStatus(run, "private")
    if game and view.game and not status.playing:
        white_left, black_left = game.final_clocks
        play = Play(
            shown_name(game.white),
            shown_name(game.black),
            status.fen.split()[0],
            game.played[-1] if game.played else None,
            result=view.game.result,
            clocks=None if white_left is None or black_left is None else (white_left, black_left),
        )
        return BoardStatus(run, "over", play)
    white, black, clock = status.white_end, OTHER_END[status.white_end], status.clock
    turn = clock.turn if clock else status.to_move
    play = Play(
        shown_name(status.seats[white]),
        shown_name(status.seats[black]),
        (status.fen if game else status.start_fen).split()[0],
        game.played[-1] if game and game.played else None,
        to_move=None if turn is None else "white" if turn == white else "black",
        clocks=(max(0, clock.left[white]), max(0, clock.left[black])) if clock else None,
        running=bool(clock and clock.running),
        delay=clock.delay if clock else 0.0,
    )
    return BoardStatus(run, "playing" if game else "waiting", play)


def games_of(data: Path, since: datetime.date | None, players: Iterable[Player]) -> BoardGames:
    """Not the imported ones, which may well be another board's."""
    search = Search(imported=False, since=since.isoformat() if since else None)
    with Archive(paths.database(data)) as archive:
        found = archive.games(search, newest_first=True)
        finished = (
            _finished(game, match)
            for game, match in found
            if game.over and not _is_on_at_lichess(game)
        )
        games = list(islice(finished, MAX_GAMES))
    hidden, names = hidden_names(players), {name for g in games for name in (g.white, g.black)}
    return BoardGames(tuple(games[::-1]), tuple(n for n in sorted(names) if folded(n) in hidden))


def _is_on_at_lichess(game: GameRecord) -> bool:
    return game.remote is not None and game.result == "*"


def _finished(game: GameRecord, match: Match) -> Finished:
    rated = result_of(game, match)
    white, black = map(shown_name, rated[:2] if rated else match.names(game))
    date = datetime.date.fromisoformat(game.date) if game.date else None
    return Finished(game.id, white, black, game.result, date, rated is not None)
