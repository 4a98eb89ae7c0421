"""The menu that traces go through when they hold taps, and not what the taps chose.

Such traces must replay for good, so no item here may move. Before changing a page that this shares
with menu.py, copy it here. A test holds every path through this menu to what it gave.
"""

from collections.abc import Iterator
from functools import partial

from boardctl.core import commands as do
from boardctl.core.snapshot import Snapshot
from boardctl.core.ui import menu_pages as pages
from boardctl.core.ui.menu_items import Item, Listing, Menu, Page, confirm, fixed
from boardctl.core.ui.spelling import spelling_page
from boardctl.model.game import GameRecord
from boardctl.model.rules import PROVED_BY_MOVES
from boardctl.model.seats import UNNAMED


def _first_page(view: Snapshot) -> Listing:
    game = view.game
    items = list(_during(view, game) if view.playing and game else _between(game))
    items += [pages.TABLE, Item("Time control", pages.time_control_page), pages.VARIANT]
    items += [Item("Players", partial(_choose_name, ()))]
    items += [] if view.playing else [pages.MATCH]
    return Listing("Menu", [*items, pages.OPTIONS, pages.PAIR, pages.DOCTOR, pages.POWER_OFF])


def _during(view: Snapshot, game: GameRecord) -> Iterator[Item]:
    yield Item("Resume", do.Resume())
    yield Item("End game", do.EndGame())
    if view.claim:
        yield Item("Claim a draw", do.ClaimDraw())
    if game.plies:
        yield Item("Take back", do.TakeBack())
    if view.clock:
        yield Item("Correct a time", pages.correct_time_page)
    yield from _corrections(game)


def _between(game: GameRecord | None) -> Iterator[Item]:
    yield Item("Back", None)
    if game and (game.result != "*" or game.discarded):
        yield Item("Undo", do.UndoResult())
    yield Item("Swap colours", do.SwapColours())
    if game and not game.discarded:
        play_on = [] if game.reason in PROVED_BY_MOVES else [Item("Play on", do.PlayOn())]
        yield Item("Last game", fixed("Last game", [*play_on, *_corrections(game)]))


def _corrections(game: GameRecord) -> Iterator[Item]:
    yield from pages.move_corrections(game)
    yield Item("Swap names", do.SwapNames(game.id))
    yield Item("Discard game", confirm("Discard this game?", do.Discard(game.id)))


def _choose_name(chosen: tuple[str, ...], view: Snapshot) -> Listing:
    def then(name: str) -> do.NamePlayers | Page:
        return do.NamePlayers(chosen[0], name) if chosen else partial(_choose_name, (name,))

    matches = (view.next_match, *view.earlier_matches)
    known = dict.fromkeys(name for match in matches for name in match.people)
    items = [Item(name, then(name)) for name in known if name not in (*UNNAMED, *chosen)]
    spell = partial(spelling_page, lambda name: name not in chosen, then, "")
    return Listing("Player", [*items, Item("New name", spell)])


FIRST_MENU = Menu(_first_page)
