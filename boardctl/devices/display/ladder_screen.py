"""The ladder, a few players at a time."""

import math

from boardctl.core.ui.analysis import BACK_BUTTON
from boardctl.devices.display.canvas import SMALL, WIDTH
from boardctl.devices.display.scene import FOOT, Scene
from boardctl.model.computer import LEVEL_NAMES

ROWS = 5
_NO_GAMES = "No rated games yet. A game is rated once it has a result and two named players."


def draw_ladder(scene: Scene) -> None:
    canvas, lines = scene.canvas, scene.notices.ladder
    canvas.fill(0, 0, WIDTH, 8)
    canvas.text("Ladder", 0, SMALL, "left", x=1, ink=0)
    canvas.text("both: leave", FOOT, SMALL)
    if not lines or isinstance(lines, str):
        text = "Working it out" if lines is None else lines if isinstance(lines, str) else _NO_GAMES
        canvas.paragraph(text, 0, 14, WIDTH, 5)
        return
    pages = math.ceil(len(lines) / ROWS)
    page = scene.view.ladder_page % pages
    for row, line in enumerate(lines[page * ROWS :][:ROWS]):
        y, rating = 10 + 9 * row, f"{line.rating}±{line.uncertainty:<3}"
        short = line.name.replace(" level", "") if line.name in LEVEL_NAMES else line.name
        name = f"{page * ROWS + row + 1} {short}"
        canvas.text(name, y, SMALL, "left", width=WIDTH - SMALL.width * (len(rating) + 1))
        canvas.text(rating, y, SMALL, "right")
    if pages > 1:
        canvas.text(f"{page + 1}/{pages}", 0, SMALL, "right", width=WIDTH - 1, ink=0)
        for end, x in scene.halves:
            label = "Back" if end == BACK_BUTTON else "Next"
            canvas.text(label, FOOT, SMALL, "right" if x else "left")
