"""The menu's pages for playing the computer."""

from functools import partial

from boardctl.core import commands as do
from boardctl.core.snapshot import Snapshot
from boardctl.core.ui.lichess_pages import lichess_page
from boardctl.core.ui.menu_items import Item, Listing, fixed
from boardctl.core.ui.player_pages import known_names
from boardctl.model.computer import LEVEL_LABELS, Colour
from boardctl.model.online import Lobby

_YOUR_COLOURS: dict[str, Colour] = {"White": "black", "Black": "white", "Each in turn": "alternate"}


def opponent_page(lobby: Lobby, view: Snapshot) -> Listing:
    items = [Item("Computer", _who_plays), Item("A person", do.SetOpponent("human"))]
    if "seek" in view.actions:
        items.append(Item("Lichess", partial(lichess_page, lobby)))
    if view.next_match.computer:
        items.append(Item("Help for learners", _learning))
    return Listing("Opponent", items)


def _who_plays(view: Snapshot) -> Listing:
    names = known_names(view)
    if len(names) < 2:
        return _levels(next(iter(names), None), view)
    return Listing("Who plays?", [Item(name, partial(_levels, name)) for name in names])


def _levels(player: str | None, _: Snapshot) -> Listing:
    items = []
    for level, name in LEVEL_LABELS.items():
        colours = [
            Item(label, do.SetOpponent("computer", level, colour, player))
            for label, colour in _YOUR_COLOURS.items()
        ]
        items.append(Item(name, fixed("You play", colours)))
    return Listing("Level", items)


def _learning(view: Snapshot) -> Listing:
    shows, warns = view.options.show_moves, view.options.warn_of_blunders
    changes = {
        f"Show moves: {'on' if shows else 'off'}": do.SetOptions(show_moves=not shows),
        f"Blunder alert: {'on' if warns else 'off'}": do.SetOptions(warn_of_blunders=not warns),
    }
    items = [Item(label, command, stays=True) for label, command in changes.items()]
    return Listing("Help for learners", [*items, Item("Done", None)])
