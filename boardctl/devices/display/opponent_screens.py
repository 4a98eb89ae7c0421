"""The screens that take the clock's place when the opponent is the computer, or on Lichess."""

from boardctl.core.snapshot import MoveView, QuestionView, Snapshot
from boardctl.devices.display.canvas import LARGE, SMALL, WIDTH, Canvas
from boardctl.devices.display.scene import Scene
from boardctl.model.clock import clock_text
from boardctl.model.events import End

_BUTTON_WIDTH = 61


def draw(scene: Scene) -> bool:
    """False if there is nothing to show but the clock."""
    canvas, view, left = scene.canvas, scene.view, scene.left
    computer, clock = view.computer, view.clock
    if view.about_move:
        _question(canvas, view.about_move, left)
    elif view.carry_out:
        runs_on = (
            clock and clock.running and f"Play {clock_text(clock.left(clock.turn, scene.now))}"
        )
        _move(canvas, view, left, view.carry_out, runs_on or "Please play")
    elif computer and computer.reachable:
        canvas.board(left, view.closed, computer.reachable, 0)
        canvas.paragraph("It may go to any of the filled squares.", 63, 12, 65, 4)
    elif computer and computer.hint:
        _move(canvas, view, left, computer.hint, "Hint")
    else:
        return False
    return True


def _move(canvas: Canvas, view: Snapshot, left: End, move: MoveView, heading: str) -> None:
    canvas.board(left, view.closed, move.fill, move.clear)
    canvas.text(heading, 0, SMALL, x=62, width=66)
    canvas.text(move.piece, 9, x=62, width=66)
    canvas.text(move.squares, 19, LARGE, x=62, width=66)
    for row, note in enumerate(move.notes):
        canvas.text(note, 46 + 9 * row, SMALL, x=62, width=66)


def _question(canvas: Canvas, question: QuestionView, left: End) -> None:
    canvas.text(question.title, 8)
    labels = question.on_buttons[:: 1 if left == "a" else -1]
    for label, x in zip(labels, (0, WIDTH - _BUTTON_WIDTH), strict=True):
        canvas.outline(x, 30, _BUTTON_WIDTH, 16)
        canvas.text(label, 31, x=x + 1, width=_BUTTON_WIDTH - 2)
    canvas.text("Tap its button", 56, SMALL)
