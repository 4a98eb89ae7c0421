"""What a player can ask for on Lichess, and when."""

from collections.abc import Callable
from typing import TypeAlias

from boardctl.core import commands as do
from boardctl.core import effects as fx
from boardctl.core.game import Game
from boardctl.core.online import line
from boardctl.core.online.pieces import OnlinePieces
from boardctl.core.phases import OnlineAsking
from boardctl.core.referee import Referee
from boardctl.errors import RefusedError
from boardctl.model.moves import move_on
from boardctl.model.online import BOTH_MOVED, lichess_clock
from boardctl.model.rules import UNKNOWN

ON_THE_BOARD = "a Lichess game is on the board"

_InGame: TypeAlias = do.OfferDraw | do.Resign | do.TakeBack | do.ClaimDraw | do.Adjourn | do.Resume


def refusal(referee: Referee, kind: type[do.UserCommand]) -> str | None:
    """While a game on Lichess is on the board. Whatever is not listed must wait."""
    game = referee.game
    assert game
    if kind is do.Resume:
        return None if isinstance(referee.phase, OnlineAsking) else "Lichess's clock never stops"
    if kind is do.AskForHint:
        return "no help is allowed in a game on Lichess"
    is_allowed, reason = _RULES.get(kind, (lambda _: False, ON_THE_BOARD))
    return None if is_allowed(game) else reason


def is_about_the_game(referee: Referee, command: do.UserCommand) -> bool:
    """Of the commands that also have a meaning in other games."""
    named = getattr(command, "game", None)
    is_this_one = named is None or named == referee.book.marks.live
    return referee.is_online and is_this_one and isinstance(command, _InGame)


def ask_lobby(command: do.LobbyCommand) -> list[fx.Effect]:
    if isinstance(command, do.Seek | do.Challenge):
        lichess_clock(command.terms.time_control, is_seek=isinstance(command, do.Seek))
    if isinstance(command, do.Challenge) and command.terms.rated and command.is_to_the_computer:
        raise RefusedError("games against Lichess's computer are never rated")
    return [fx.AskLobby(command)]


def carry_out(referee: Referee, pieces: OnlinePieces, command: do.UserCommand) -> list[fx.Effect]:
    game = referee.game
    assert game
    side = line.side_of(game)
    match command:
        case do.SendMove(ply, uci):
            move = move_on(game.sheet.board, uci) if ply == game.plies + 1 else None
            if move is None:
                raise RefusedError(f"{uci[:8]!r} cannot be played as ply {ply}")
            pieces.send(game, move)
        case do.Resume():
            pieces.drop_question()
        case do.Adjourn():
            line.withdraw_sent(game)
            line.change_side(game, draw_offer=None, takeback_offer=None, absence=None)
            game.sheet.change(adjourned=True, discarded=not game.plies)
            game.conclude(UNKNOWN, referee.now)
            referee.leave_online_game()
        case do.DeclineOffer():
            return [
                fx.AskInGame(side.id, "draw/no" if side.draw_offer == "theirs" else "takeback/no")
            ]
        case do.ClaimDraw() if side.absence == "claimable":
            return [fx.AskInGame(side.id, "claim-draw")]
        case _:
            return [fx.AskInGame(side.id, _CALLS[type(command)])]
    return []


def _may_take_back(game: Game) -> bool:
    offer = line.side_of(game).takeback_offer
    return offer == "theirs" or (offer is None and game.plies >= BOTH_MOVED)


def _has_an_offer(game: Game) -> bool:
    return "theirs" in (line.side_of(game).draw_offer, line.side_of(game).takeback_offer)


def _may_claim_absence(game: Game) -> bool:
    return line.side_of(game).absence == "claimable"


_CALLS: dict[type[do.UserCommand], fx.GameCall] = {
    do.OfferDraw: "draw/yes",
    do.ClaimDraw: "draw/yes",
    do.TakeBack: "takeback/yes",
    do.Resign: "resign",
    do.Abort: "abort",
    do.ClaimWin: "claim-victory",
}
_RULES: dict[type[do.UserCommand], tuple[Callable[[Game], object], str]] = {
    do.SetOptions: (lambda _: True, ""),
    do.SendMove: (lambda game: line.is_players_turn(game.record), "wait until it is your move"),
    do.OfferDraw: (
        lambda game: game.plies >= BOTH_MOVED and line.side_of(game).draw_offer != "ours",
        "a draw can be offered once, after both sides have moved",
    ),
    do.TakeBack: (_may_take_back, "a takeback can be asked for once, after both sides have moved"),
    do.DeclineOffer: (_has_an_offer, "the opponent has offered nothing"),
    do.Resign: (lambda game: game.plies >= BOTH_MOVED, "before both sides have moved, abort"),
    do.Abort: (lambda game: game.plies < BOTH_MOVED, "both sides have moved; resign instead"),
    do.ClaimWin: (_may_claim_absence, "the opponent has not been gone for long enough"),
    do.ClaimDraw: (
        lambda game: _may_claim_absence(game) or game.sheet.draw_claim(),
        "there is no draw to claim",
    ),
    do.Adjourn: (lambda _: True, ""),  # also the way out when Lichess cannot be reached
}
