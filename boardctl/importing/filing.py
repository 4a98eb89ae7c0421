"""Gives arrivals their ids and matches. With a daemon or without, a batch is filed by this."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from boardctl.core.commands import Reserve
from boardctl.core.state import State
from boardctl.errors import NotFoundError
from boardctl.importing.arrivals import Arrival
from boardctl.model.game import GameRecord
from boardctl.model.match import Match
from boardctl.model.people import People
from boardctl.model.seats import UNNAMED, Computer, Human, Seat, folded
from boardctl.storage.archive import Archive


class Filed(Struct, frozen=True):
    matches: dict[str, int] = {}  # by pairing
    unseated: int = 0  # games of someone for whom the roster had no room


def pairing(event: str, players: tuple[str, str]) -> str:
    """Equal for the games that make one match."""
    return "\n".join([event, *sorted(map(folded, players))])


def file_arrivals(
    arrivals: Sequence[Arrival],
    state: State,
    archive: Archive,
    busy: set[int],
    reserve: Callable[[Reserve], State],
) -> tuple[list[GameRecord | Match], Filed]:
    """The records must be saved in one transaction with the state that `reserve` gave.

    Nothing is added to the matches that the core holds, or to those that are `busy`.
    """
    busy = busy | {match.id for match in state.matches}
    keys = [pairing(arrival.event, arrival.players) for arrival in arrivals]
    matches: dict[str, Match] = {}
    founders: dict[str, Arrival] = {}
    for key, arrival in zip(keys, arrivals, strict=True):
        if key not in matches and key not in founders:
            if match := _earlier_match(key, arrival.match, archive, busy):
                matches[key] = match
            else:
                founders[key] = arrival
    people = tuple(name for arrival in founders.values() for name in _people(arrival))
    players = reserve(Reserve(len(arrivals), len(founders), people)).players
    ids = People(players).ids_by_name() if people else {}
    for id, (key, arrival) in enumerate(founders.items(), state.bookmarks.next_match):
        first, second = (Human(ids.get(folded(name))) for name in arrival.players)
        other: Seat = second if arrival.computer is None else Computer(arrival.computer)
        matches[key] = Match(id, arrival.players, seats=(first, other), imported_from=arrival.event)

    games, unseated = [], 0
    for id, (key, arrival) in enumerate(
        zip(keys, arrivals, strict=True), state.bookmarks.next_game
    ):
        match = matches[key]
        if folded(arrival.players[0]) != folded(match.players[0]):
            arrival = arrival.reseated()
        game = replace(arrival.game, id=id, match=match.id, round=match.rounds + 1)
        tally = match.tally.counting(game, 1)
        matches[key] = replace(match, tally=tally, rounds=game.round, next_white=1 - game.white)
        games.append(game)
        seated = zip(match.seats, match.players, strict=True)
        unseated += any(seat == Human() and name not in UNNAMED for seat, name in seated)
    filed = Filed({key: match.id for key, match in matches.items()}, unseated)
    return [*games, *matches.values()], filed


def _earlier_match(key: str, id: int | None, archive: Archive, busy: set[int]) -> Match | None:
    if id is not None and id not in busy:
        with suppress(NotFoundError):
            match = archive.match(id)
            if pairing(match.imported_from or "", match.players) == key:
                return match
    return None


def _people(arrival: Arrival) -> list[str]:
    names = arrival.players if arrival.computer is None else arrival.players[:1]
    return [name for name in names if name not in UNNAMED]
