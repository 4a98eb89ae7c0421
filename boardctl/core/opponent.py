"""The computer's turn: the player's move is made certain, answered, and the answer carried out.

The clock runs only while it is the player's move, so that nobody wins on an engine's time.
"""

from typing import Literal

import chess
from msgspec.structs import replace

from boardctl.core import commands as do
from boardctl.core.computer_moves import is_computers, move_to_carry_out
from boardctl.core.game import Game
from boardctl.core.phases import (
    Arranging,
    AwaitingHand,
    ComputersTurn,
    Confirming,
    Paused,
    Playing,
    Thinking,
)
from boardctl.core.question import Answer, Question
from boardctl.core.referee import Referee
from boardctl.errors import RefusedError
from boardctl.model import amend
from boardctl.model.computer import ChosenMove, EngineRequest
from boardctl.model.events import OTHER_END, End, Seconds, as_wired
from boardctl.model.game import DRAW, GameRecord
from boardctl.model.moves import move_on
from boardctl.model.rules import Ending

# When the pieces show the computer's move, though the tracker reads it otherwise or not at all.
CARRIED_OUT_AFTER: Seconds = 1.0
UNSEEN_CAPTURE_AFTER: Seconds = 4.0  # which looks like a piece in the hand
PUT_DOWN_AFTER: Seconds = 0.5  # a tap sooner after a lift does not say that it was put down
# While a piece is missing the player's move may be half made, as castling or a capture is.
FINISHED_AFTER: Seconds = 2.5

Position = tuple[int, int, str]  # a game's id, its plies, and the last of them


