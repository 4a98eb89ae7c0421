"""The pages below the menu's first. Traces of version 1 go through them too: see first_menu.py."""

from collections.abc import Callable, Iterator
from functools import partial

from boardctl.core import commands as do
from boardctl.core.snapshot import Snapshot
from boardctl.core.ui.menu_items import Item, Listing, Page, confirm, fixed
from boardctl.model import amend
from boardctl.model.clock import clock_text
from boardctl.model.game import GameRecord
from boardctl.model.seats import SeatIndex
from boardctl.model.setup import VARIANT_NAMES
from boardctl.model.time_control import NO_CLOCK, PRESETS

_MINUTES = (1, 2, 3, 4, 5, 7, 10, 15, 20, 25, 30, 45, 60, 90, 120)
_BONUS_SECONDS = (1, 2, 3, 5, 10, 15, 20, 30)
_TIME_CHANGES: tuple[tuple[str, int], ...] = (
    ("Add 1 min", 60),
    ("Add 10 s", 10),
    ("Add 1 s", 1),
    ("Take 1 min", -60),
    ("Take 10 s", -10),
    ("Take 1 s", -1),
)


def which_move_page(
    title: str, plies: list[int], choices: Callable[[GameRecord, int], list[amend.Choice]]
) -> Page:
    def readings(ply: int, view: Snapshot) -> Listing:
        game = view.game
        assert game
        found = choices(game, ply)
        return Listing(title, [Item(c.label, do.Amend(c.ply, c.line, game.id)) for c in found])

    def moves(view: Snapshot) -> Listing:
        assert view.game
        items = [Item(view.game.move_label(ply), partial(readings, ply)) for ply in plies]
        return Listing("Which move?", items[::-1])

    return moves if len(plies) > 1 else partial(readings, plies[0])


def correct_time_page(view: Snapshot) -> Listing:
    first, second = view.match.players
    return Listing("Whose time?", [Item(first, _time_of(0)), Item(second, _time_of(1))])


def _time_of(player: SeatIndex) -> Page:
    def page(view: Snapshot) -> Listing:
        assert view.game and view.clock
        left = clock_text(view.clock.left(view.game.end_of(player), 0))
        items = [Item(text, do.AdjustTime(player, by), stays=True) for text, by in _TIME_CHANGES]
        return Listing(f"{left} {view.match.players[player]}", [*items, Item("Done", None)])

    return page


def time_control_page(view: Snapshot) -> Listing:
    own = dict.fromkeys((*view.options.own_controls, *view.presets))
    items = [
        Item(speed, fixed(speed, [Item(text, do.SetClock(text)) for text in controls]))
        for speed, controls in {**PRESETS, "Your own": tuple(own)}.items()
        if controls
    ]
    items += [
        Item("No clock", do.SetClock(NO_CLOCK)),
        Item("Make your own", _minutes("Minutes each", _bonus_kinds)),
        Item("Time odds", _minutes(f"Minutes: {view.next_match.players[0]}", _odds)),
    ]
    return Listing(f"Clock: {view.options.time_control}", items)


def _minutes(title: str, then: Callable[[list[int], Snapshot], Listing], *chosen: int) -> Page:
    return fixed(title, [Item(f"{n} min", partial(then, [*chosen, n])) for n in _MINUTES])


def _odds(minutes: list[int], view: Snapshot) -> Listing:
    return _minutes(f"Minutes: {view.next_match.players[1]}", _bonus_kinds, *minutes)(view)


def _bonus_kinds(minutes: list[int], _: Snapshot) -> Listing:
    def control(bonus: str) -> do.SetClock:
        return do.SetClock(" vs ".join(f"{each}{bonus}" for each in minutes))

    kinds = {"Increment": "+", "Simple delay": " d", "Bronstein": " b"}
    items = [
        Item(name, fixed(name, [Item(f"{n} s", control(f"{sign}{n}")) for n in _BONUS_SECONDS]))
        for name, sign in kinds.items()
    ]
    return Listing("For each move", [Item("Nothing", control("+0")), *items])


def variant_page(view: Snapshot) -> Listing:
    chess960 = [
        Item("Draw for each game", do.SetVariant("chess960")),
        Item("Choose a number", partial(_start_number, "")),
    ]
    items = [
        Item(name, fixed(name, chess960) if variant == "chess960" else do.SetVariant(variant))
        for variant, name in VARIANT_NAMES.items()
    ]
    return Listing(VARIANT_NAMES[view.options.variant], items)


def _start_number(digits: str, _: Snapshot) -> Listing:
    longer = [f"{digits}{n}" for n in range(10) if int(f"{digits}{n}".ljust(3, "0")) < 960]
    items = [
        Item(text, do.SetVariant("chess960", int(text)))
        if len(text) == 3
        else Item(text.ljust(3, "_"), partial(_start_number, text))
        for text in longer
    ]
    return Listing("Position number", items)


def match_page(view: Snapshot) -> Listing:
    earlier = [
        Item("{} {}-{} {}".format(m.players[0], *m.tally.wins, m.players[1]), do.ResumeMatch(m.id))
        for m in view.earlier_matches
        if m.tally.games
    ]
    resume = [Item("Resume a match", fixed("Resume", earlier))] if earlier else []
    return Listing("Match", [Item("New match", do.NewMatch()), *resume])


def options_page(view: Snapshot) -> Listing:
    now = view.options
    changes = {
        f"Switch on: {'move' if now.switch_on_move else 'press'}": do.SetOptions(
            switch_on_move=not now.switch_on_move
        ),
        f"Sound: {'on' if now.sound else 'off'}": do.SetOptions(sound=not now.sound),
        "Turn the screen": do.SetOptions(turned=not now.turned),
        "Swap left and right": do.SetOptions(mirrored=not now.mirrored),
    }
    items = [Item(label, command, stays=True) for label, command in changes.items()]
    return Listing("Options", [*items, Item("Done", None)])


def move_corrections(game: GameRecord) -> Iterator[Item]:
    if plies := amend.open_doubts(game):
        yield Item(
            "Settle a doubt", which_move_page("Which was played?", plies, amend.doubt_choices)
        )
    if plies := amend.promotions(game):
        yield Item(
            "Change promotion", which_move_page("Promoted to", plies, amend.promotion_choices)
        )


TABLE = Item("Table", do.Show("table"))
VARIANT = Item("Variant", variant_page)
MATCH = Item("Match", match_page)
OPTIONS = Item("Options", options_page)
PAIR = Item("Pair a phone", do.Show("pairing"))
DOCTOR = Item("Check the board", do.Inspect(on=True))
POWER_OFF = Item("Power off", confirm("Power off?", do.Show("off")))
