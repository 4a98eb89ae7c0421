"""Pairing a device, and revoking one."""

import asyncio

from msgspec import Struct
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from boardctl.web.access import COOKIE, Role, phone_of, role_of, route
from boardctl.web.messages import answer, body_of
from boardctl.web.pairing import LOCKOUT_SECONDS, TooManyGuessesError
from boardctl.web.site import Site

_COOKIE_SECONDS = 400 * 86400  # the longest that browsers allow; each visit renews it


class _Guess(Struct, forbid_unknown_fields=True):
    code: str
    name: str = ""


def routes(site: Site) -> list[Route]:
    async def session(request: Request) -> Response:
        phone = phone_of(site, request)
        response = answer(
            {
                "role": role_of(site, request).name.lower(),
                "phone": phone and phone.id,
                "lan": site.lan,
                "simulated": site.board.simulated,
            }
        )
        return _with_token(response, request.cookies[COOKIE]) if phone else response

    async def pair(request: Request) -> Response:
        guess = await body_of(request, _Guess)
        try:
            return _with_token(answer({}), await site.pairer.pair(guess.code, guess.name))
        except TooManyGuessesError as error:
            raise HTTPException(429, str(error), {"Retry-After": str(LOCKOUT_SECONDS)}) from None

    async def phones(_: Request) -> Response:
        return answer({"phones": [phone.report() for phone in site.phones.all]})

    async def revoke(request: Request) -> Response:
        await asyncio.to_thread(site.phones.revoke, request.path_params["id"])
        return answer({})

    return [
        route(site, Role.STRANGER, "GET /api/session", session),
        route(site, Role.STRANGER, "POST /api/pair", pair),
        route(site, Role.OWNER, "GET /api/phones", phones),
        route(site, Role.OWNER, "DELETE /api/phones/{id}", revoke),
    ]


def _with_token(response: Response, token: str) -> Response:
    response.set_cookie(COOKIE, token, _COOKIE_SECONDS, httponly=True, samesite="strict")
    return response
