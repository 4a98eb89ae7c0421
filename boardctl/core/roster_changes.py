"""Renaming, merging and hiding players: what each would do, or why it is refused."""

from typing import NamedTuple, assert_never

from msgspec.structs import replace

from boardctl.core import commands as do
from boardctl.core.referee import Referee
from boardctl.core.scorebook import Scorebook
from boardctl.errors import NotFoundError, RefusedError
from boardctl.model.computer import LEVEL_NAMES
from boardctl.model.people import People
from boardctl.model.seats import UNNAMED, Player, folded, new_name

_RESERVED = frozenset(map(folded, (*UNNAMED, *LEVEL_NAMES)))
_EVERYWHERE = "in every match, export and rating"


class Plan(NamedTuple):
    player: Player  # as changed
    said: str


def planned(referee: Referee, command: do.RosterCommand) -> Plan:
    people = People(referee.book.players)
    match command:
        case do.RenamePlayer(name, to):
            return _renaming(people, _player(people, name), new_name(to))
        case do.MergePlayers(name, into):
            plan = _merging(referee.book, _player(people, name), _player(people, into))
        case do.UnmergePlayer(name):
            plan = _unmerging(people, name)
        case do.HidePlayer(name, hidden):
            player = _player(people, name)
            said = (
                "is left off the ladder and the lists of names. Their games stay, and still count."
                if hidden
                else "is on the ladder and in the lists of names."
            )
            return Plan(replace(player, hidden=hidden), f"{player.name} {said}")
        case _:
            assert_never(command)
    _keep_the_game_in_play(referee, plan.player)
    return plan


def _player(people: People, name: str) -> Player:
    if player := people.named(name):
        return player
    raise NotFoundError(f"there is no player called {name[:80]!r}")


def _renaming(people: People, player: Player, name: str) -> Plan:
    if folded(name) in _RESERVED:
        raise RefusedError(f"{name!r} is the board's own name for a seat; choose another")
    if (other := people.named(name)) and other is not player:
        raise RefusedError(f"{other.name} is another player; if they are one person, merge them")
    said = f"{player.name} is called {name} {_EVERYWHERE}."
    return Plan(replace(player, name=name, renamed=True), said)


def _merging(book: Scorebook, entry: Player, person: Player) -> Plan:
    """The daemon has recalled a stored match between them, if there is one."""
    if entry is person:
        raise RefusedError(f"{entry.name} is one player already; name two")
    both, names = f"{entry.name} and {person.name}", {folded(entry.name), folded(person.name)}
    theirs = [match for match in book.records[1].values() if {*map(folded, match.people)} == names]
    for match in theirs:
        if match.tally.games or any(game.match == match.id for game in book.games):
            raise RefusedError(
                f"{both} have played each other in match {match.id}, so they are two people"
            )
    if book.match in theirs:
        raise RefusedError(f"{both} are to play each other next; name other players first")
    said = f"{entry.name}'s games are {person.name}'s {_EVERYWHERE}. Unmerging gives them back."
    return Plan(replace(entry, merged_into=person.id), said)


def _unmerging(people: People, name: str) -> Plan:
    merged = (each for each in reversed(people.by_id.values()) if each.merged_into)
    entry = next((each for each in merged if folded(each.name) == folded(name)), None)
    if entry is None:
        raise NotFoundError(f"nobody called {name[:80]!r} has been merged into another player")
    if other := people.named(name):
        raise RefusedError(f"another player is called {other.name} now; rename them first")
    holder = people.person(entry).name
    said = f"{entry.name} is a player again, and takes their matches back from {holder}."
    return Plan(replace(entry, merged_into=None), said)


def _keep_the_game_in_play(referee: Referee, changed: Player) -> None:
    if game := referee.in_play:
        match = referee.book.match_of(game.record)
        if People((*referee.book.players, changed)).brought_up_to_date(match).seats != match.seats:
            raise RefusedError(
                "the game in play stays with {} and {}; wait until it ends".format(*match.players)
            )
