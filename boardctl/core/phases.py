"""The phases of the game on the board, and every way from one to another.

A result comes from proof or from an answer, and until then a game stays on the board, where later
evidence may reopen it. So the phases fall into three groups:

    no game     Arranging
    in play     Playing, Paused, Rebuilding, FlagFallen
                and on the computer's turn, Confirming, Thinking, AwaitingHand
                and on Lichess, which alone ends a game, OnlineSetUp, Online, OnlineAsking
    over        Left, Stopped, Proved

A game leaves the board, and the phase is Arranging again, when the players or the flag decide it
or when the pieces are set up anew. Any change that is not in `TRANSITIONS` is a bug, and raises.
"""

from dataclasses import dataclass
from typing import TypeAlias

import chess

from boardctl.core.game import Game
from boardctl.core.question import Question
from boardctl.model.clock import Clock
from boardctl.model.events import Seconds, Squares

LastMove: TypeAlias = tuple[int, str]  # its ply, and its UCI


@dataclass(frozen=True, slots=True)
class Arranging:
    pass


@dataclass(frozen=True, slots=True)
class Playing:
    """Its clock runs, if it has one."""

    game: Game


@dataclass(frozen=True, slots=True)
class Paused:
    """Its clock stands until a player restarts it. Moves are still read."""

    game: Game
    since: Seconds
    plies: int  # any more were made during the pause


@dataclass(frozen=True, slots=True)
class Rebuilding:
    """An unfinished game was chosen, and its pieces are being put back."""

    game: Game
    misplaced: Squares  # rightly occupied, but by another piece


@dataclass(frozen=True, slots=True)
class FlagFallen:
    """For a moment, in case the scanner had stopped before the flag fell."""

    game: Game
    time: Seconds
    plies: int  # any more came too late
    clock: Clock  # still running
    is_proof: bool


@dataclass(frozen=True, slots=True)
class Confirming:
    """The player is asked about their move, before the computer answers it."""

    game: Game
    after: LastMove
    question: Question


@dataclass(frozen=True, slots=True)
class Thinking:
    game: Game
    after: LastMove


@dataclass(frozen=True, slots=True)
class AwaitingHand:
    """The player is to carry out the computer's move."""

    game: Game
    after: LastMove
    move: chess.Move
    since: Seconds


@dataclass(frozen=True, slots=True)
class OnlineSetUp:
    """The pieces are being put where Lichess has them."""

    game: Game
    misplaced: Squares  # rightly occupied, but by another piece


@dataclass(frozen=True, slots=True)
class Online:
    game: Game


@dataclass(frozen=True, slots=True)
class OnlineAsking:
    """The player is asked about their move, before it is sent."""

    game: Game
    question: Question


@dataclass(frozen=True, slots=True)
class Left:
    """The pieces are being packed up, or the kings show a result."""

    game: Game


@dataclass(frozen=True, slots=True)
class Stopped:
    """It was ended or adjourned with no result, or its flag proves nothing."""

    game: Game
    needs_presses: bool  # to tell playing on from analysis


@dataclass(frozen=True, slots=True)
class Proved:
    """The position is an ending. If that rests on a doubt, the result is still asked for."""

    game: Game


ComputersTurn: TypeAlias = Confirming | Thinking | AwaitingHand
OnlinePhase: TypeAlias = OnlineSetUp | Online | OnlineAsking
InPlay: TypeAlias = Playing | Paused | Rebuilding | FlagFallen | ComputersTurn | OnlinePhase
Over: TypeAlias = Left | Stopped | Proved
Phase: TypeAlias = Arranging | InPlay | Over

_LEAVES = "it is decided, dropped or set up anew"
_WITH_NO_CLOCK = "the same, with no clock"

_OUT_OF_PLAY: dict[type[Phase], str] = {
    Left: "packing up, or the result kings",
    Stopped: "End game, or Adjourn",
    Proved: "an ending on moves that were seen",
    Arranging: _LEAVES,
}
_TO_THE_COMPUTER: dict[type[Phase], str] = {
    Confirming: "the player's move is a promotion, in doubt, or a blunder",
    Thinking: "the player's move is certain",
    AwaitingHand: "the computer has chosen",
}
_TO_THE_PLAYER: dict[type[Phase], str] = {
    Playing: "the computer's move is made, or the player's is changed or confirmed",
}
_FROM_ONLINE: dict[type[Phase], str] = {
    OnlineSetUp: "a takeback, moves from another device, or the pieces are taken off",
    Arranging: "Lichess ends the game, or it is put aside",
}

TRANSITIONS: dict[type[Phase], dict[type[Phase], str]] = {
    Arranging: {
        Playing: "a first move, or a tap that starts the clock",
        Paused: "a restart, or an unfinished game's position is back",
        Rebuilding: "an unfinished game is chosen",
        Stopped: "a restart while the result is open",
        OnlineSetUp: "a game on Lichess begins, or is picked up",
        Online: "the same or a restart, with its pieces in place",
    },
    Playing: {
        Paused: "the menu, a command or a lost scanner",
        FlagFallen: "a player's time runs out",
        **_TO_THE_COMPUTER,
        **_OUT_OF_PLAY,
    },
    Paused: {
        Playing: "a player restarts the clock, or takes it away",
        Paused: "moves are taken back, or turn out to be from before the pause",
        **_TO_THE_COMPUTER,
        **_OUT_OF_PLAY,
    },
    Rebuilding: {
        Rebuilding: "a misplaced piece is lifted",
        Paused: "every piece is back",
        Playing: _WITH_NO_CLOCK,
        Arranging: _LEAVES,
    },
    Confirming: {**_TO_THE_COMPUTER, **_TO_THE_PLAYER, **_OUT_OF_PLAY},
    Thinking: {**_TO_THE_COMPUTER, **_TO_THE_PLAYER, **_OUT_OF_PLAY},
    AwaitingHand: {**_TO_THE_PLAYER, **_OUT_OF_PLAY},
    OnlineSetUp: {Online: "every piece is in place", **_FROM_ONLINE},
    Online: {OnlineAsking: "the player's move is a promotion, or in doubt", **_FROM_ONLINE},
    OnlineAsking: {
        OnlineAsking: "the other answers are asked for",
        Online: "it is answered, or a piece is touched",
        **_FROM_ONLINE,
    },
    FlagFallen: {
        Paused: "the scanner had stopped first",
        Stopped: "the flag proves nothing",
        Arranging: _LEAVES,
    },
    Left: {
        Paused: "the position is back",
        Playing: _WITH_NO_CLOCK,
        Stopped: "Adjourn, or the switches are read afresh",
        Proved: "the last position at rest is an ending",
        Arranging: _LEAVES,
    },
    Stopped: {
        Paused: "play goes on, or the position is rebuilt",
        Playing: _WITH_NO_CLOCK,
        Stopped: "Adjourn",
        Arranging: _LEAVES,
    },
    Proved: {
        Paused: "the last move is taken back, and play goes on",
        Playing: _WITH_NO_CLOCK,
        Arranging: _LEAVES,
    },
}


class TransitionError(Exception):
    pass


def checked(old: Phase, new: Phase) -> Phase:
    if type(new) not in TRANSITIONS[type(old)]:
        raise TransitionError(f"{type(old).__name__} cannot become {type(new).__name__}")
    return new
