"""Works out the players from the matches, where the database does not list them."""

from collections import Counter
from collections.abc import Iterable

from msgspec.structs import replace

from boardctl.model.match import Match
from boardctl.model.seats import UNNAMED, Human, Player, Seat, folded

_NOBODY = frozenset(map(folded, UNNAMED))


def seated_by_name(
    matches: Iterable[Match], known: Iterable[Player] = (), next_player: int = 1
) -> tuple[list[Match], list[Player]]:
    """Puts a player in each named seat that has none, and lists everyone who holds a seat.

    Names that fold alike are one player. One who is not `known` gets the latest spelling.
    """
    matches = list(matches)
    known_names = {player.id: player.name for player in known}
    names = {
        seat.player: name
        for match in matches
        for seat, name in zip(match.seats, match.players, strict=True)
        if isinstance(seat, Human) and seat.player is not None
    } | known_names
    ids = {folded(name): id for id, name in names.items()}
    next_player = max(next_player, max(names, default=0) + 1)
    seats_held: Counter[int] = Counter()

    def taken(seat: Seat, name: str) -> Seat:
        nonlocal next_player
        if not isinstance(seat, Human):
            return seat
        id, key = seat.player, folded(name)
        if id is None:
            if key in _NOBODY:
                return seat
            if key not in ids:
                ids[key] = next_player
                next_player += 1
            id = ids[key]
        names[id] = known_names.get(id, name)
        seats_held[id] += 1
        return replace(seat, player=id)

    seated = [replace(m, seats=tuple(map(taken, m.seats, m.players))) for m in matches]
    return seated, [Player(id, names[id], count) for id, count in sorted(seats_held.items())]
