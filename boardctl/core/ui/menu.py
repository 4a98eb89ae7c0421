"""The menu: its first page offers the snapshot's actions, and it asks before a far-reaching one.

The first two items do no harm, since two taps that were meant for the clock choose the second.
The commonest come next, and Power off is last, one step back from the first.
"""

from collections.abc import Callable, Iterator
from functools import partial

from msgspec.structs import replace

from boardctl.core import commands as do
from boardctl.core.computer_moves import is_computers
from boardctl.core.consequences import consequence
from boardctl.core.snapshot import Snapshot
from boardctl.core.ui import lichess_pages
from boardctl.core.ui import menu_pages as pages
from boardctl.core.ui.menu_items import Item, Listing, Menu, Page, confirm, fixed
from boardctl.core.ui.opponent_pages import opponent_page
from boardctl.core.ui.player_pages import players_page
from boardctl.errors import BoardctlError
from boardctl.model import amend, side_lines
from boardctl.model.game import GameRecord
from boardctl.model.match import Match
from boardctl.model.online import NO_LOBBY, Lobby
from boardctl.model.time_control import NO_CLOCK, in_words


def menu_with(lobby: Callable[[], Lobby]) -> Menu:
    """The lobby is no input of the core, since a trace holds what was chosen from it."""
    return Menu(
        lambda view: _first_page(view, lobby()),
        _question_for,
        opens_from_question=True,
        steps_back=True,
    )


def _first_page(view: Snapshot, lobby: Lobby) -> Listing:
    game = view.game
    if view.online and game and game.remote:
        in_game = lichess_pages.game_items(view, game.remote)
        items = [Item("Back", None), pages.TABLE, *in_game, pages.OPTIONS, pages.PAIR]
        return Listing("The clock runs" if view.clock else "Lichess", [*items, pages.POWER_OFF])
    next_game = [Item("Time control", _time_control_page), Item("Players", players_page)]
    next_game += lichess_pages.lobby_items(lobby) if "seek" in view.actions else []
    if view.playing and game:
        items = [*_during(view, game), *next_game]
    else:
        question = [Item("Not finished", _not_finished(view.question))] if view.question else []
        items = [Item("Back", None), *question, *next_game, *_between(view)]
    items += [pages.VARIANT, Item("Opponent", partial(opponent_page, lobby))]
    items += [] if view.playing else [pages.MATCH]
    items += [Item("Ladder", do.Show("ladder"))] if view.players and not view.playing else []
    items += [pages.OPTIONS, pages.PAIR, pages.DOCTOR, pages.POWER_OFF]
    return Listing("Paused" if view.playing and view.clock else "Menu", items)


def _during(view: Snapshot, game: GameRecord) -> Iterator[Item]:
    yield Item("Resume", do.Resume()) if "resume" in view.actions else Item("Back", None)
    yield pages.TABLE
    yield from _odds(view)
    ply = len(game.plies) - is_computers(game, len(game.plies) - 1)
    last_move = game.move_label(ply) if ply > 0 else ""
    offers = {
        "adjust-time": Item("Correct a time", _correct_time_page),
        "hint": Item("Hint", do.AskForHint()),
        "resign": Item("Resign", do.Resign()),
        "offer-draw": Item("Offer a draw", do.OfferDraw()),
        "end": Item("End game", do.EndGame()),
        "claim": Item("Claim a draw", do.ClaimDraw()),
        "take-back": Item(f"Take back {last_move}", do.TakeBack()),
        "adjourn": Item("Adjourn", do.Adjourn()),
    }
    yield from (item for action, item in offers.items() if action in view.actions)
    yield from [_discard(game)] if game.computer else _corrections(game)


def _between(view: Snapshot) -> Iterator[Item]:
    if view.moments:
        yield Item("What decided it", do.Show("moments"))
    yield pages.TABLE
    yield from _odds(view)
    if view.game and "ending" in view.actions and view.game.ending_in_doubt:
        yield _endings(view.game)
    if "undo" in view.actions and view.undoable:
        yield Item("Undo discard" if view.undoable.discarded else "Undo result", do.UndoResult())
    yield Item("Swap colours", do.SwapColours())
    if view.next_match.keep_colours:
        yield Item("Alternate colours", do.KeepColours(keep=False))
    else:
        yield Item("Keep colours", do.KeepColours())
    if view.game and not view.game.discarded:
        yield Item("Last game", _last_game)
    if view.puzzles_for:
        items = [Item(name, do.StartPuzzles(name)) for name in view.puzzles_for]
        yield Item("Puzzles", fixed("Whose puzzles?", items))
    if view.unfinished:
        items = [Item(_described(*each), do.PlayOn(each[0].id)) for each in view.unfinished]
        yield Item("Unfinished games", fixed("Play on", items))


