"""Follows one game after another: when each begins, how it ends, and what is filed.

The tracker outlives an ending that the board proved or that packing up suggested, because later
evidence may undo either. A game is retired for good when the players or the flag decide it, or
when the pieces are set up again.
"""

import random
from dataclasses import dataclass

from msgspec.structs import replace

from boardctl.core.game import Game, Moves, clock_after, common_plies
from boardctl.core.scorebook import Scorebook
from boardctl.core.state import State
from boardctl.model import rules
from boardctl.model.clock import Clock
from boardctl.model.events import OTHER_END, START_SQUARES, End, Seconds, Squares
from boardctl.model.game import GameRecord
from boardctl.model.rules import UNKNOWN, Ending
from boardctl.model.setup import Setup
from boardctl.tracking.tracker import Tracker
from boardctl.tracking.view import Faults, Stage, TrackedGame

# A flag that falls with pieces in the air waits this long to see whether they are being packed up.
FLAG_GRACE: Seconds = 3.0
MAX_WRONG_TO_START_CLOCK = 2


@dataclass(frozen=True, slots=True)
class _Flag:
    time: Seconds
    end: End
    plies: int


class Referee:
    tracker: Tracker
    reading: TrackedGame  # the one last acted on

    def __init__(self, state: State, now: Seconds) -> None:
        self.now = now
        self.book = Scorebook(state)
        self.options = state.options
        self.date = state.date
        self.seed = state.seed
        self.white_by_seat = state.white_by_seat
        self.closed: Squares = START_SQUARES if state.closed is None else state.closed
        self.has_scanned = state.closed is not None
        self.stuck_buttons: tuple[End, ...] = ()
        self.game: Game | None = None
        self.ended_at: Seconds | None = None  # of the latest ending
        self.flag_fell_at: Seconds | None = None
        self._flag: _Flag | None = None
        self._proved = False  # the board has shown an ending, and nobody has played on
        self._touched = False  # since the clock was paused
        self._started_by_move = False
        if state.bookmarks.live is not None:
            self.game = Game(self.book.game(state.bookmarks.live), state.clock)
        self._use(Tracker(self.setup, now, self.closed, state.faults))
        if self.has_scanned:
            self.start_reading(state.faults)

    @property
    def setup(self) -> Setup:
        """Of the game in play, or else of the next."""
        return self.game.record.setup if self.playing and self.game else self.next_setup

    @property
    def next_setup(self) -> Setup:
        if self.options.variant != "chess960":
            return Setup(self.options.variant)
        if self.options.position is not None:
            return Setup("chess960", self.options.position)
        # The seed moves on as each game leaves the board.
        return Setup("chess960", random.Random(self.seed + bool(self.game)).randrange(960))

    @property
    def playing(self) -> bool:
        return self.game is not None and not self.game.record.over

    @property
    def is_ready(self) -> bool:
        return self.has_scanned and self.reading.stage is Stage.READY

    @property
    def clock(self) -> Clock | None:
        return self.game.clock if self.game else None

    @property
    def deadline(self) -> Seconds | None:
        if self._flag:
            return self._flag.time + FLAG_GRACE
        return self.clock.reaches(0) if self.clock else None

    def start_reading(self, faults: Faults) -> None:
        """Begins afresh from the switches as they are now, as after a restart."""
        game = self.game
        if game and game.record.over:
            self._detach()
        if game and self.game and game.moves:
            tracker = Tracker.resumed(
                game.record.setup, self.now, self.closed, faults,
                white_end=game.record.white_end, moves=game.moves, doubts=game.doubts,
                incomplete=game.record.incomplete,
            )  # fmt: skip
        else:
            tracker = Tracker(self.setup, self.now, self.closed, faults)
        self._touched = False
        self._use(tracker)
        self.follow(again=True)

    def scan(self, closed: Squares) -> None:
        if self.has_scanned and closed == self.closed:
            return
        self.closed = closed
        if self.has_scanned:
            self._touched = True
            self.tracker.scan(self.now, closed)
            self.follow()
        else:
            self.has_scanned = True
            self.start_reading(self.reading.faults)

    def press(self, end: End) -> None:
        """A button went down with no question on the screen."""
        game = self.game
        if game is None:
            wrong = (self.reading.fill | self.reading.clear).bit_count()
            game = self._new_game(white_end=OTHER_END[end])
            if game.clock and wrong <= MAX_WRONG_TO_START_CLOCK:
                game.start_clock(self.now)
                self._attach(game)
            return
        game.pressed_at = self.now
        if self._flag:
            self._file_flag()
        elif game.clock and not game.clock.running:
            game.start_clock(self.now)
        else:
            game.press(end, self.now)
            self.tracker.press(self.now, end)
            self.follow(again=True)

    def pause(self, as_of: Seconds) -> None:
        if self.game:
            self.game.stop_clock(as_of)
            self._touched = False

    def set_date(self, date: str | None) -> None:
        self.date = date
        if self.game and self.game.record.date is None and date:
            self.game.change(date=date)
            self.save()

    def set_stuck(self, ends: tuple[End, ...]) -> None:
        """A stuck button's owner cannot press it, so their clock switches on the move."""
        self.stuck_buttons = ends
        game = self.game
        if game and game.moves and game.clock and game.clock.since is not None:
            moved_at = game.record.plies[-1].shown_at
            if OTHER_END[game.end_to_move] in ends and moved_at > game.clock.since:
                game.press(OTHER_END[game.end_to_move], moved_at)
                self.save()

    def time_is_up(self) -> None:
        game = self.game
        assert game and game.clock
        if self._flag:
            self._file_flag(guess=self._may_be_packing_up())
        elif not game.moves:
            self.drop()
        else:
            self._flag = _Flag(self.now, game.clock.turn, len(game.moves))
            game.stop_clock(self.now)
            self.flag_fell_at = self.now
            self.follow(again=True)

    def follow(self, *, again: bool = False) -> None:
        """Brings the game up to date with the tracker."""
        before, self.reading = self.reading, self.tracker.game
        reading = self.reading
        if reading is before and not again:
            return
        if self.game is None and reading.moves and reading.white_end:
            self._attach(self._new_game(reading.white_end))
            self._started_by_move = True
        if game := self.game:
            if not self._proved or self._plays_on(game):
                self._follow_play(game, before)
                self._judge(game)
            self.save()
        if self.reading.stage is Stage.RESET:
            self._retire()

    def save(self) -> None:
        if self.game and self.game.record is not self.book.game(self.game.record.id):
            self.book.put(self.game.record)

    def end_game(self, ending: Ending) -> None:
        """The players have ended it. With an unknown result, they are asked."""
        game = self.game
        assert game
        self._close(game)
        proved = rules.proved_ending(game.board)
        if proved and proved.result == ending.result:
            ending = proved
        self._conclude(game, ending, self.now)
        self._retire()

    def leave_ended_game(self) -> None:
        """Gives up the chance that a game which is over reopens on the board."""
        if self.game and self.game.record.over:
            self._close(self.game)
            self.save()
            self._retire()

    def finish(self) -> None:
        """No more evidence will come."""
        if self._flag:
            self._file_flag(guess=self._may_be_packing_up())
        self.tracker.close(self.now)
        self.follow(again=True)

    def drop(self) -> None:
        """Forgets a game that has no move."""
        assert self.game
        record = self.game.record
        self.book.put(replace(record, discarded=True))
        self.book.mark(live=None, next_game=record.id)
        self.game, self._flag = None, None
        if record.setup != self.next_setup:
            self._use(self.tracker.next_game(self.next_setup, self.now))

    def reopen(self, record: GameRecord) -> None:
        record = replace(record, over=False, result="*", reason=None, discarded=False)
        self.game = Game(record, clock_after(record, len(record.plies)))
        self.book.mark(live=record.id, last=None)
        self.save()
        self.start_reading(self.reading.faults)

    def prepare(self) -> None:
        """Applies changed options to a game that has not begun."""
        if self.game and not self.game.moves and self.playing:
            self.drop()
        if self.game is None:
            self._use(self.tracker.next_game(self.next_setup, self.now))

    def _use(self, tracker: Tracker) -> None:
        self.tracker = tracker
        self.reading = tracker.game

    def _new_game(self, white_end: End) -> Game:
        match = self.book.match
        white = int(white_end == "b") if self.white_by_seat else match.next_white
        record = GameRecord(
            self.book.marks.next_game, match.id, match.rounds + 1, white, white_end,
            self.next_setup, self.options.time_control, self.date,
        )  # fmt: skip
        return Game(record, clock_after(record, 0))

    def _attach(self, game: Game) -> None:
        self.game, self._started_by_move, self._touched = game, False, True
        self.book.mark(live=game.record.id, next_game=game.record.id + 1)
        self.book.put(game.record)

    def _follow_play(self, game: Game, before: TrackedGame) -> None:
        reading, plies = self.reading, len(game.moves)
        if reading.moves and reading.white_end:
            game.seat_white(reading.white_end, keep_seats=self.white_by_seat)
        game.follow(reading, self.now)
        if reading.takebacks > before.takebacks and not self._flag:
            game.restore_times(reading.taken_back_to, self.now)
        if len(game.moves) > plies and game.clock and not self._flag and not game.record.over:
            self._run_clock_after_move(game, game.clock)

    def _run_clock_after_move(self, game: Game, clock: Clock) -> None:
        mover = OTHER_END[game.end_to_move]
        if not self._touched:  # the move was made while the daemon was down
            game.clock = clock if clock.running else clock.handed_to(game.end_to_move)
            return
        if not clock.running:
            game.clock = clock.handed_to(mover).started(self.now)
        if self.options.switch_on_move or mover in self.stuck_buttons:
            game.press(mover, self.now, automatic=True)

    def _judge(self, game: Game) -> None:
        reading = self.reading
        left = reading.stage in (Stage.LEFT, Stage.RESET)
        if not game.moves:
            if reading.stage is Stage.RESET or (self._started_by_move and game.pressed_at is None):
                self.drop()
            return
        if self._flag and not left:
            if not self._may_be_packing_up():
                self._file_flag()
            return
        settled = left or reading.settled == len(game.moves)
        proved = rules.proved_ending(game.board) if settled else None
        if proved:
            guess = rules.rests_on_a_guess(game.board, proved, game.record.doubts)
            self._conclude(game, UNKNOWN if guess else proved, game.record.plies[-1].shown_at)
            self._proved = True
        elif left:
            rested_at = self.now if reading.disturbed_since is None else reading.disturbed_since
            if not game.record.over or game.record.result != "*":
                self._conclude(game, UNKNOWN, rested_at)
                self.ended_at = rested_at
        elif game.record.over:
            game.change(over=False, result="*", reason=None)
            game.start_clock(self.now)

    def _plays_on(self, game: Game) -> bool:
        """After a proved ending: whether the reading has turned into a game that goes on."""
        reading = self.reading
        moves: Moves = reading.moves
        shared = common_plies(game.moves, moves)
        if shared == len(moves):
            return shared == len(game.moves) and reading.doubts != game.doubts
        if reading.stage is not Stage.PLAYING or reading.settled <= shared:
            return False
        self._proved = False
        game.write_moves(moves, self.now)
        game.clock = clock_after(game.record, shared)
        if game.clock:
            game.clock = game.clock.handed_to(game.end_to_move)
        return True

    def _may_be_packing_up(self) -> bool:
        since = self.reading.disturbed_since
        assert self.game
        return since is not None and (self.game.pressed_at or 0) < since

    def _file_flag(self, *, guess: bool = False) -> None:
        game, flag = self.game, self._flag
        assert game and flag
        self._close(game)
        if not guess:  # a move that landed after the flag came too late
            game.write_moves(game.moves[: flag.plies], self.now)
        on_time = rules.flag_ending(game.board, flag.end == game.record.white_end)
        ending = rules.proved_ending(game.board) or (UNKNOWN if guess else on_time)
        self._conclude(game, ending, flag.time)
        self._retire()

    def _close(self, game: Game) -> None:
        self.tracker.close(self.now)
        self.reading = self.tracker.game
        if not self._proved:
            if self.reading.moves and self.reading.white_end:
                game.seat_white(self.reading.white_end, keep_seats=self.white_by_seat)
            game.follow(self.reading, self.now)

    def _conclude(self, game: Game, ending: Ending, as_of: Seconds) -> None:
        self._flag = None
        game.stop_clock(as_of)
        if (True, *ending) != (game.record.over, game.record.result, game.record.reason):
            game.change(over=True, result=ending.result, reason=ending.reason)
            self.ended_at = self.now
        self.save()
        if ending.result == "*":
            self.book.ask_about(game.record.id)

    def _retire(self) -> None:
        self._detach()
        self._use(self.tracker.next_game(self.next_setup, self.now))
        self.follow(again=True)

    def _detach(self) -> None:
        if self.game:
            self.book.mark(live=None, last=self.game.record.id)
            self.white_by_seat = False
            self.seed += 1
        self.game, self._flag, self._proved = None, None, False
