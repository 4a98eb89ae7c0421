"""Draws each screen. Each half belongs to the button on its side."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import chess
from PIL import Image

from boardctl.core.snapshot import Screen, Snapshot
from boardctl.core.ui.analysis import BACK_BUTTON
from boardctl.core.ui.open_menu import STEP_BUTTON
from boardctl.devices.display import computer_screens
from boardctl.devices.display.canvas import LARGE, NORMAL, SMALL, WIDTH, Canvas, shortened
from boardctl.formats.notices import Notices
from boardctl.formats.reports import square_names
from boardctl.model import amend
from boardctl.model.clock import LOW_TIME, clock_text
from boardctl.model.events import OTHER_END, End, Seconds, Squares
from boardctl.model.match import Tally
from boardctl.model.setup import VARIANT_NAMES
from boardctl.model.time_control import NO_CLOCK
from boardctl.tracking.view import Advice

HALF = 61
RIGHT = WIDTH - HALF
FOOT = 56
MENU_ROWS = 4
_BESIDE_THE_BOARD = 60  # characters


@dataclass(frozen=True, slots=True)
class _Scene:
    canvas: Canvas
    view: Snapshot
    notices: Notices
    now: Seconds

    @property
    def left(self) -> End:
        return "b" if self.view.options.turned != self.view.options.mirrored else "a"

    @property
    def halves(self) -> tuple[tuple[End, int], tuple[End, int]]:
        """Each button with the x of its half."""
        return (self.left, 0), (OTHER_END[self.left], RIGHT)

    @property
    def trouble(self) -> str | None:
        stuck = self.view.stuck_buttons
        return (
            (self.notices.scanner and "Cannot read the board")
            or self.notices.disk
            or (self.view.computer and self.notices.engine and "No engine: see the page")
            or (f"Button stuck: {self.view.name_at(stuck[0])}" if stuck else None)
        )


def render(view: Snapshot, notices: Notices, now: Seconds) -> Image.Image:
    """The picture as it is read; turning it is the display's business."""
    scene = _Scene(Canvas(), view, notices, now)
    if view.light != "blank":
        _SCREENS[view.screen](scene)
        if scene.trouble and view.screen in ("setup", "ready", "playing", "result", "table"):
            scene.canvas.fill(0, FOOT - 1, WIDTH, 9)
            scene.canvas.text(scene.trouble, FOOT, SMALL, ink=0)
    return scene.canvas.image


def next_change(view: Snapshot, now: Seconds) -> Seconds | None:
    """How long the picture of this snapshot stays true."""
    clock = view.clock
    if clock is None or not clock.running:
        return None
    delay = clock.delay_left(now)
    left = clock.left(clock.turn, now)
    return (delay % 1 if delay > 0 else left % (0.1 if left < LOW_TIME else 1)) + 0.002


def _distinct(view: Snapshot, end: End, characters: int) -> str:
    """A name cut to fit, in a way that still tells the two players apart."""
    name, other = view.name_at(end), view.name_at(OTHER_END[end])
    if view.match.computer and view.seats[end == "b"]:
        return name.removeprefix("Computer ").capitalize()
    first, *rest = name.split()
    for form in (name, f"{first} {rest[-1][0]}." if rest else name):
        if len(form) <= characters and (form == name or not other.startswith(form[:-1])):
            return form
    if shortened(name, characters) == shortened(other, characters):
        return f"{name[: characters // 2 - 1]}…{name[-(characters - characters // 2) :]}"
    return shortened(name, characters)


def _names(scene: _Scene, y: int) -> None:
    for end, x in scene.halves:
        scene.canvas.text(_distinct(scene.view, end, 12), y, x=x, width=HALF)


def _score(scene: _Scene, tally: Tally) -> list[int]:
    return [tally.wins[scene.view.seats[end == "b"]] for end, _ in scene.halves]


def _back_rank(view: Snapshot) -> str:
    return chess.BaseBoard.from_chess960_pos(view.setup.position).board_fen()[-8:]


