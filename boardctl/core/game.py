"""The game in play: its scoresheet and its clock, kept in step with the tracker's reading."""

import chess
from msgspec.structs import replace

from boardctl.model import amend
from boardctl.model.clock import Clock, Face
from boardctl.model.events import OTHER_END, End, Seconds
from boardctl.model.game import DoubtRecord, GameRecord, Ply
from boardctl.model.time_control import allowance_of
from boardctl.tracking.view import Doubt, TrackedGame

Moves = tuple[chess.Move, ...]


def common_plies(one: Moves, other: Moves) -> int:
    # From the far end: readings differ in their last few plies, if at all.
    plies = min(len(one), len(other))
    while one[:plies] != other[:plies]:
        plies -= 1
    return plies


def clock_after(record: GameRecord, plies: int) -> Clock | None:
    """The clock, standing, as it was when this many plies had been played."""
    faces = {}
    for first_ply in (0, 1):
        end = record.end_to_move(first_ply)
        allowance = allowance_of(record.time_control, record.player_at(end))
        if allowance is None:
            return None
        own = record.plies[first_ply:plies:2]
        left = own[-1].clock if own else None
        faces[end] = Face(str(allowance), left or allowance.start, len(own))
    return Clock(faces["a"], faces["b"], record.end_to_move(plies))


class Game:
    def __init__(self, record: GameRecord, clock: Clock | None) -> None:
        self.record = record
        self.clock = clock
        self.board = amend.board_after(record)
        self.moves: Moves = amend.moves_of(record)
        self.doubts = tuple(
            Doubt(
                doubt.ply,
                tuple(tuple(map(chess.Move.from_uci, line)) for line in doubt.alternatives),
            )
            for doubt in record.doubts
        )
        self.pressed_at: Seconds | None = None
        # Plies whose turn the clock has ended. Only taking one of these back restores the times:
        # a piece that is tried on a square and put back earns nothing.
        self._completed = len(self.moves)
        self._before_automatic_switch: Clock | None = None
        # Packing up can hide plies for a while, and they come back with their clock times.
        self._hidden: dict[int, Ply] = {}

    def change(self, **fields: object) -> None:
        self.record = replace(self.record, **fields)

    @property
    def end_to_move(self) -> End:
        return self.record.end_to_move(len(self.moves))

    def follow(self, reading: TrackedGame, now: Seconds) -> None:
        if reading.moves is not self.moves:
            self.write_moves(reading.moves, now)
        if reading.doubts != self.doubts or reading.incomplete != self.record.incomplete:
            self.doubts = reading.doubts
            doubts = tuple(
                DoubtRecord(
                    d.ply, tuple(tuple(move.uci() for move in line) for line in d.alternatives)
                )
                for d in reading.doubts
            )
            self.change(doubts=doubts, incomplete=reading.incomplete)

    def write_moves(self, moves: Moves, now: Seconds) -> None:
        old, kept = self.record.plies, common_plies(self.moves, moves)
        self.moves = moves
        if kept == len(old) == len(moves):
            return
        for _ in old[kept:]:
            self.board.pop()
        added = []
        for index, move in enumerate(moves[kept:], kept):
            uci, san = move.uci(), self.board.san_and_push(move)
            before = old[index] if index < len(old) else None
            shown_at = before.shown_at if before and before.uci == uci else round(now, 3)
            added.append(Ply(uci, san, shown_at, self._time_after(index, uci, before, now)))
        self._hidden.update(enumerate(old[len(moves) :], len(moves)))
        doubts = tuple(doubt for doubt in self.record.doubts if doubt.ply <= len(moves))
        self.change(plies=old[:kept] + tuple(added), doubts=doubts)
        if len(moves) < len(old) and self._before_automatic_switch:
            self.clock, self._before_automatic_switch = self._before_automatic_switch, None

    def press(self, end: End, now: Seconds, *, automatic: bool = False) -> None:
        clock = self.clock
        if clock is None or clock.since is None or clock.turn != end or not clock.left(end, now):
            return
        plies = self.record.plies
        own_last = len(plies) - (1 if self.end_to_move != end else 2)
        self.clock = clock.switched(now, moves_seen=own_last // 2 + 1)
        self._before_automatic_switch = clock if automatic else None
        # The reply may be on the board already, or this player's own move not yet.
        if own_last >= 0 and (own_last == len(plies) - 1 or plies[own_last].shown_at > clock.since):
            timed = replace(plies[own_last], clock=self.clock.face(end).left)
            self.change(plies=(*plies[:own_last], timed, *plies[own_last + 1 :]))
            self._completed = own_last + 1

    def undo_presses(self, record: GameRecord, clock: Clock | None) -> None:
        """Puts back the clock, and the times on the scoresheet, from before them."""
        self.clock = clock
        if [ply.uci for ply in record.plies] == [ply.uci for ply in self.record.plies]:
            self.change(plies=record.plies)
        if clock and clock.turn != self.end_to_move:
            self._completed = min(self._completed, len(self.moves) - 1)

    def stop_clock(self, as_of: Seconds) -> None:
        self._before_automatic_switch = None
        if self.clock:
            self.clock = self.clock.stopped(as_of)

    def start_clock(self, now: Seconds) -> None:
        if self.clock:
            self.clock = self.clock.started(now)

    def adjust_time(self, end: End, change: Seconds, now: Seconds) -> None:
        self._before_automatic_switch = None
        if self.clock:
            self.clock = self.clock.adjusted(end, change, now)

    def restore_times(self, plies: int, now: Seconds) -> None:
        """After a takeback that left this many plies."""
        restored = clock_after(self.record, plies)
        if restored is None or self.clock is None or plies >= self._completed:
            return
        turn = self.clock.turn if len(self.moves) > plies else restored.turn
        self.clock = replace(restored, turn=turn, since=now if self.clock.running else None)
        self._completed, self._before_automatic_switch = plies, None

    def seat_white(self, end: End, *, keep_seats: bool) -> None:
        """White turns out to be at `end`. Either the seats were as thought, or the colours."""
        if end != self.record.white_end:
            self.change(white_end=end)
            if keep_seats:
                self.change(white=1 - self.record.white)
            else:
                self._exchange_odds()

    def swap_names(self) -> None:
        self.change(white=1 - self.record.white)
        self._exchange_odds()

    def _exchange_odds(self) -> None:
        self._before_automatic_switch = None
        if self.clock:
            self.clock = self.clock.with_odds_exchanged()

    def _time_after(self, index: int, uci: str, before: Ply | None, now: Seconds) -> Seconds | None:
        """The mover's time as far as it is known; their press has the last word."""
        if self.clock is None:
            return None
        hidden = self._hidden.pop(index, None)
        if before is None and hidden and hidden.uci == uci:
            before = hidden
        if before and index < self._completed:
            return before.clock
        mover = self.record.end_to_move(index)
        if self.clock.turn == OTHER_END[mover]:
            self._completed = max(self._completed, index + 1)
            return self.clock.face(mover).left
        return self.clock.switched(now).face(mover).left
