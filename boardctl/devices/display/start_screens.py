"""The screens before a game."""

import chess

from boardctl.core.snapshot import Snapshot
from boardctl.devices.display.canvas import LARGE, SMALL, WIDTH, shortened
from boardctl.devices.display.scene import (
    FOOT,
    Scene,
    distinct_name,
    draw_advice,
    draw_piece_to_place,
    draw_squares_to_put_right,
)
from boardctl.formats.reports import square_names
from boardctl.model.setup import VARIANT_NAMES
from boardctl.model.time_control import NO_CLOCK


def draw_setup(scene: Scene) -> None:
    canvas, view = scene.canvas, scene.view
    if view.place:
        draw_piece_to_place(scene, view.place.name, view.place.square)
        return
    if view.advice:
        draw_advice(scene, view.advice, 8)
        return
    if view.maybe_odds and not view.tap_may_start:
        _odds(scene)
        return
    canvas.text("Set up", 0, x=62, width=66)
    draw_squares_to_put_right(scene, 14, 2)
    if view.setup.variant == "chess960" and view.setup.fen is None:
        canvas.text(f"No. {view.setup.position}", 33, SMALL, x=62, width=66)
        canvas.text(_back_rank(view), 41, x=62, width=66)
    else:
        canvas.text("White:", 33, SMALL, x=62, width=66)
        canvas.text(distinct_name(view, view.white_end, 13), 41, x=62, width=66)
    is_kept = view.game and view.game.adjourned and view.game.is_undecided
    hint = "Tap to start" if view.tap_may_start else "Game is kept" if is_kept else "Both: menu"
    canvas.text(hint, FOOT, SMALL, x=62, width=66)


def draw_ready(scene: Scene) -> None:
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
    hint = "Hold both: review, menu" if view.moments else "Hold both: menu"
    hint = f"Bad switch: {' '.join(broken)}" if broken else hint
    if view.tap_may_start:
        canvas.fill(0, FOOT, WIDTH, 8)
        canvas.text("Tap again to start", FOOT, SMALL, ink=0)
    else:
        canvas.text(hint, FOOT, SMALL)


def _back_rank(view: Snapshot) -> str:
    return chess.BaseBoard.from_chess960_pos(view.setup.position).board_fen()[-8:]


def _last_result(view: Snapshot) -> str:
    """With the winner's wins first."""
    game, wins = view.game, view.match.tally.wins
    if game is None or not game.counts or game.result == "*":
        return f"Game {game.round} is kept" if game and game.counts and game.adjourned else ""
    if game.winner is None:
        return f"Game {game.round} was drawn"
    standing = f" won, now {wins[game.winner]}-{wins[1 - game.winner]}"
    return shortened(view.match.players[game.winner], 25 - len(standing)) + standing


def _odds(scene: Scene) -> None:
    canvas, view = scene.canvas, scene.view
    canvas.board(scene.left, view.closed, view.maybe_odds, 0)
    canvas.paragraph("Odds, or a bad switch? Just play, or say in the menu.", 63, 2, 65, 6)
    canvas.text("Both: menu", FOOT, SMALL, x=62, width=66)
