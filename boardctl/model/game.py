"""A game as it is stored and shown."""

from typing import Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from boardctl.model.events import OTHER_END, End, Seconds
from boardctl.model.seats import SeatIndex
from boardctl.model.setup import Setup
from boardctl.model.time_control import NO_CLOCK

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
    white: SeatIndex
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
    revision: int = 0  # rises with each change, so that work derived from it can tell it is stale

    def changed(self, **fields: object) -> "GameRecord":
        """The next revision, or this one if nothing differs."""
        if all(getattr(self, name) == value for name, value in fields.items()):
            return self
        return replace(self, **fields, revision=self.revision + 1)

    @property
    def counts(self) -> bool:
        return self.over and not self.discarded

    @property
    def winner(self) -> SeatIndex | None:
        return {"1-0": self.white, "0-1": 1 - self.white}.get(self.result)

    def win_for(self, player: SeatIndex) -> Result:
        return "1-0" if player == self.white else "0-1"

    def player_at(self, end: End) -> SeatIndex:
        return self.white if end == self.white_end else 1 - self.white

    def end_of(self, player: SeatIndex) -> End:
        return self.white_end if player == self.white else OTHER_END[self.white_end]

    def end_to_move(self, after_plies: int) -> End:
        is_blacks = (self.setup.plies_before + after_plies) % 2
        return OTHER_END[self.white_end] if is_blacks else self.white_end

    def move_label(self, ply: int) -> str:
        """Such as "14...Nxe5", for a ply counted from 1."""
        number, is_blacks = divmod(self.setup.plies_before + ply + 1, 2)
        return f"{number}{'...' if is_blacks else '.'}{self.plies[ply - 1].san}"
