"""The menu's pages. Each is a function of the snapshot, so it never shows a stale value."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

from boardctl.core import commands as do
from boardctl.core.snapshot import Panel, Snapshot
from boardctl.model import amend
from boardctl.model.clock import clock_text
from boardctl.model.game import GameRecord
from boardctl.model.rules import PROVED_BY_MOVES
from boardctl.model.seats import UNNAMED, SeatIndex
from boardctl.model.setup import VARIANT_NAMES
from boardctl.model.time_control import NO_CLOCK, PRESETS

Page: TypeAlias = "Callable[[Snapshot], Listing]"

_LETTER_GROUPS = ("abcde", "fghij", "klmno", "pqrst", "uvwxyz", " -.", "áäåçéè", "íñóöøüß")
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
_MAX_SPELLED = 16


@dataclass(frozen=True, slots=True)
class Item:
    """Choosing it gives a command, opens a panel or a page, or, with None, goes back."""

    label: str
    action: "do.UserCommand | Panel | Page | None"
    stays: bool = False  # the menu stays open after the command


@dataclass(frozen=True, slots=True)
class Listing:
    title: str
    items: Sequence[Item]


def main_page(view: Snapshot) -> Listing:
    game = view.game
    items = list(_during(view, game) if view.playing and game else _between(view))
    items += [
        Item("Table", "table"),
        Item("Time control", _time_controls),
        Item("Variant", _variants),
        Item("Players", _players),
    ]
    if not view.playing:
        items += [Item("Match", _matches)]
    items += [
        Item("Options", _options),
        Item("Pair a phone", "pairing"),
        Item("Check the board", "doctor"),
        Item("Power off", _confirm("Power off?", "off")),
    ]
    return Listing("Paused" if view.playing and view.clock else "Menu", items)


def _during(view: Snapshot, game: GameRecord) -> Iterator[Item]:
    yield Item("Resume", do.Resume())
    yield Item("End game", do.EndGame())
    if view.claim:
        yield Item("Claim a draw", do.ClaimDraw())
    if game.plies:
        yield Item(f"Take back {game.move_label(len(game.plies))}", do.TakeBack())
    if view.clock:
        yield Item("Correct a time", _whose_time)
    yield from _corrections(game)


def _between(view: Snapshot) -> Iterator[Item]:
    game = view.game
    yield Item("Back", None)
    if game and (game.result != "*" or game.discarded):
        yield Item("Undo discard" if game.discarded else "Undo result", do.UndoResult())
    yield Item("Swap colours", do.SwapColours())
    if game and not game.discarded:
        yield Item("Last game", _last_game)


def _last_game(view: Snapshot) -> Listing:
    assert view.game
    items = list(_corrections(view.game))
    if view.game.reason not in PROVED_BY_MOVES:
        items.insert(0, Item("Play on", do.PlayOn()))
    return Listing(f"Game {view.game.round}", items)


def _corrections(game: GameRecord) -> Iterator[Item]:
    if plies := amend.open_doubts(game):
        yield Item("Settle a doubt", _which_move("Which was played?", plies, amend.doubt_choices))
    if plies := amend.promotions(game):
        yield Item("Change promotion", _which_move("Promoted to", plies, amend.promotion_choices))
    yield Item("Swap names", do.SwapNames(game.id))
    yield Item("Discard game", _confirm("Discard this game?", do.Discard(game.id)))


def _which_move(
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


def _fixed(title: str, items: Sequence[Item]) -> Page:
    return lambda _: Listing(title, items)


def _confirm(question: str, action: do.UserCommand | Panel) -> Page:
    return _fixed(question, [Item("No", None), Item("Yes", action)])


def _whose_time(view: Snapshot) -> Listing:
    first, second = view.match.players
    return Listing("Whose time?", [Item(first, _time_of(0)), Item(second, _time_of(1))])


def _time_of(player: SeatIndex) -> Page:
    def page(view: Snapshot) -> Listing:
        assert view.game and view.clock
        left = clock_text(view.clock.left(view.game.end_of(player), 0))
        items = [Item(text, do.AdjustTime(player, by), stays=True) for text, by in _TIME_CHANGES]
        return Listing(f"{left} {view.match.players[player]}", [*items, Item("Done", None)])

    return page


def _time_controls(view: Snapshot) -> Listing:
    own = dict.fromkeys((*view.options.own_controls, *view.presets))
    items = [
        Item(speed, _fixed(speed, [Item(text, do.SetClock(text)) for text in controls]))
        for speed, controls in {**PRESETS, "Your own": tuple(own)}.items()
        if controls
    ]
    items += [
        Item("No clock", do.SetClock(NO_CLOCK)),
        Item("Make your own", _minutes("Minutes each", _bonus_kinds)),
        Item("Time odds", _minutes(f"Minutes: {view.match.players[0]}", _odds)),
    ]
    return Listing(f"Clock: {view.options.time_control}", items)


def _minutes(title: str, then: Callable[[list[int], Snapshot], Listing], *chosen: int) -> Page:
    return _fixed(title, [Item(f"{n} min", partial(then, [*chosen, n])) for n in _MINUTES])


def _odds(minutes: list[int], view: Snapshot) -> Listing:
    return _minutes(f"Minutes: {view.match.players[1]}", _bonus_kinds, *minutes)(view)


def _bonus_kinds(minutes: list[int], _: Snapshot) -> Listing:
    def control(bonus: str) -> do.SetClock:
        return do.SetClock(" vs ".join(f"{each}{bonus}" for each in minutes))

    kinds = {"Increment": "+", "Simple delay": " d", "Bronstein": " b"}
    items = [
        Item(name, _fixed(name, [Item(f"{n} s", control(f"{sign}{n}")) for n in _BONUS_SECONDS]))
        for name, sign in kinds.items()
    ]
    return Listing("For each move", [Item("Nothing", control("+0")), *items])


def _variants(view: Snapshot) -> Listing:
    chess960 = [
        Item("Draw for each game", do.SetVariant("chess960")),
        Item("Choose a number", partial(_start_number, "")),
    ]
    items = [
        Item(name, _fixed(name, chess960) if variant == "chess960" else do.SetVariant(variant))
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


def _players(view: Snapshot) -> Listing:
    return _choose_name((), view)


def _choose_name(chosen: tuple[str, ...], view: Snapshot) -> Listing:
    matches = (view.match, *view.earlier_matches)
    known = dict.fromkeys(name for match in matches for name in match.players)
    names = [name for name in known if name not in (*UNNAMED, *chosen)]
    items = [Item(name, _named(chosen, name)) for name in names]
    items += [Item("New name", partial(_spell, chosen, ""))]
    return Listing("Second player" if chosen else "First player", items)


def _named(chosen: tuple[str, ...], name: str) -> "do.NamePlayers | Page":
    return do.NamePlayers(chosen[0], name) if chosen else partial(_choose_name, (name,))


def _spell(chosen: tuple[str, ...], name: str, _: Snapshot) -> Listing:
    def letters(group: str) -> Page:
        return _fixed(
            f"{name}_",
            [
                Item(letter.strip() or "space", partial(_spell, chosen, (name + letter).title()))
                for letter in group
            ],
        )

    groups = _LETTER_GROUPS if len(name) < _MAX_SPELLED else ()
    items = [Item(" ".join(group).strip(), letters(group)) for group in groups]
    if name.strip() and name.strip() not in chosen:
        items.insert(0, Item("Done", _named(chosen, name.strip())))
    return Listing(f"{name}_", items)


def _matches(view: Snapshot) -> Listing:
    earlier = [
        Item("{} {}-{} {}".format(m.players[0], *m.tally.wins, m.players[1]), do.ResumeMatch(m.id))
        for m in view.earlier_matches
        if m.tally.games
    ]
    resume = [Item("Resume a match", _fixed("Resume", earlier))] if earlier else []
    return Listing("Match", [Item("New match", do.NewMatch()), *resume])


def _options(view: Snapshot) -> Listing:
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
