"""The roster, as the command line and the page give it out."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec import Struct

from boardctl.model.people import People
from boardctl.model.seats import Player, folded


class RosterRow(Struct, frozen=True):
    id: int
    name: str
    matches: int
    hidden: bool
    merged: tuple[str, ...]  # the entries that were merged into this one


def roster_report(players: Sequence[Player]) -> list[RosterRow]:
    """By name."""
    people, entries = People(players), defaultdict(list)
    for entry in players:
        entries[people.person(entry)].append(entry)
    rows = (
        RosterRow(
            person.id,
            person.name,
            sum(entry.matches for entry in own),
            person.hidden,
            tuple(entry.name for entry in own if entry is not person),
        )
        for person, own in entries.items()
    )
    return sorted(rows, key=lambda row: folded(row.name))