def _squares_to_put_right(scene: _Scene, y: int, lines: int) -> None:
    canvas, view = scene.canvas, scene.view
    canvas.board(scene.left, view.closed, view.fill, view.clear)
    lists = [
        (word, squares) for word, squares in (("Fill", view.fill), ("Clear", view.clear)) if squares
    ]
    for word, squares in lists:
        if word == "Fill":
            canvas.fill(63, y + 1, 5, 5)
        else:
            canvas.cross(63, y + 1)
        room = lines // len(lists)
        names = square_names(squares, view.seen_from)
        # Before the first move nobody knows where a1 is, so the picture has to say it.
        named = view.playing and len(names) <= 2 + 4 * (room - 1)
        y = canvas.paragraph(f"{word} {' '.join(names) if named else len(names)}", 70, y, 58, room)


def _setup(scene: _Scene) -> None:
    canvas, view = scene.canvas, scene.view
    if view.place:
        _place(scene, view.place.name, view.place.square)
        return
    if view.advice:
        _advice(scene, view.advice, 8)
        return
    if view.maybe_odds and not view.tap_may_start:
        _odds(scene)
        return
    canvas.text("Set up", 0, x=62, width=66)
    _squares_to_put_right(scene, 14, 2)
    if view.setup.variant == "chess960" and view.setup.fen is None:
        canvas.text(f"No. {view.setup.position}", 33, SMALL, x=62, width=66)
        canvas.text(_back_rank(view), 41, x=62, width=66)
    else:
        canvas.text("White:", 33, SMALL, x=62, width=66)
        canvas.text(_distinct(view, view.white_end, 13), 41, x=62, width=66)
    is_kept = view.game and view.game.adjourned and view.game.is_undecided
    hint = "Tap to start" if view.tap_may_start else "Game is kept" if is_kept else "Both: menu"
    canvas.text(hint, FOOT, SMALL, x=62, width=66)


def _ready(scene: _Scene) -> None:
    canvas, view = scene.canvas, scene.view
    match, setup, control = view.match, view.setup, view.options.time_control
    white = match.players[match.next_white]
    facts = [f"Game {match.rounds + 1}", "no clock" if control == NO_CLOCK else control]
    canvas.text(", ".join(facts), 0, SMALL)
    if setup.variant == "chess960" and setup.fen is None:
        canvas.text(_back_rank(view), 6, LARGE)
        canvas.text(f"No. {setup.position}, files a to h", 29, SMALL)
        canvas.text(f"{shortened(white, 15)} has White", 36)
    else:
        canvas.text(white, 7, LARGE)
        canvas.text("has White", 30)
        kinds = [VARIANT_NAMES[setup.variant]] if setup.variant != "standard" else []
        kinds += ["Black begins"] if setup.plies_before % 2 else []
        canvas.text(", ".join(kinds), 41 if view.game else 45, SMALL)
    canvas.text(_last_result(view), 48, SMALL)
    broken = square_names(view.faults.squares, view.seen_from)
    hint = f"Bad switch: {' '.join(broken)}" if broken else "Hold both: menu"
    if view.tap_may_start:
        canvas.fill(0, FOOT, WIDTH, 8)
        canvas.text("Tap again to start", FOOT, SMALL, ink=0)
    else:
        canvas.text(hint, FOOT, SMALL)


def _last_result(view: Snapshot) -> str:
    """With the winner's wins first."""
    game, wins = view.game, view.match.tally.wins
    if game is None or not game.counts or game.result == "*":
        return f"Game {game.round} is kept" if game and game.counts and game.adjourned else ""
    if game.winner is None:
        return f"Game {game.round} was drawn"
    standing = f" won, now {wins[game.winner]}-{wins[1 - game.winner]}"
    return shortened(view.match.players[game.winner], 25 - len(standing)) + standing


def _place(scene: _Scene, name: str, square: Squares) -> None:
    canvas, view = scene.canvas, scene.view
    canvas.board(scene.left, view.closed, square, view.clear)
    *piece, place = name.split()
    canvas.text(" ".join(piece), 2, SMALL, x=62, width=66)
    canvas.text(place, 12, LARGE, x=62, width=66)
    canvas.text(f"{view.fill.bit_count()} to place", 40, SMALL, x=62, width=66)
    canvas.text("Both: menu", FOOT, SMALL, x=62, width=66)


