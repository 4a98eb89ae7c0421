"""Puts the routes together, behind the gate."""

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp

from boardctl.errors import BoardctlError
from boardctl.web import (
    archive_api,
    assets,
    club_api,
    import_api,
    ladder_api,
    lichess_api,
    live_api,
    pairing_api,
    player_api,
    review_api,
    simulator_api,
)
from boardctl.web.gate import guarded
from boardctl.web.messages import explain
from boardctl.web.site import Site


def build_app(site: Site) -> ASGIApp:
    parts = (
        pairing_api,
        live_api,
        archive_api,
        ladder_api,
        player_api,
        review_api,
        import_api,
        lichess_api,
        club_api,
        simulator_api,
    )
    routes = [route for part in parts for route in part.routes(site)] + assets.routes()
    handlers = dict.fromkeys((HTTPException, BoardctlError, ClientDisconnect), explain)
    return guarded(Starlette(routes=routes, exception_handlers=handlers), site.web)
