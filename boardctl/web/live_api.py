"""The present state, and commands."""

import asyncio
from dataclasses import replace

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from boardctl.core.commands import UserCommand
from boardctl.formats.reports import Json
from boardctl.model.setup import VARIANT_NAMES
from boardctl.model.time_control import NO_CLOCK, PRESETS
from boardctl.web.access import Role, route
from boardctl.web.feed import Feed
from boardctl.web.messages import answer, body_of
from boardctl.web.site import Site


def routes(site: Site) -> list[Route]:
    runner, broadcaster = site.board.runner, site.broadcaster
    revision = 0
    shown: object = None

    def describe() -> Json:
        view = runner.snapshot
        return runner.status() | {
            "start_fen": view.setup.board().board_fen(),
            "switch_on_move": view.options.switch_on_move,
            "sound": view.options.sound,
            "menu": view.menu and view.menu.labels[view.menu.cursor],
            "broadcast": broadcaster and broadcaster.report(),
            "revision": revision,
        }

    feed = Feed(describe)

    def on_change() -> None:
        nonlocal shown
        # Most changes are a switch opening, which the page does not show.
        if shown != (shown := (replace(runner.snapshot, closed=0), runner.notices)):
            feed.changed()

    runner.listen(on_change)
    if broadcaster:
        loop = asyncio.get_running_loop()
        broadcaster.on_report = lambda: loop.call_soon_threadsafe(feed.changed)

    async def status(_: Request) -> Response:
        return answer(describe())

    async def choices(_: Request) -> Response:
        view = runner.snapshot
        stock = (control for group in PRESETS.values() for control in group)
        controls = dict.fromkeys((NO_CLOCK, *view.options.own_controls, *view.presets, *stock))
        return answer({"time_controls": list(controls), "variants": VARIANT_NAMES})

    async def command(request: Request) -> Response:
        nonlocal revision
        await runner.command(await body_of(request, UserCommand))
        revision += 1
        feed.changed()
        return answer(describe())

    return [
        route(site, Role.SPECTATOR, "GET /api/status", status),
        route(site, Role.SPECTATOR, "GET /api/events", feed.stream),
        route(site, Role.SPECTATOR, "GET /api/choices", choices),
        route(site, Role.OWNER, "POST /api/command", command),
    ]
