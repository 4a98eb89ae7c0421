"""Which games a Lichess round holds, and the PGN that makes Lichess show them as they were played.

Lichess answers 200 to each of these, so they are prevented here. It drops a game with a name of one
letter or "unknown", ignores games after the 100th, takes a game for an earlier one with the same
Event, Site, Round and names, and reads a TimeControl of up to 180 as minutes.
"""

import re
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from boardctl import paths
from boardctl.core.snapshot import Snapshot
from boardctl.files import write_atomically
from boardctl.formats.pgn_writer import game_pgn
from boardctl.formats.reports import start_fen
from boardctl.model.game import GameRecord
from boardctl.model.match import Match
from boardctl.services.live_pgn import main_line, shown_games
from boardctl.settings import Broadcast
from boardctl.storage.archive import Archive, Search

MAX_GAMES = 100
_READ_AS_MINUTES = 180
_OWN = Search(imported=False)


class _Chapter(Struct, frozen=True, array_like=True):
    """A place in the round. It stays taken when its game is discarded or renamed."""

    game: int
    fen: str
    heading: tuple[int, int, str, str]  # match, round, White and Black


class Round:
    """Reads and writes the disk, so it is used on a thread."""

    def __init__(self, settings: Broadcast, data: Path, first_view: Snapshot) -> None:
        self._id, self._data, self._first_view = settings.round, data, first_view
        self._settings = settings
        self._first_game: int | None = None
        self._chapters: list[_Chapter] = []
        self._saved = b""

    def pgn(self, view: Snapshot) -> tuple[str, bool]:
        """The games that the round has room for, and whether there are others."""
        with Archive(paths.database(self._data)) as archive:
            if self._first_game is None:
                self._first_game = self._load() or self._first_to_send(archive)
            games = shown_games(self._stored(archive, self._first_game), view)
        texts, overflows = [], False
        for game, match in games:
            if game.id < self._first_game or game.imported:
                continue
            site = self._site_for(game, match)
            if site is None:
                overflows = True
            else:
                texts.append(_for_lichess(game, match, self._heading(game, site)))
        self._save()
        return "".join(texts), overflows

    def _stored(self, archive: Archive, first_game: int) -> list[tuple[GameRecord, Match]]:
        newest = archive.latest(_OWN, 1)
        last_game = newest[0][0].id if newest else 0
        if len(self._chapters) >= MAX_GAMES:  # of later games, one is enough to tell of them
            last_game = max(chapter.game for chapter in self._chapters)
        wanted = archive.count(Search(before=last_game + 1, imported=False))
        wanted -= min(wanted, archive.count(Search(before=first_game, imported=False)))
        return newest + archive.latest(Search(before=last_game + 1, imported=False), wanted)

    def _site_for(self, game: GameRecord, match: Match) -> str | None:
        """Takes a chapter for the game if there is room. Site tells apart those headed alike."""
        heading = (0 if self._settings.event else match.id, game.round, *match.names(game))
        chapter = _Chapter(game.id, start_fen(game.setup), heading)
        if chapter not in self._chapters:
            if len(self._chapters) >= MAX_GAMES:
                return None
            self._chapters.append(chapter)
        earlier = [other for other in self._chapters if other.heading == heading].index(chapter)
        site = self._settings.site
        return f"{site} Restart {earlier}".strip() if earlier else site or "?"

    def _heading(self, game: GameRecord, site: str) -> dict[str, str]:
        """The board's number is in Round too, since two boards may have the same names."""
        event, board = self._settings.event, self._settings.board
        tags = {"Site": site} | ({"Event": event} if event else {})
        return tags | ({"Round": f"{game.round}.{board}", "Board": str(board)} if board else {})

    def _first_to_send(self, archive: Archive) -> int:
        """Games that were over before the round was set stay private."""
        game = self._first_view.game
        if game and not game.over:
            return game.id
        return max((game.id for game, _ in archive.latest(_OWN, 2) if game.over), default=0) + 1

    def _load(self) -> int | None:
        """Gives the first game, if the file is about this round."""
        with suppress(OSError, ValueError):
            content = paths.broadcast_mark(self._data).read_bytes()
            heading, _, chapters = content.partition(b"\n")
            round, first_game = heading.decode().split()
            if round == self._id:
                self._chapters = msgspec.json.Decoder(_Chapter).decode_lines(chapters)
                self._saved = content
                return int(first_game)
        return None

    def _save(self) -> None:
        heading = f"{self._id} {self._first_game}\n".encode()
        content = heading + msgspec.json.Encoder().encode_lines(self._chapters)
        if content != self._saved:
            with suppress(OSError):  # a full disk is shown already; this is tried again next time
                write_atomically(paths.broadcast_mark(self._data), content)
                self._saved = content


def _for_lichess(game: GameRecord, match: Match, heading: dict[str, str]) -> str:
    first, second = map(_acceptable_name, match.players)
    pgn = game_pgn(main_line(game), replace(match, players=(first, second)), heading=heading)
    return re.sub(r'^\[TimeControl "(\d+)(\+\d+)?"]\n', _in_minutes, pgn, flags=re.MULTILINE)


def _acceptable_name(name: str) -> str:
    return f"{name}." if len(name) == 1 or name.lower() == "unknown" else name


def _in_minutes(tag: re.Match[str]) -> str:
    """A short control that is no whole number of minutes cannot be said, so it is left out."""
    seconds, increment = int(tag[1]), tag[2] or "+0"
    if seconds > _READ_AS_MINUTES:
        return tag[0]
    return "" if seconds % 60 else f'[TimeControl "{seconds // 60}{increment}"]\n'
