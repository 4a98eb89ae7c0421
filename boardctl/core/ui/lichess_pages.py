"""The menu's pages for playing on Lichess."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import TypeAlias

from boardctl.core import commands as do
from boardctl.core.snapshot import Snapshot
from boardctl.core.ui.menu_items import Item, Listing, Page, confirm, fixed
from boardctl.errors import InvalidInputError
from boardctl.model.online import TOP_LICHESS_LEVEL, Lobby, RemoteSide, Terms, lichess_clock
from boardctl.model.setup import VARIANT_NAMES
from boardctl.model.time_control import NO_CLOCK, PRESETS

_Ask: TypeAlias = Callable[[Terms], do.Seek | do.Challenge]


def lobby_items(lobby: Lobby) -> Iterator[Item]:
    """What is waiting for the player, for the menu's first page."""
    for each in lobby.challenges:
        answers = [
            Item("Accept", do.AnswerChallenge(each.id)),
            Item("Decline", do.AnswerChallenge(each.id, accept=False)),
        ]
        note = f"{each.opponent} challenges {each.player}: {each.terms}"
        yield Item(f"Challenge: {each.opponent}", fixed("Challenge", answers, note))
    if lobby.waiting:
        yield Item("Stop waiting", do.StopWaiting())


def lichess_page(lobby: Lobby, view: Snapshot) -> Listing:
    if not lobby.accounts:
        return Listing("Lichess", [Item("Back", None)], "Sign in first, on the page under Set up.")
    if len(lobby.accounts) == 1:
        return _ways_to_play(lobby, lobby.accounts[0].player, view)
    items = [Item(a.player, partial(_ways_to_play, lobby, a.player)) for a in lobby.accounts]
    return Listing("Who plays?", items)


def game_items(view: Snapshot, side: RemoteSide) -> Iterator[Item]:
    draw, takeback = side.draw_offer == "theirs", side.takeback_offer == "theirs"
    offers = {
        "claim-win": Item("Claim the win", do.ClaimWin()),
        "claim": Item("Claim a draw", do.ClaimDraw()),
        "decline": Item(f"Decline {'draw' if draw else 'takeback'}", do.DeclineOffer()),
        "offer-draw": Item("Accept the draw" if draw else "Offer a draw", do.OfferDraw()),
        "take-back": Item("Allow the takeback" if takeback else "Ask to take back", do.TakeBack()),
        "resign": Item("Resign", do.Resign()),
        "abort": Item("Abort", confirm("Abort this game?", do.Abort())),
        "adjourn": Item("Put it aside", do.Adjourn()),
    }
    yield from (item for action, item in offers.items() if action in view.actions)
    yield _sending(view)


def _sending(view: Snapshot) -> Item:
    is_on_move = view.options.send_on_move
    change = do.SetOptions(send_on_move=not is_on_move)
    return Item(f"Send on: {'move' if is_on_move else 'press'}", change, stays=True)


def _ways_to_play(lobby: Lobby, player: str, view: Snapshot) -> Listing:
    def challenge(opponent: str | int) -> Page:
        return partial(_clocks, lambda terms: do.Challenge(opponent, terms, player))

    games = [
        Item(f"{each.opponent} {each.terms}", do.PickUp(each.id))
        for each in lobby.games
        if each.player == player
    ]
    friends = [Item(name, challenge(name)) for name in lobby.friends]
    levels = [Item(f"Level {n}", challenge(n)) for n in range(1, TOP_LICHESS_LEVEL + 1)]
    items = [
        *([Item("Games in progress", fixed("Pick up", games))] if games else []),
        Item("Seek a game", partial(_clocks, lambda terms: do.Seek(terms, player))),
        *([Item("Challenge a friend", fixed("Challenge", friends))] if friends else []),
        Item("Lichess's computer", fixed("Level", levels)),
        _sending(view),
    ]
    return Listing(f"Lichess: {player}", items)


def _clocks(ask: _Ask, view: Snapshot) -> Listing:
    """The variant is the board's own, as for any next game."""
    example = ask(Terms())
    own = (view.options.time_control, *view.options.own_controls, *view.presets)
    stock = (*PRESETS["Rapid"], *PRESETS["Classical"], *PRESETS["Blitz"])
    items = []
    for control in dict.fromkeys(each for each in (*own, *stock) if each != NO_CLOCK):
        with suppress(InvalidInputError):
            lichess_clock(control, is_seek=isinstance(example, do.Seek))
            casual, rated = (ask(Terms(control, view.options.variant, r)) for r in (False, True))
            is_computer = isinstance(example, do.Challenge) and example.is_to_the_computer
            choice = fixed(control, [Item("Casual", casual), Item("Rated", rated)])
            items.append(Item(control, casual if is_computer else choice))
    return Listing(VARIANT_NAMES[view.options.variant], items)
