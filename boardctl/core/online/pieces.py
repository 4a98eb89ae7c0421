"""The wooden side of a game on Lichess: carrying out its moves, and reading the player's.

A move that is sent cannot be taken back, so anything short of proof is a question.
"""

from dataclasses import replace
from math import inf

import chess

from boardctl.core import commands as do
from boardctl.core.game import Game
from boardctl.core.online import line, setting_up
from boardctl.core.phases import Online, OnlineAsking, OnlineSetUp
from boardctl.core.question import Answer, Question
from boardctl.core.referee import Referee
from boardctl.model.events import OTHER_END, End, Seconds, Squares, turned
from boardctl.tracking.one_move import Candidates, KnownPosition
from boardctl.tracking.switches import Switches
from boardctl.tracking.timeouts import GUESS_REST, LONG_REST, LOST, REST, ROUNDING
from boardctl.tracking.view import Advice

HAND_TO_BUTTON: Seconds = 0.1  # a press that is quicker came from the other hand
PRESS_WAITS: Seconds = 0.5  # for a piece that is still on its way
DOUBLE_TAP: Seconds = 0.5
TAKEN_APART = 6  # squares
_MOMENTS = (HAND_TO_BUTTON, REST, LONG_REST, GUESS_REST, LOST)


class OnlinePieces:
    def __init__(self, referee: Referee) -> None:
        self._referee = referee
        self.start_afresh()

    def start_afresh(self) -> None:
        """Nothing is known of how the pieces came to stand as they do."""
        referee = self._referee
        self._switches = Switches(referee.now, referee.closed, referee.tracked.faults.chattering)
        self._vouched_for: Squares = 0  # where the player's word outranks the switch
        self._reviewed_at = referee.now
        self._pressed_at: Seconds | None = None
        self._asked_at = self._pressed_in_vain_at = -inf
        self._refusal: str | None = None  # until a piece is touched
        self.standing: chess.Move | None = None  # the player's move, waiting for a press
        self.advice: Advice | None = None
        self.to_put_right: Squares = 0

    @property
    def ignored(self) -> Squares:
        return self._referee.tracked.faults.squares | self._switches.chattering | self._vouched_for

    @property
    def deadline(self) -> Seconds | None:
        if not self._is_watching:
            return None
        times = [self._switches.last_change + moment for moment in _MOMENTS]
        times += [] if self._pressed_at is None else [self._pressed_at + PRESS_WAITS]
        times = [time for time in times if time > self._reviewed_at]
        return min([*times, *filter(None, [self._switches.deadline])], default=None)

    def scan(self) -> None:
        if self._is_watching:
            self._switches.scan(self._referee.now, self._referee.closed)

    def press(self) -> None:
        """A button has gone down: the move on the board is the player's."""
        referee = self._referee
        if isinstance(referee.phase, OnlineSetUp):
            referee.enter(replace(referee.phase, misplaced=0))
        self._pressed_at, self._refusal = referee.now, None
        self.review()

    def answer(self, end: End) -> do.UserCommand | None:
        referee, phase = self._referee, self._referee.phase
        if not isinstance(phase, OnlineAsking) or referee.now - self._asked_at < DOUBLE_TAP:
            return None
        command = phase.question.on_button(end).command
        if command is None:
            referee.enter(replace(phase, question=phase.question.with_other_answers()))
        return command

    def send(self, game: Game, move: chess.Move) -> None:
        """If the pieces do not show it, as when it comes from the page, it is then carried out."""
        side = line.side_of(game)
        made = self._positions(game, game.plies) if side.on_board == game.plies else []
        position = next((each for each in made if move in each.candidates().moves), None)
        line.change_side(game, sent=move.uci())
        if position:
            self._note_shown(game, game.plies + 1, position.white_end)
        self.drop_question()
        self._pressed_at = self._refusal = None
        self.review()

    def drop_question(self) -> None:
        phase = self._referee.phase
        if isinstance(phase, OnlineAsking):
            self._referee.enter(Online(phase.game))

    def note_refusal(self, reason: str) -> None:
        self._refusal = reason

    def review(self) -> None:
        if not self._is_watching:
            return
        referee = self._referee
        self._reviewed_at = referee.now
        self._take_changes()
        if (referee.closed ^ self._switches.closed) & ~self._switches.chattering:
            return  # a contact is still bouncing
        self.standing, self.advice, self.to_put_right = None, None, 0
        if isinstance(referee.phase, OnlineSetUp):
            self._follow_setting_up(referee.phase)
        if isinstance(referee.phase, Online):
            self._follow_hand(referee.phase.game)
        if self._is_press_overdue:
            self._pressed_at, self._pressed_in_vain_at = None, referee.now

    @property
    def _is_watching(self) -> bool:
        referee = self._referee
        return referee.is_online and referee.has_scanned and not referee.is_inspecting

    @property
    def _still(self) -> Seconds:
        return self._referee.now - self._switches.last_change + ROUNDING

    @property
    def _is_press_overdue(self) -> bool:
        pressed_at = self._pressed_at
        return pressed_at is not None and self._referee.now + ROUNDING >= pressed_at + PRESS_WAITS

    def _take_changes(self) -> None:
        switches, now = self._switches, self._referee.now
        switches.forgive(now)
        for change in switches.take_changes(now):
            if switches.apply(change):
                self._vouched_for &= ~(1 << change.square)
                self._refusal = None
                self.drop_question()

    def _positions(self, game: Game, plies: int) -> list[KnownPosition]:
        """From both ends, until a move has shown where White sits."""
        board, end = line.board_at(game, plies), game.record.white_end
        start = game.record.setup.board().occupied if not line.side_of(game).on_board else 1
        ends = (end, OTHER_END[end]) if start == turned(start) else (end,)
        return [KnownPosition(board, each, self._switches, self.ignored) for each in ends]

    def _note_shown(self, game: Game, plies: int, white_end: End, *, vouch: bool = True) -> None:
        game.seat_white(white_end, keep_seats=False)
        line.change_side(game, on_board=plies)
        position = KnownPosition(line.board_at(game, plies), white_end, self._switches, 0)
        self._vouched_for = position.wrong & (chess.BB_ALL if vouch else self._vouched_for)
        self._switches.explain(chess.BB_ALL)
        if vouch:
            self._switches.start_game()

    def _follow_setting_up(self, phase: OnlineSetUp) -> None:
        referee, closed = self._referee, self._switches.closed
        self._vouched_for = 0
        self._switches.explain(chess.BB_ALL)
        referee.enter(phase := setting_up.looked_at(phase, closed, self.ignored))
        game = phase.game
        reached = setting_up.reached(phase, closed, self.ignored)
        if reached is None and self._pressed_at is not None:
            # With a switch that is wrong, or with the player's move made already.
            plies = setting_up.aim(game)
            for position in self._positions(game, plies):
                is_players = plies == game.plies and line.is_players_turn(game.record)
                has_moved = is_players and position.candidates().has_landed
                if has_moved or position.wrong.bit_count() == 1:
                    self._vouched_for = 0 if has_moved else position.wrong
                    reached = plies, position.white_end
                    break
        if reached:
            self._note_shown(game, *reached, vouch=False)
            referee.enter(Online(game))

    def _follow_hand(self, game: Game) -> None:
        self._follow_carrying_out(game)
        plies = line.side_of(game).on_board
        assert plies is not None
        positions = self._positions(game, plies)
        if plies == game.plies and line.is_players_turn(game.record):
            read = [(each, each.candidates()) for each in positions]
            position, found = max(read, key=lambda each: (each[1].fits, bool(each[1].moves)))
            is_in_hand = position.wrong.bit_count() == 1 and found.moves
            if self._offer_or_send(game, position.board, found) or found.fits or is_in_hand:
                return
        else:
            position = min(positions, key=lambda each: each.wrong.bit_count())
        self._point_out_errors(game, position)

    def _follow_carrying_out(self, game: Game) -> None:
        shown, last = line.side_of(game).on_board, line.length(game)
        assert shown is not None
        is_pressed = self._pressed_at is not None
        for plies in range(last, shown, -1):
            move = line.move_at(game, plies - 1)
            for before, after in zip(
                self._positions(game, plies - 1), self._positions(game, plies), strict=True
            ):
                is_next = plies == shown + 1
                if self._is_carried_out(before, move, after, is_next=is_next):
                    self._note_shown(game, plies, after.white_end)
                    self._pressed_at = None
                    return
                # The player has not waited for the screen, and has replied.
                is_players = plies == last and line.is_players_turn(game.record)
                if is_players and (is_pressed or self._still >= REST) and after.wrong:
                    found = after.candidates()
                    if found.fits and before.wrong and (is_pressed or found.has_landed):
                        self._note_shown(game, plies, after.white_end, vouch=False)
                        # That switch's opening was for the opponent's capture, and proves no other.
                        self._vouched_for |= before.step(move).swapped
                        return

    def _is_carried_out(
        self, before: KnownPosition, move: chess.Move, after: KnownPosition, *, is_next: bool
    ) -> bool:
        step = before.step(move)
        if after.wrong:  # a press says that the piece stands where no switch sees it
            is_unseen = after.wrong == (step.filled | step.swapped) & ~self._switches.closed
            return is_unseen and is_next and self._is_press_overdue and after.wrong.bit_count() == 1
        if self._pressed_at is not None or before.has_landed(step):
            return True
        took_another = before.candidates().has_landed
        return bool(before.wrong) and self._still >= GUESS_REST and not took_another

    def _offer_or_send(self, game: Game, board: chess.Board, found: Candidates) -> bool:
        """Says whether the move has been sent, or asked about."""
        pressed_at, is_certain = self._pressed_at, found.squares_are_certain
        if self._refusal:
            self.advice = Advice("illegal", f"Lichess: {self._refusal}"[:60])
            return True
        if pressed_at is None:
            is_due = is_certain and self._referee.next.options.send_on_move
            is_due = is_due and self._still >= (GUESS_REST if found.may_go_on else REST)
        elif found.may_go_on:
            is_certain = self._switches.last_change <= pressed_at
            is_due = self._still >= HAND_TO_BUTTON if is_certain else self._is_press_overdue
        else:
            is_due = found.has_landed or self._is_press_overdue
        if not is_due or not found.moves:
            self.standing = found.moves[0] if found.has_landed else None
            return False
        if is_certain and len(found.moves) == 1:
            self.send(game, found.moves[0])
        else:
            self._ask(game, board, found)
        return True

    def _ask(self, game: Game, board: chess.Board, found: Candidates) -> None:
        answers = [
            Answer(board.san(move), do.SendMove(game.plies + 1, move.uci())) for move in found.moves
        ]
        title = "Promoted to?" if found.squares_are_certain else "Which did you play?"
        if len(answers) == 1:
            title, answers = "Did you play this?", [*answers, Answer("No", do.Resume())]
        self._referee.enter(OnlineAsking(game, Question(title, tuple(answers))))
        self._pressed_at, self._asked_at = None, self._referee.now

    def _point_out_errors(self, game: Game, position: KnownPosition) -> None:
        plies, wrong = line.side_of(game).on_board, position.wrong
        is_pressed = self._is_press_overdue or self._pressed_in_vain_at > self._switches.last_change
        assert plies is not None
        if wrong.bit_count() >= TAKEN_APART and self._still >= LOST:
            line.change_side(game, on_board=None)
            phase = setting_up.from_position(game, position.board)
            self._referee.enter(setting_up.looked_at(phase, self._switches.closed, self.ignored))
        elif plies < line.length(game):
            self._point_out_wrong_move(line.move_at(game, plies), position)
        elif is_pressed or self._still >= LONG_REST:
            is_players = line.is_players_turn(game.record)
            self.advice = position.advice() if is_players else None
            self.to_put_right = wrong if is_pressed or self._still >= LOST else 0

    def _point_out_wrong_move(self, move: chess.Move, position: KnownPosition) -> None:
        step = position.step(move)
        astray = position.wrong & ~step.touched
        found = position.candidates()
        is_other_victim = found.has_landed and move not in found.moves[:1] and not astray
        if self._still >= LONG_REST and (astray or (is_other_victim and not move.promotion)):
            squares = f"{move.uci()[:2]}-{move.uci()[2:4]}"
            self.advice = Advice("illegal", f"Put that back. The move is {squares}", position.wrong)
