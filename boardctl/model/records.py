"""Games and matches as they are stored and shown."""

import unicodedata
from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

from boardctl.errors import BoardctlError
from boardctl.model.events import OTHER_END, End, Seconds
from boardctl.model.setup import Setup
from boardctl.model.time_control import NO_CLOCK

Player: TypeAlias = Annotated[int, Meta(ge=0, le=1)]
"""0 or 1: a place in the match's pair of names, so that scores follow people."""

Result: TypeAlias = Literal["1-0", "0-1", "1/2-1/2", "*"]
Reason: TypeAlias = Literal[
    "checkmate",
    "stalemate",
    "too little material",
    "fivefold repetition",
    "75 moves",
    "third check",
    "king on the hill",
    "time",
    "time, no mating material",
    "threefold repetition",
    "50 moves",
    "players",
]

DRAW: Result = "1/2-1/2"
UNNAMED = ("Player 1", "Player 2")
MAX_NAME = 60


class Ply(Struct, frozen=True, array_like=True):
    uci: str
    san: str
    shown_at: Seconds  # on the trace's time
    clock: Seconds | None = None  # what the mover had left afterwards


class DoubtRecord(Struct, frozen=True):
    ply: int
    alternatives: tuple[tuple[str, ...], ...] = ()


class GameRecord(Struct, frozen=True):
    id: int
    match: int
    round: int
    white: Player
    white_end: End
    setup: Setup = Setup()
    time_control: str = NO_CLOCK
    date: str | None = None  # ISO 8601
    plies: tuple[Ply, ...] = ()
    doubts: tuple[DoubtRecord, ...] = ()
    incomplete: bool = False
    over: bool = False
    result: Result = "*"
    reason: Reason | None = None
    discarded: bool = False

    @property
    def counts(self) -> bool:
        return self.over and not self.discarded

    @property
    def winner(self) -> Player | None:
        return {"1-0": self.white, "0-1": 1 - self.white}.get(self.result)

    def win_for(self, player: Player) -> Result:
        return "1-0" if player == self.white else "0-1"

    def player_at(self, end: End) -> Player:
        return self.white if end == self.white_end else 1 - self.white

    def end_of(self, player: Player) -> End:
        return self.white_end if player == self.white else OTHER_END[self.white_end]

    def end_to_move(self, after_plies: int) -> End:
        return OTHER_END[self.white_end] if after_plies % 2 else self.white_end


class Tally(Struct, frozen=True):
    wins: tuple[int, int] = (0, 0)
    drawn: int = 0
    undecided: int = 0

    @property
    def games(self) -> int:
        return sum(self.wins) + self.drawn + self.undecided

    def counting(self, game: GameRecord, times: int) -> "Tally":
        if not game.counts:
            return self
        first, second = self.wins
        return Tally(
            (first + times * (game.winner == 0), second + times * (game.winner == 1)),
            self.drawn + times * (game.result == DRAW),
            self.undecided + times * (game.result == "*"),
        )


class Match(Struct, frozen=True):
    id: int
    players: tuple[str, str] = UNNAMED
    tally: Tally = Tally()
    rounds: int = 0  # the round of its latest game that counts
    next_white: Player = 0

    def names(self, game: GameRecord) -> tuple[str, str]:
        """White's name, then Black's."""
        return self.players[game.white], self.players[1 - game.white]


def clean_names(first: str, second: str) -> tuple[str, str]:
    first, second = _clean_name(first), _clean_name(second)
    if first.casefold() == second.casefold():
        raise BoardctlError(f"both players are called {first!r}; give them different names")
    return first, second


def _clean_name(text: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", text).split())
    if not 0 < len(name) <= MAX_NAME:
        raise BoardctlError(f"a name needs 1 to {MAX_NAME} characters")
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name):
        raise BoardctlError(f"the name {name!r} holds a control character")
    return name