def _playing(scene: _Scene) -> None:
    canvas, view = scene.canvas, scene.view
    game, clock = view.game, view.clock
    assert game
    if view.place:
        _place(scene, view.place.name, view.place.square)
        return
    if view.computer and not view.advice and computer_screens.draw(canvas, view, scene.left):
        return
    if view.advice or ((view.fill or view.clear) and not game.incomplete):
        _put_right(scene)
        return
    turn = clock.turn if clock else game.end_to_move(len(game.plies))
    last_move = game.move_label(len(game.plies)) if game.plies else ""
    last_move = f"({last_move})" if view.guessed else last_move
    for end, x in scene.halves:
        ink = 0 if end == turn else 255
        canvas.fill(x, 0, HALF, 13, 255 - ink)
        canvas.text("W" if end == game.white_end else "B", 3, SMALL, "left", x=x + 1, ink=ink)
        canvas.fill(x + 6, 2, 1, 9, ink)
        canvas.text(_distinct(view, end, 10), 0, x=x + 9, width=HALF - 9, ink=ink)
        if clock:
            _time(canvas, clock_text(clock.left(end, scene.now)), x)
            canvas.fill(x, 49, HALF, 2, 255 - ink)
    if clock is None:
        canvas.text(last_move, 21, LARGE)
    remark = _remark(scene)
    room = WIDTH - SMALL.width * len(remark) - 3
    if clock is None:
        standing = "Match {}-{}".format(*_score(scene, view.match.tally))
        canvas.text(standing, FOOT, SMALL, "left", width=room)
    elif room > 20:
        canvas.text(last_move, 52, NORMAL, "left", width=room)
    canvas.text(remark, FOOT - bool(clock), SMALL, "right")


def _time(canvas: Canvas, text: str, x: int) -> None:
    if text.count(":") < 2:
        canvas.digits(text, x, 17, HALF, 29)
        return
    # Five large digits would run into the other clock's.
    hours_and_minutes, _, seconds = text.rpartition(":")
    canvas.digits(hours_and_minutes, x, 17, HALF - 15, 29)
    canvas.text(seconds, 36, NORMAL, "left", x=x + HALF - 13)


def _remark(scene: _Scene) -> str:
    view = scene.view
    game, clock = view.game, view.clock
    assert game
    if view.computer and view.computer.thinking:
        return "thinking"
    if view.computer and view.computer.declined_draw:
        return "no draw"
    if clock and not clock.running:
        return "Paused: tap" if clock.left(clock.turn, scene.now) else "Flag"
    remarks = []
    if view.checks:
        given = (view.checks[end != game.white_end] for end, _ in scene.halves)
        remarks.append("checks {}:{}".format(*given))
    if clock and (delay := clock.delay_left(scene.now)) > 0:
        remarks.append(f"{'' if remarks else 'delay '}{math.ceil(delay)}s")
    if view.guessed:
        remarks.append("guess")
    elif game.incomplete:
        remarks.append("moves lost")
    elif view.claim:
        remarks.append("draw claim")
    elif amend.open_doubts(game):
        remarks.append("?" if remarks else "doubt")
    return " ".join(remarks)


def _put_right(scene: _Scene) -> None:
    canvas, view, clock = scene.canvas, scene.view, scene.view.clock
    if view.advice:
        _advice(scene, view.advice, 5 if clock else 8)
    else:
        canvas.text("Put right", 0, x=62, width=66)
        _squares_to_put_right(scene, 13, 4)
    if clock:
        for (end, _), y in zip(scene.halves, (47, FOOT), strict=True):
            ink = 0 if end == clock.turn and clock.running else 255
            left = clock_text(clock.left(end, scene.now))
            canvas.fill(62, y, 66, 8, 255 - ink)
            canvas.text(_distinct(view, end, 12 - len(left)), y, SMALL, "left", x=63, ink=ink)
            canvas.text(left, y, SMALL, "right", width=WIDTH - 1, ink=ink)


def _advice(scene: _Scene, advice: Advice, lines: int) -> None:
    closed = scene.view.closed
    scene.canvas.board(scene.left, closed, advice.squares & ~closed, advice.squares & closed)
    scene.canvas.paragraph(advice.text, 63, 2, 65, lines)


