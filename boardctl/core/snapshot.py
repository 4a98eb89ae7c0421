"""What outputs see of the core: one immutable picture."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from boardctl.core.commands import Overlay, UserCommand
from boardctl.core.state import Options
from boardctl.model.clock import Clock
from boardctl.model.computer import EngineRequest
from boardctl.model.events import End, Squares
from boardctl.model.game import GameRecord, Reason
from boardctl.model.match import Match
from boardctl.model.seats import Player, SeatIndex
from boardctl.model.setup import Setup
from boardctl.tracking.view import Advice, Faults

Screen: TypeAlias = Literal["setup", "ready", "playing", "asking", "result"] | Overlay
Light: TypeAlias = Literal["on", "dim", "blank"]


@dataclass(frozen=True, slots=True)
class MenuView:
    title: str
    labels: tuple[str, ...]
    cursor: int
    note: str = ""
    key: str | None = None  # on the keyboard


@dataclass(frozen=True, slots=True)
class PieceToPlace:
    name: str  # such as "White knight f3"
    square: Squares  # as wired


@dataclass(frozen=True, slots=True)
class AnalysisView:
    game: GameRecord
    plies: int  # of it that have been stepped through
    occupied: Squares  # after those, as wired
    moved: Squares  # the two squares of the last


@dataclass(frozen=True, slots=True)
class MoveView:
    uci: str
    piece: str  # "Knight"
    squares: str  # "g1-f3"
    notes: tuple[str, ...]  # "takes pawn"
    clear: Squares  # as wired
    fill: Squares

    def __str__(self) -> str:
        return ", ".join((f"{self.piece} {self.squares}", *self.notes))


@dataclass(frozen=True, slots=True)
class QuestionView:
    title: str
    on_buttons: tuple[str, str]  # a and b
    answers: tuple[tuple[str, UserCommand], ...]


@dataclass(frozen=True, slots=True)
class ComputerView:
    thinking: bool
    carry_out: MoveView | None
    hint: MoveView | None
    question: QuestionView | None
    declined_draw: bool
    reachable: Squares  # for a learner's lifted piece


@dataclass(frozen=True, slots=True)
class MoveToSend:
    after: tuple[str, ...]  # the game so far, which Lichess must still have
    uci: str


@dataclass(frozen=True, slots=True)
class OnlineView:
    id: str  # on Lichess
    player: str
    to_send: MoveToSend | None  # until an update has it, or it is refused
    carry_out: MoveView | None
    standing: str | None  # the player's move on the board, as SAN, until they send it
    question: QuestionView | None


@dataclass(frozen=True, slots=True)
class Solver:
    name: str
    taps: int = 0  # of either button, since the puzzles began


@dataclass(frozen=True, slots=True)
class Snapshot:
    screen: Screen
    options: Options
    presets: tuple[str, ...]
    match: Match  # of the game or the question on show, or else `next_match`
    next_match: Match  # of the next game
    earlier_matches: tuple[Match, ...]
    setup: Setup  # of the game in play, or else of the next
    seats: tuple[SeatIndex, SeatIndex]  # whose are button a and button b
    playing: bool
    game: GameRecord | None  # the one in play, or else the last
    question: GameRecord | None  # the one that "Who won?" is about
    settled: int  # plies of `game` that will not be amended lightly
    fen: str  # of `game`, or the start position when there is none
    clock: Clock | None
    checks: tuple[int, int] | None  # given by White and by Black, in Three-check
    claim: Reason | None
    closed: Squares
    fill: Squares
    clear: Squares
    faults: Faults
    stuck_buttons: tuple[End, ...] = ()
    date: str | None = None
    actions: tuple[str, ...] = ()  # the `do` of each command that is allowed now
    players: tuple[Player, ...] = ()
    menu: MenuView | None = None
    light: Light = "on"
    computer: ComputerView | None = None  # while a game against it is in play
    online: OnlineView | None = None  # while a game on Lichess is on the board
    engine_request: EngineRequest | None = None
    advice: Advice | None = None
    maybe_odds: Squares = 0  # empty start squares, which may be odds or bad switches
    analysis: AnalysisView | None = None
    seen_from: End = "a"  # White's end as the pieces stand or last stood, for naming squares
    guessed: bool = False  # the last move was not seen to land
    place: PieceToPlace | None = None  # while an unfinished game is being rebuilt
    unfinished: tuple[tuple[GameRecord, Match], ...] = ()  # that can be played on, latest first
    undoable: GameRecord | None = None  # the game that an undo is about
    moments: int = 0  # of the last game's review, that the menu offers
    moment: int = 0  # the one on show
    puzzles_for: tuple[str, ...] = ()  # the players who have some
    solver: Solver | None = None
    ladder_page: int = 0  # counted round, since only the daemon knows how many there are
    tap_may_start: bool = False  # the tap that named the winner may have been for the clock

    @property
    def carry_out(self) -> MoveView | None:
        """The move to make for an opponent who is not at the board."""
        absent = self.computer or self.online
        return absent.carry_out if absent else None

    @property
    def about_move(self) -> QuestionView | None:
        absent = self.computer or self.online
        return absent.question if absent else None

    def name_at(self, end: End) -> str:
        return self.match.players[self.seats[end == "b"]]

    @property
    def white_end(self) -> End:
        """Where White is, or is expected if the players keep their seats."""
        if self.playing and self.game:
            return self.game.white_end
        return "a" if self.seats[0] == self.match.next_white else "b"
