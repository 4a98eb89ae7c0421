"""The menu's pages for saying who plays."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TypeAlias

from boardctl.core import commands as do
from boardctl.core.snapshot import Snapshot
from boardctl.core.ui.menu_items import Item, Listing, Page, Typing
from boardctl.core.ui.spelling import MAX_SPELLED, WithName, spelling_page
from boardctl.model.people import hidden_names
from boardctl.model.seats import UNNAMED, folded

RECENT_PAIRS = 3

_Names: TypeAlias = tuple[str, ...]


def players_page(view: Snapshot) -> Listing:
    current, hidden = view.next_match, hidden_names(view.players)
    pairs = {
        frozenset(match.players): match.players
        for match in reversed(view.earlier_matches)
        if match.is_between_named_people and not hidden.intersection(map(folded, match.players))
    }
    pairs.pop(frozenset(current.players), None)
    recent = sorted(pairs.values(), key=[match.players for match in view.earlier_matches].index)
    items = [Item(", ".join(pair), do.NamePlayers(*pair)) for pair in recent[:RECENT_PAIRS]]
    if current.is_between_named_people:
        items += _one_seat(view)
    return Listing("Players", [*items, Item("Name both", _name_page("First player", (), _second))])


def _one_seat(view: Snapshot) -> Iterator[Item]:
    names, last = view.next_match.players, view.game

    def against(stays: str, *, has_white: bool) -> Page:
        def seated(name: str) -> do.NamePlayers:
            return do.NamePlayers(stays, name) if has_white else do.NamePlayers(name, stays)

        return _name_page(f"Who plays {stays}?", names, seated)

    if "winner-stays" in view.actions and last and last.winner is not None:
        title = f"Who plays {names[last.winner]}?"
        yield Item("Winner stays on", _name_page(title, names, do.WinnerStaysOn))
    yield Item(f"Replace {names[0]}", against(names[1], has_white=False))
    yield Item(f"Replace {names[1]}", against(names[0], has_white=True))


def _second(first: str) -> Page:
    return _name_page("Second player", (first,), partial(do.NamePlayers, first))


def known_names(view: Snapshot) -> list[str]:
    """Those who played lately, and then everybody else who is not hidden."""
    lately = (name for match in (view.next_match, *view.earlier_matches) for name in match.people)
    others = sorted((player.name for player in view.players if not player.merged_into), key=folded)
    names = {folded(name): name for name in (*lately, *others) if name not in UNNAMED}
    hidden = hidden_names(view.players)
    return [name for key, name in names.items() if key not in hidden]


def _name_page(title: str, taken: _Names, then: WithName) -> Page:
    def is_free(name: str) -> bool:
        return folded(name) not in map(folded, taken)

    def page(view: Snapshot) -> Listing:
        known = [Item(name, then(name)) for name in known_names(view) if is_free(name)]
        typed = Item("New name", partial(_typing_page, is_free, then, ""))
        spelled = Item("Spell with buttons", partial(spelling_page, is_free, then, ""))
        return Listing(title, [typed, *known, spelled])

    return page


def _typing_page(is_free: Callable[[str], bool], then: WithName, name: str, _: Snapshot) -> Listing:
    def with_letter(letter: str) -> Page | None:
        longer = (name + letter).title()
        return partial(_typing_page, is_free, then, longer) if len(name) < MAX_SPELLED else None

    done = then(name.strip()) if name.strip() and is_free(name.strip()) else None
    return Listing(f"{name}_", [Item("Done" if done else "Back", done)], typing=Typing(with_letter))
