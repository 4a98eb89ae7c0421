"""The roster's word on who sits in a match, after renaming and merging."""

from collections.abc import Iterable

from msgspec import UNSET
from msgspec.structs import replace

from boardctl.model.match import Match
from boardctl.model.seats import Human, Player, Seat, folded


def hidden_names(players: Iterable[Player]) -> set[str]:
    """Folded."""
    return {folded(player.name) for player in players if player.hidden and not player.merged_into}


def corrected(before: Iterable[Player], after: Iterable[Player]) -> list[int]:
    """The entries that have been renamed, merged or unmerged."""
    old = {player.id: _identity(player) for player in before}
    return [each.id for each in after if each.id in old and old[each.id] != _identity(each)]


def _identity(player: Player) -> object:
    return player.renamed and player.name, player.merged_into


class People:
    def __init__(self, players: Iterable[Player]) -> None:
        self.by_id = {player.id: player for player in players}

    def named(self, name: str) -> Player | None:
        """An entry that was merged into another has given up its name."""
        key = folded(name)
        own = (player for player in self.by_id.values() if player.merged_into is None)
        return next((player for player in own if folded(player.name) == key), None)

    def ids_by_name(self) -> dict[str, int]:
        """Folded, for looking up many."""
        return {folded(p.name): id for id, p in self.by_id.items() if p.merged_into is None}

    def person(self, entry: Player) -> Player:
        """The player that an entry was merged into, or else itself."""
        for _ in self.by_id:  # bounded, since a backup may have been edited into a circle
            if entry.merged_into not in self.by_id:
                break
            entry = self.by_id[entry.merged_into]
        return entry

    def person_in(self, seat: Seat) -> Player | None:
        entry = self._entry_in(seat)
        return entry and self.person(entry)

    def entries_of(self, person: Player) -> list[int]:
        return [entry.id for entry in self.by_id.values() if self.person(entry) is person]

    def brought_up_to_date(self, match: Match) -> Match:
        """An empty match between two entries of one person stays as it was entered."""
        (first, one), (second, other) = map(self._seated, match.seats, match.players)
        if (first, second, one, other) == (*match.seats, *match.players):
            return match
        is_one_person = folded(one) == folded(other)
        return (
            match if is_one_person else replace(match, seats=(first, second), players=(one, other))
        )

    def _entry_in(self, seat: Seat) -> Player | None:
        if not isinstance(seat, Human):
            return None
        return self.by_id.get(seat.entry or 0) or self.by_id.get(seat.player or 0)

    def _seated(self, seat: Seat, name: str) -> tuple[Seat, str]:
        entry = self._entry_in(seat)
        if entry is None or not isinstance(seat, Human):
            return seat, name
        person = self.person(entry)
        is_respelled = person.renamed or person.id != seat.player
        entered_as = UNSET if person is entry else entry.id
        return Human(person.id, entered_as), person.name if is_respelled else name
