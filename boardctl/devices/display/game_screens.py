"""The screens during a game."""

import math

from boardctl.devices.display import opponent_screens
from boardctl.devices.display.canvas import LARGE, NORMAL, SMALL, WIDTH, Canvas
from boardctl.devices.display.scene import (
    FOOT,
    HALF,
    Scene,
    distinct_name,
    draw_advice,
    draw_piece_to_place,
    draw_squares_to_put_right,
    wins_by_half,
)
from boardctl.formats import online_status
from boardctl.model import amend
from boardctl.model.clock import clock_text


def draw_playing(scene: Scene) -> None:
    canvas, view = scene.canvas, scene.view
    game, clock = view.game, view.clock
    assert game
    if view.place:
        draw_piece_to_place(scene, view.place.name, view.place.square)
        return
    if not view.advice and opponent_screens.draw(scene):
        return
    if view.advice or ((view.fill or view.clear) and not game.incomplete):
        _put_right(scene)
        return
    turn = clock.turn if clock else game.end_to_move(len(game.plies))
    last_move = game.move_label(len(game.plies)) if game.plies else ""
    last_move = f"({last_move})" if view.guessed else last_move
    last_move = (view.online and view.online.standing) or last_move
    for end, x in scene.halves:
        ink = 0 if end == turn else 255
        canvas.fill(x, 0, HALF, 13, 255 - ink)
        canvas.text("W" if end == game.white_end else "B", 3, SMALL, "left", x=x + 1, ink=ink)
        canvas.fill(x + 6, 2, 1, 9, ink)
        canvas.text(distinct_name(view, end, 10), 0, x=x + 9, width=HALF - 9, ink=ink)
        if clock:
            _time(canvas, clock_text(clock.left(end, scene.now)), x)
            canvas.fill(x, 49, HALF, 2, 255 - ink)
    if clock is None:
        canvas.text(last_move, 21, LARGE)
    remark = _remark(scene)
    room = WIDTH - SMALL.width * len(remark) - 3
    if clock is None:
        standing = "Match {}-{}".format(*wins_by_half(scene, view.match.tally))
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


def _remark(scene: Scene) -> str:
    view = scene.view
    game, clock = view.game, view.clock
    assert game
    if view.online and game.remote:
        return online_status.remark(view.online, game.remote)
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


def _put_right(scene: Scene) -> None:
    canvas, view, clock = scene.canvas, scene.view, scene.view.clock
    if view.advice:
        draw_advice(scene, view.advice, 5 if clock else 8)
    else:
        canvas.text("Put right", 0, x=62, width=66)
        draw_squares_to_put_right(scene, 13, 4)
    if clock:
        for (end, _), y in zip(scene.halves, (47, FOOT), strict=True):
            ink = 0 if end == clock.turn and clock.running else 255
            left = clock_text(clock.left(end, scene.now))
            canvas.fill(62, y, 66, 8, 255 - ink)
            canvas.text(distinct_name(view, end, 12 - len(left)), y, SMALL, "left", x=63, ink=ink)
            canvas.text(left, y, SMALL, "right", width=WIDTH - 1, ink=ink)