class Opponent:
    def __init__(self, referee: Referee) -> None:
        self._referee = referee
        self._wanted: tuple[Position, Literal["hint", "draw"]] | None = None
        self._hint: tuple[Position, str] | None = None
        self._declined_in: Position | None = None

    @property
    def hint(self) -> str | None:
        return self._hint[1] if self._hint and self._hint[0] == self._position() else None

    @property
    def has_declined_a_draw(self) -> bool:
        return self._declined_in is not None and self._declined_in == self._position()

    @property
    def deadline(self) -> Seconds | None:
        referee, phase = self._referee, self._referee.phase
        if isinstance(phase, Playing | Paused):
            return self._unfinished_until(phase.game)
        if not isinstance(phase, AwaitingHand) or not referee.is_reading:
            return None
        changed_at = referee.handling.changed_at
        if changed_at <= phase.since and referee.handling.was_touched:
            return None
        if self._end_that_shows_it(phase, unseen=0) is None:
            return None
        is_capture = phase.game.sheet.board.is_capture(phase.move)
        is_unseen = is_capture and not referee.handling.has_just_landed(changed_at)
        return changed_at + (UNSEEN_CAPTURE_AFTER if is_unseen else CARRIED_OUT_AFTER)

    def request(self) -> EngineRequest | None:
        referee, game = self._referee, self._referee.in_play
        side = game and game.record.computer
        if not game or not side or not isinstance(referee.phase, Playing | Paused | Thinking):
            return None
        kind: Literal["move", "hint", "draw", "prepare"] = "prepare"
        if isinstance(referee.phase, Thinking):
            kind = "move"
        elif self._wanted and self._wanted[0] == self._position():
            kind = self._wanted[1]
        record, warns = game.record, referee.next.options.warn_of_blunders
        moves = tuple(ply.uci for ply in record.plies)
        return EngineRequest(kind, record.id, record.setup, moves, side.level, warns, side.is_white)

    def review(self) -> None:
        """Brings the phase into line with whose move it is."""
        referee = self._referee
        if isinstance(referee.phase, Arranging):
            self._begin_if_first_to_move()
        game, phase = referee.in_play, referee.phase
        if not game or not game.record.computer:
            return
        is_void = isinstance(phase, AwaitingHand) and not move_to_carry_out(game.record)
        if isinstance(phase, ComputersTurn) and (phase.after != _last_move(game) or is_void):
            self._return_to_player(game)
        if isinstance(referee.phase, Playing | Paused) and is_computers(game.record, game.plies):
            self._take_the_turn(game)

    # What the player does.

    def ask_for(self, kind: Literal["hint", "draw"]) -> None:
        position = self._position()
        assert position
        self._wanted = position, kind
        self._referee.resume()

    def press(self, end: End) -> do.UserCommand | None:
        """Either button will do. Gives the command that it chose, if a question was open."""
        referee, phase = self._referee, self._referee.phase
        referee.handling.note_press(referee.now)
        if isinstance(phase, Confirming):
            chosen = phase.question.on_button(end)
            if chosen.command is None:
                referee.enter(
                    Confirming(phase.game, phase.after, phase.question.with_other_answers())
                )
            return chosen.command
        if isinstance(phase, AwaitingHand):
            is_put_down = referee.now - referee.handling.changed_at >= PUT_DOWN_AFTER
            self.accept_as_carried_out(unseen=int(is_put_down))
        elif isinstance(phase, Playing | Paused):
            game = phase.game
            has_moved = is_computers(game.record, game.plies)
            if has_moved or referee.tracked.disturbed_since is not None:
                referee.tell_tracker_of_press(_players_end(game))
            if not has_moved:
                referee.resume()
        return None

    def accept_as_carried_out(self, unseen: int = 0) -> None:
        """With a tap, a piece may stand where no switch sees it."""
        referee, phase = self._referee, self._referee.phase
        if isinstance(phase, AwaitingHand) and (end := self._end_that_shows_it(phase, unseen)):
            game = phase.game
            game.seat_white(end, keep_seats=False)
            game.write_moves([*game.sheet.board.move_stack, phase.move], referee.now)
            game.sheet.change(guessed=False)
            referee.track_afresh(referee.tracked.faults)

    def play_on_after_warning(self) -> None:
        phase = self._referee.phase
        if isinstance(phase, Confirming) and (uci := move_to_carry_out(phase.game.record)):
            self._await_hand(phase.game, uci)

    # What the engine says.

    def take_answer(self, answer: do.EngineAnswer) -> None:
        request, game = self.request(), self._referee.in_play
        kind = {do.ComputerMove: "move", do.HintFound: "hint", do.DrawAnswered: "draw"}[
            type(answer)
        ]
        asked = request and (request.kind, request.game, len(request.moves))
        if asked != (kind, answer.game, answer.plies):
            raise RefusedError("the game has moved on")
        assert game and game.record.computer
        side, position = game.record.computer, self._position()
        assert position
        if isinstance(answer, do.DrawAnswered):
            self._wanted, self._declined_in = None, position
            if answer.accepted:
                self._referee.decide(Ending(DRAW, "players"))
            return
        move = move_on(game.sheet.board, answer.move)
        if move is None:
            raise RefusedError(f"{answer.move[:8]} is not legal there")
        if isinstance(answer, do.HintFound):
            self._wanted, self._hint = None, (position, move.uci())
            game.sheet.change(computer=replace(side, hints=side.hints + 1))
            return
        game.sheet.change(computer=replace(side, chosen=ChosenMove(*_last_move(game), move.uci())))
        if answer.blunder and game.plies:
            answers = (Answer("Take it back", do.TakeBack()), Answer("Play on", do.Resume()))
            title = f"{game.record.move_label(game.plies)} is a blunder"
            self._referee.enter(Confirming(game, _last_move(game), Question(title, answers)))
        else:
            self._await_hand(game, move.uci())

    def _position(self) -> Position | None:
        game = self._referee.in_play
        return (game.record.id, *_last_move(game)) if game else None

    def _begin_if_first_to_move(self) -> None:
        referee, last = self._referee, self._referee.book.last
        is_asking = referee.book.question or referee.tracked.maybe_odds
        if referee.computer_moves_first and referee.is_ready and not is_asking:
            is_white = not referee.setup.plies_before % 2
            players_end = _players_end_in(last) if last and last.computer else None
            expected: End = "a"
            if players_end:  # the player stays in their seat
                expected = OTHER_END[players_end] if is_white else players_end
            referee.start(referee.new_game(referee.tracked.white_end or expected, tapped=True))

    def _take_the_turn(self, game: Game) -> None:
        referee, record = self._referee, game.record
        chosen = move_to_carry_out(record)
        if not chosen and (referee.tracked.settled < game.plies or self._unfinished_until(game)):
            return
        if game.awaits_press and game.clock:
            landed_at = min(referee.now, record.plies[-1].shown_at)
            game.run_clock_for(_players_end(game), landed_at)
            game.press(_players_end(game), landed_at)
        game.stop_clock(record.plies[-1].shown_at if game.plies else referee.now)
        if chosen:
            self._await_hand(game, chosen)
        elif question := _question_about_last_move(game):
            referee.enter(question)
        else:
            referee.enter(Thinking(game, _last_move(game)))

    def _unfinished_until(self, game: Game) -> Seconds | None:
        """While the player may be in the middle of their move, and has not tapped."""
        referee, record = self._referee, game.record
        handling, until = referee.handling, referee.handling.changed_at + FINISHED_AFTER
        if not game.plies or not is_computers(record, game.plies) or referee.now >= until:
            return None
        wrong = as_wired(game.sheet.board.occupied, record.white_end) ^ referee.closed
        is_in_hand = handling.was_touched and handling.touched_at == handling.changed_at
        return until if is_in_hand and wrong & ~referee.tracked.faults.squares else None

    def _drop_other_readings(self, game: Game) -> None:
        """The computer has answered this game, so no later evidence may turn it into another."""
        latest = game.sheet.board.move_stack[-2:]
        if latest and len(self._referee.as_read.moves) == game.plies:
            self._referee.correct(game.plies - len(latest) + 1, tuple(latest))

    def _await_hand(self, game: Game, uci: str) -> None:
        referee = self._referee
        referee.enter(AwaitingHand(game, _last_move(game), chess.Move.from_uci(uci), referee.now))

    def _return_to_player(self, game: Game) -> None:
        referee, player = self._referee, _players_end(game)
        phase = referee.phase
        # If the player's next move has come with it, that must not be settled too.
        is_carried_out = isinstance(phase, AwaitingHand) and game.plies == phase.after[0] + 1
        referee.enter(Playing(game))
        if game.awaits_press and game.end_to_move == player:
            game.run_clock_for(OTHER_END[player], referee.now)
            game.press(OTHER_END[player], referee.now)
        game.run_clock_for(player, referee.now)
        if is_carried_out:
            self._drop_other_readings(game)

    def _end_that_shows_it(self, phase: AwaitingHand, unseen: int) -> End | None:
        """White's end, if the switches show the position after the move."""
        referee, game = self._referee, phase.game
        board = game.sheet.board.copy(stack=False)
        before = board.occupied
        board.push(phase.move)
        white_end, ignored = game.record.white_end, referee.tracked.faults.squares
        for end in (white_end,) if game.plies else (white_end, OTHER_END[white_end]):
            wrong = (as_wired(board.occupied, end) ^ referee.closed) & ~ignored
            has_begun = board.occupied == before or as_wired(before, end) != referee.closed
            if has_begun and not wrong & referee.closed and wrong.bit_count() <= unseen:
                return end
        return None


def _last_move(game: Game) -> tuple[int, str]:
    return game.plies, game.record.plies[-1].uci if game.plies else ""


def _players_end(game: Game) -> End:
    return _players_end_in(game.record)


def _players_end_in(record: GameRecord) -> End:
    assert record.computer
    return OTHER_END[record.white_end] if record.computer.is_white else record.white_end


def _question_about_last_move(game: Game) -> Confirming | None:
    record, ply = game.record, game.plies
    if not ply or (record.computer and record.computer.confirmed == _last_move(game)):
        return None
    if ply in amend.open_doubts(record) or record.guessed:
        choices = amend.doubt_choices(record, ply)
        title = "Which did you play?" if choices[1:] else "Did you play this?"
    elif ply in amend.promotions(record):
        title, choices = "Promoted to?", amend.promotion_choices(record, ply)
    else:
        return None
    answers = (Answer(c.label.lstrip("0123456789. "), do.Amend(ply, c.line)) for c in choices)
    return Confirming(game, _last_move(game), Question(title, tuple(answers)))