def _odds(scene: _Scene) -> None:
    canvas, view = scene.canvas, scene.view
    canvas.board(scene.left, view.closed, view.maybe_odds, 0)
    canvas.paragraph("Odds, or a bad switch? Just play, or say in the menu.", 63, 2, 65, 6)
    canvas.text("Both: menu", FOOT, SMALL, x=62, width=66)


def _analysis(scene: _Scene) -> None:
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


def _asking(scene: _Scene) -> None:
    canvas, question = scene.canvas, scene.view.question
    assert question
    doubt = ": check its end" if question.ending_in_doubt else ""
    canvas.text(f"Game {question.round}{doubt}", 0, SMALL)
    canvas.text("Who won?", 5, LARGE)
    for end, x in scene.halves:
        canvas.outline(x, 30, HALF, 16)
        canvas.text(_distinct(scene.view, end, 11), 31, x=x + 2, width=HALF - 4)
    canvas.text("Tap; hold both for a draw", 48, SMALL)
    canvas.text("Not finished? Hold one", FOOT, SMALL)


def _result(scene: _Scene) -> None:
    canvas, view = scene.canvas, scene.view
    game = view.game
    assert game
    proved = game.reason not in (None, "players")
    if game.winner is None:
        canvas.text("Draw", 0, LARGE)
        canvas.text(str(game.reason) if proved else "agreed", 24)
    else:
        canvas.text(view.match.players[game.winner], 0, LARGE)
        canvas.text(f"wins: {game.reason}" if proved else "wins", 24)
    canvas.fill(0, 38, WIDTH, 1)
    drawn = view.match.tally.drawn
    for (end, x), wins in zip(scene.halves, _score(scene, view.match.tally), strict=True):
        canvas.text(_distinct(view, end, 12), 41, SMALL, x=x, width=HALF)
        canvas.digits(str(wins), x + 14, 50, HALF - 28, 14)
    canvas.text(f"{drawn} drawn" if drawn else "", FOOT, SMALL)


def _table(scene: _Scene) -> None:
    canvas, tally, overall = scene.canvas, scene.view.match.tally, scene.notices.head_to_head
    _names(scene, 0)
    for (_, x), wins in zip(scene.halves, _score(scene, tally), strict=True):
        canvas.digits(str(wins), x, 16, HALF, 26)
    canvas.fill(60, 28, 8, 2)
    canvas.text(f"{tally.games} played, {tally.drawn} drawn", 46, SMALL)
    if overall and scene.view.match.id == scene.view.next_match.id:
        canvas.text("All matches: {}-{}".format(*_score(scene, overall)), FOOT, SMALL)


def _menu(scene: _Scene) -> None:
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
    canvas.text("both: back", FOOT, SMALL)


def _doctor(scene: _Scene) -> None:
    canvas, notices = scene.canvas, scene.notices
    if len(notices.advice) > _BESIDE_THE_BOARD:
        canvas.paragraph(notices.advice, 0, 0, WIDTH, 8)
        return
    canvas.board(scene.left, 0, scene.view.closed, notices.prompt)
    canvas.paragraph(notices.advice, 63, 0, 65, 7)
    canvas.text("Both: back", FOOT, SMALL, "left", x=63)


def _pairing(scene: _Scene) -> None:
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


def _off(scene: _Scene) -> None:
    failed, unsaved = scene.notices.power_off_failed, scene.notices.disk
    scene.canvas.text("Cannot power off" if failed else "Powering off", 8)
    advice = (
        "Run boardctl doctor to see why."
        if failed
        else "Unplug once the Pi's green light stays dark."
    )
    scene.canvas.paragraph(f"{unsaved or 'Games are saved'}. {advice}", 0, 30, WIDTH, 4)


_SCREENS: dict[Screen, Callable[[_Scene], None]] = {
    "setup": _setup,
    "ready": _ready,
    "playing": _playing,
    "asking": _asking,
    "result": _result,
    "table": _table,
    "menu": _menu,
    "analysis": _analysis,
    "doctor": _doctor,
    "pairing": _pairing,
    "off": _off,
}
