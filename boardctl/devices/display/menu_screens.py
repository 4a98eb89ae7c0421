"""The menu, and the screens that are opened from it."""

from boardctl.core.ui import keyboard
from boardctl.core.ui.analysis import BACK_BUTTON
from boardctl.core.ui.open_menu import STEP_BUTTON
from boardctl.devices.display.canvas import NORMAL, SMALL, WIDTH
from boardctl.devices.display.scene import FOOT, Scene

MENU_ROWS = 4
_BESIDE_THE_BOARD = 60  # characters


def draw_menu(scene: Scene) -> None:
    canvas, menu = scene.canvas, scene.view.menu
    assert menu
    place = f"{menu.cursor + 1}/{len(menu.labels)}"
    canvas.text(menu.title, 0, SMALL, "left", width=WIDTH - SMALL.width * (len(place) + 1))
    canvas.text(place, 0, SMALL, "right")
    rows = min(len(menu.labels), 2) if menu.note else MENU_ROWS
    top = 10 + 11 * (MENU_ROWS - rows)
    if menu.note:
        canvas.paragraph(menu.note, 0, 8, WIDTH, (top - 8) // SMALL.height)
    first = max(0, min(menu.cursor - 1, len(menu.labels) - rows))
    for row, label in enumerate(menu.labels[first : first + rows]):
        ink = 0 if first + row == menu.cursor else 255
        canvas.fill(0, top + 11 * row, WIDTH, 11, 255 - ink)
        canvas.text(label, top - 1 + 11 * row, NORMAL, "left", x=2, width=WIDTH - 3, ink=ink)
    for end, x in scene.halves:
        label = "Next" if end == STEP_BUTTON else "Choose"
        canvas.text(label, FOOT, SMALL, "right" if x else "left")
    canvas.text("hold: back", FOOT, SMALL)


def draw_keyboard(scene: Scene) -> None:
    """The middle four ranks, as they lie in front of the screen."""
    canvas, menu = scene.canvas, scene.view.menu
    assert menu
    for row, keys in enumerate(keyboard.ROWS):
        for column, key in enumerate(keys):
            x, y, ink = 9 * column, 8 * row, 0 if key == menu.key else 255
            canvas.fill(x, y, 9, 8, 255 - ink)
            canvas.text(key.replace(" ", "_"), y, SMALL, x=x, width=9, ink=ink)
    canvas.fill(38, 0, 1, 64)
    x, width = 42, WIDTH - 42
    canvas.text(menu.title, 0, NORMAL, "left", x=x, width=width)
    canvas.paragraph("Put a piece on a letter, in the four middle ranks", x, 17, width, 3)
    for end, half in scene.halves:
        label = menu.labels[0] if end == STEP_BUTTON else f"Type {menu.key or ''}"
        canvas.text(label.strip(), 46, SMALL, "right" if half else "left", x=x, width=width)
    canvas.text("hold: delete", FOOT, SMALL, x=x, width=width)


def draw_analysis(scene: Scene) -> None:
    canvas, step = scene.canvas, scene.view.analysis
    assert step
    canvas.board(scene.left, step.occupied, step.moved & step.occupied, step.moved & ~step.occupied)
    canvas.text("Analysis", 0, SMALL, x=62, width=66)
    canvas.text(step.game.move_label(step.plies) if step.plies else "Start", 13, x=62, width=66)
    canvas.text(f"{step.plies} of {len(step.game.plies)}", 27, SMALL, x=62, width=66)
    for end, x in scene.halves:
        word = "Back" if end == BACK_BUTTON else "Next"
        canvas.text(word, 45, SMALL, "right" if x else "left", x=64, width=64)
    canvas.text("Both: leave", FOOT, SMALL, x=62, width=66)


def draw_moment(scene: Scene) -> None:
    canvas, view = scene.canvas, scene.view
    if view.moment < view.moments == len(scene.notices.moments):
        moment = scene.notices.moments[view.moment]
        canvas.fill(0, 0, WIDTH, 8)
        canvas.text(moment.move, 0, SMALL, "left", x=1, ink=0)
        canvas.text(
            f"{moment.before}% to {moment.after}%", 0, SMALL, "right", width=WIDTH - 1, ink=0
        )
        canvas.paragraph(moment.explanation, 0, 8, WIDTH, 6)
    for end, x in scene.halves:
        label = "Back" if end == BACK_BUTTON else "Next"
        canvas.text(label, FOOT, SMALL, "right" if x else "left")
    canvas.text(f"{view.moment + 1}/{view.moments} both: leave", FOOT, SMALL)


def draw_puzzle(scene: Scene) -> None:
    canvas, puzzle = scene.canvas, scene.notices.puzzle
    if puzzle is None:
        canvas.text("Puzzles", 24)
    elif puzzle.squares:
        canvas.board(scene.left, scene.view.closed, *puzzle.squares)
        canvas.fill(62, 1, 66, 9)
        canvas.text(puzzle.title, 2, SMALL, x=62, width=66, ink=0)
        canvas.paragraph(puzzle.text, 63, 13, 65, 5)
        canvas.text("Both: leave", FOOT, SMALL, x=62, width=66)
    else:
        canvas.fill(0, 0, WIDTH, 8)
        canvas.text(puzzle.title, 0, SMALL, ink=0)
        canvas.paragraph(puzzle.text, 0, 8, WIDTH, 6)
        canvas.text("Tap: next   Both: leave", FOOT, SMALL)


def draw_doctor(scene: Scene) -> None:
    canvas, notices = scene.canvas, scene.notices
    if len(notices.advice) > _BESIDE_THE_BOARD:
        canvas.paragraph(notices.advice, 0, 0, WIDTH, 8)
        return
    canvas.board(scene.left, 0, scene.view.closed, notices.prompt)
    canvas.paragraph(notices.advice, 63, 0, 65, 7)
    canvas.text("Both: back", FOOT, SMALL, "left", x=63)


def draw_pairing(scene: Scene) -> None:
    canvas, pairing = scene.canvas, scene.notices.pairing
    if pairing is None:
        canvas.text("Not on a network", 12)
        advice = "To pair, the Pi needs Wi-Fi, and boardctl run needs --lan."
        canvas.paragraph(advice, 0, 32, WIDTH, 4)
        return
    scale = max(1, 62 // len(pairing.qr))
    margin = (64 - scale * len(pairing.qr)) // 2
    canvas.fill(0, 0, 64, 64)
    for y, row in enumerate(pairing.qr):
        for x, dark in enumerate(row):
            canvas.fill(margin + scale * x, margin + scale * y, scale, scale, 0 if dark else 255)
    canvas.text("Scan, or:", 0, SMALL, "left", x=68)
    canvas.paragraph(pairing.address.replace(":", " :"), 68, 11, 60, 3)
    canvas.text("Code", 41, SMALL, "left", x=68)
    canvas.text(pairing.code, 50, NORMAL, "left", x=68, width=60)


def draw_off(scene: Scene) -> None:
    failed, unsaved = scene.notices.power_off_failed, scene.notices.disk
    scene.canvas.text("Cannot power off" if failed else "Powering off", 8)
    advice = (
        "Run boardctl doctor to see why."
        if failed
        else "Unplug once the Pi's green light stays dark."
    )
    scene.canvas.paragraph(f"{unsaved or 'Games are saved'}. {advice}", 0, 30, WIDTH, 4)
