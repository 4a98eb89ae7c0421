"""Says when a game in a file is one that the archive has.

To leave a game out is worse than to have it twice, so all that could tell two apart must agree.
"""

from hashlib import blake2b

import msgspec

from boardctl.model.game import GameRecord
from boardctl.model.match import Match
from boardctl.model.seats import folded, tidied_name

_TELLING_TAGS = ("Event", "Site", "Round", "Board", "Date", "Time", "UTCTime", "EndTime", "Link")
_UNREPEATED_PLIES = 10  # a shorter game may well be played twice


def key_of(game: GameRecord, names: tuple[str, str], tags: dict[str, str]) -> str:
    """The result counts only where the moves say little: otherwise it has been corrected."""
    result = game.result if len(game.legal_plies) < _UNREPEATED_PLIES else None
    people = [folded(tidied_name(name)) for name in names]
    told = [*map(tags.get, _TELLING_TAGS)]
    return _digest(game.setup, line_of(game), people, game.date, result, told)


def line_of(game: GameRecord) -> str:
    return " ".join(ply.uci for ply in game.legal_plies)


def keys_of_stored(game: GameRecord, match: Match) -> set[str]:
    """An imported game as it came and as it is now, or the board's own as it may have been."""
    names = match.names(game)
    if game.imported:
        return {game.imported.key, key_of(game, names, game.imported.tags)}
    tags = {"Event": f"Match {match.id}", "Site": "?", "Round": str(game.round)}
    # It may have been dated since.
    return {key for date in {game.date, None} for key in export_keys(game, names, tags, date)}


def export_keys(
    game: GameRecord, names: tuple[str, str], tags: dict[str, str], date: str | None
) -> list[str]:
    """These outlast a new result, swapped names and one new name, and leave the moves open."""
    place = tags["Event"], tags["Site"], tags["Round"], date, game.setup
    people = sorted(folded(tidied_name(name)) for name in names)
    alone = people if len(game.legal_plies) >= _UNREPEATED_PLIES else []
    return [_digest(place, who) for who in (people, *alone)]


def _digest(*facts: object) -> str:
    return blake2b(msgspec.json.encode(facts), digest_size=12).hexdigest()