def _time_control_page(view: Snapshot) -> Listing:
    recent = view.options.recent_controls
    quick = [Item("No clock" if c == NO_CLOCK else c, do.SetClock(c)) for c in recent]
    page = pages.time_control_page(view)
    others = [item for item in page.items if item not in quick]
    return Listing(page.title, [*quick, *others])


def _correct_time_page(view: Snapshot) -> Listing:
    """Two minutes are what an arbiter gives for an illegal move."""
    players = view.match.players
    quick = [Item(f"+2 min for {name}", do.AdjustTime(n, 120)) for n, name in enumerate(players)]
    return Listing("Correct a time", [*quick, *pages.correct_time_page(view).items])


def _odds(view: Snapshot) -> Iterator[Item]:
    if "odds" in view.actions:
        yield Item("Empty squares are odds", do.DeclareOdds())
        yield Item("They are bad switches", do.DeclareOdds(given=False))


def _not_finished(game: GameRecord) -> Page:
    items = [
        Item("Finish it later", do.Adjourn(game.id)),
        Item("Play on now", do.PlayOn(game.id)),
        _discard(game),
    ]
    return fixed(f"Game {game.round}", items)


def _described(game: GameRecord, match: Match) -> str:
    white, black = match.names(game)
    return f"{game.move_label(len(game.plies))} {white}-{black}"


def _last_game(view: Snapshot) -> Listing:
    game = view.game
    assert game
    items = [Item("Play on", do.PlayOn())] if "play-on" in view.actions else []
    if game.plies:
        items.append(Item("Analyse", do.Analyse(game.id)))
    if game.remote:
        return Listing("On Lichess", [*items, _discard(game)])
    if game.other_endings:
        items.append(_endings(game))
    if game.side_lines:
        lines = [
            Item(side_lines.label(game, line), do.AdoptLine(number, game.id))
            for number, line in enumerate(game.side_lines, 1)
        ]
        items.append(Item("Other lines", fixed("Make this the game", lines[::-1])))
    return Listing(f"Game {game.round}", [*items, *_corrections(game)])


def _endings(game: GameRecord) -> Item:
    items = [
        Item(label, do.ChooseEnding(number, game.id))
        for number, label in enumerate(side_lines.ending_labels(game))
    ]
    return Item("Where did it end?", fixed("The last move was", items))


def _corrections(game: GameRecord) -> Iterator[Item]:
    yield from pages.move_corrections(game)
    if plies := amend.settled_doubts(game):
        page = pages.which_move_page("Which was played?", plies, amend.doubt_choices)
        yield Item("Reopen a doubt", page)
    if not game.computer:
        yield Item("Swap names", do.SwapNames(game.id))
    yield _discard(game)


def _discard(game: GameRecord) -> Item:
    return Item("Discard game", do.Discard(game.id))


def _question_for(command: do.Command, view: Snapshot) -> Page | None:
    try:
        note = consequence(command, view)
    except BoardctlError as error:
        return fixed("Not possible", [Item("Back", None)], str(error).capitalize())
    match command:
        case do.SetClock(control) if view.playing and view.game and view.game.plies:
            items = [
                Item("From the next game", (command,)),
                Item("Now, clocks afresh", (replace(command, now=True),)),
            ]
            return fixed(f"Clock: {control}", items, in_words(control))
        case do.SetClock() | do.KeepColours():
            return None
        case do.SwapNames() if note and view.game and view.game.round > 1:
            keep = Item("Yes, keep colours", (command, do.KeepColours()))
            items = [Item("No", None), Item("Yes", (command,))]
            return fixed("Swap names?", items + [keep] * (not view.match.keep_colours), note)
        case do.Discard():
            return confirm("Discard this game?", command, note or "")
    return confirm("Are you sure?", command, note) if note else None


MENU = menu_with(lambda: NO_LOBBY)
