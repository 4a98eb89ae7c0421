"""Whether the player's move goes to Lichess. It cannot be taken back, so a doubt is a question."""

from typing import Literal

from boardctl.core import commands as do
from boardctl.core.game import Game
from boardctl.core.online.hand import TO_THE_BUTTON, Hand
from boardctl.core.question import Answer, Question
from boardctl.tracking.one_move import Candidates
from boardctl.tracking.timeouts import GUESS_REST, REST


def verdict(found: Candidates, hand: Hand, *, on_move: bool) -> Literal["wait", "ask", "send"]:
    is_certain = found.squares_are_certain
    if not hand.has_pressed:
        is_due = on_move and is_certain and hand.still >= (GUESS_REST if found.may_go_on else REST)
    elif found.may_go_on:
        is_certain = hand.pressed_after_landing
        is_due = hand.still >= TO_THE_BUTTON if is_certain else hand.is_press_overdue
    else:
        is_due = found.has_landed or hand.is_press_overdue
    if not is_due or not found.moves:
        return "wait"
    return "send" if is_certain and len(found.moves) == 1 else "ask"


def question_about(game: Game, found: Candidates) -> Question:
    board, ply = game.sheet.board, game.plies + 1
    answers = tuple(Answer(board.san(move), do.SendMove(ply, move.uci())) for move in found.moves)
    if len(answers) == 1:
        return Question("Did you play this?", (*answers, Answer("No", do.Resume())))
    return Question("Promoted to?" if found.squares_are_certain else "Which did you play?", answers)
