"""Draws the screen that a snapshot asks for."""

from collections.abc import Callable

from PIL import Image

from boardctl.core.snapshot import Screen, Snapshot
from boardctl.devices.display.canvas import SMALL, WIDTH, Canvas
from boardctl.devices.display.game_screens import draw_playing
from boardctl.devices.display.ladder_screen import draw_ladder
from boardctl.devices.display.menu_screens import (
    draw_analysis,
    draw_doctor,
    draw_keyboard,
    draw_menu,
    draw_moment,
    draw_off,
    draw_pairing,
    draw_puzzle,
)
from boardctl.devices.display.scene import FOOT, Scene
from boardctl.devices.display.score_screens import draw_asking, draw_result, draw_table
from boardctl.devices.display.start_screens import draw_ready, draw_setup
from boardctl.formats.notices import Notices
from boardctl.model.clock import LOW_TIME
from boardctl.model.events import Seconds

_WITH_A_BANNER = ("setup", "ready", "playing", "result", "table")


def render(view: Snapshot, notices: Notices, now: Seconds) -> Image.Image:
    """The picture as it is read; turning it is the display's business."""
    scene = Scene(Canvas(), view, notices, now)
    if view.light != "blank":
        _SCREENS[view.screen](scene)
        banner = scene.trouble if view.screen in _WITH_A_BANNER else None
        if view.screen in ("setup", "ready") and not view.tap_may_start:
            banner = banner or scene.lobby_news
        if banner:
            scene.canvas.fill(0, FOOT - 1, WIDTH, 9)
            scene.canvas.text(banner, FOOT, SMALL, ink=0)
    return scene.canvas.image


def next_change(view: Snapshot, now: Seconds) -> Seconds | None:
    """How long the picture of this snapshot stays true."""
    clock = view.clock
    if clock is None or not clock.running:
        return None
    delay = clock.delay_left(now)
    left = clock.left(clock.turn, now)
    return (delay % 1 if delay > 0 else left % (0.1 if left < LOW_TIME else 1)) + 0.002


_SCREENS: dict[Screen, Callable[[Scene], None]] = {
    "setup": draw_setup,
    "ready": draw_ready,
    "playing": draw_playing,
    "asking": draw_asking,
    "result": draw_result,
    "table": draw_table,
    "ladder": draw_ladder,
    "menu": draw_menu,
    "keyboard": draw_keyboard,
    "analysis": draw_analysis,
    "moments": draw_moment,
    "puzzle": draw_puzzle,
    "doctor": draw_doctor,
    "pairing": draw_pairing,
    "off": draw_off,
}
