"""Pushes to a Lichess broadcast round, after https://lichess.org/api (broadcastPush)."""

import asyncio
import re
import socket
import ssl
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import httpx
import msgspec
from msgspec import Struct

from boardctl import __version__
from boardctl.settings import Broadcast

PATIENCE_SECONDS = 20
_MAX_ANSWER_BYTES = 1 << 20
_MAX_REASON = 200
_REFUSALS = {
    401: "Lichess does not accept the token",
    403: "the token lacks the scope study:write, or the right to this round",
    404: "Lichess has no such round",
}


@dataclass(frozen=True, slots=True)
class Outcome:
    trouble: str | None = None
    # None: the same PGN would fare the same. "after a pause": Lichess has asked for one.
    retry: Literal["soon", "later", "after a pause"] | None = None


class _Game(Struct):
    error: str | None = None


class _Answer(Struct):
    games: tuple[_Game, ...] = ()
    error: str | None = None


def new_client(settings: Broadcast) -> httpx.AsyncClient:
    """Reads the system's certificates, which is slow. It follows no redirect with the token."""
    return httpx.AsyncClient(
        base_url=settings.server,
        headers={"Accept": "application/json", "User-Agent": f"boardctl/{__version__}"},
        verify=ssl.create_default_context(),
        timeout=None,  # httpx would time each read, and `push` times the whole exchange
        trust_env=False,
    )


async def push(client: httpx.AsyncClient, settings: Broadcast, pgn: str) -> Outcome:
    try:
        token = await asyncio.to_thread(_read_token, Path(settings.token_file))
    except OSError as error:
        # Without the path, which could be a token put there by mistake.
        return Outcome(f"cannot read broadcast.token_file: {error.strerror}", "later")
    if not re.fullmatch(r"[A-Za-z0-9_]+", token):
        return Outcome("broadcast.token_file must hold the token and nothing else", "later")
    try:
        async with asyncio.timeout(PATIENCE_SECONDS):
            status, body = await _post(client, settings.round, token, pgn)
    except TimeoutError:
        return Outcome("Lichess does not answer", "soon")
    except httpx.RequestError as error:
        return Outcome(f"cannot reach Lichess: {_cause(error)}", "soon")
    return _judge(status, body, token)


def _read_token(path: Path) -> str:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return file.read(4096).strip()


async def _post(client: httpx.AsyncClient, round: str, token: str, pgn: str) -> tuple[int, bytes]:
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "text/plain; charset=utf-8"}
    address = f"/api/broadcast/round/{round}/push"
    async with client.stream("POST", address, content=pgn.encode(), headers=headers) as response:
        body = b""
        async for chunk in response.aiter_bytes():
            body += chunk
            if len(body) > _MAX_ANSWER_BYTES:
                break
        return response.status_code, body


def _cause(error: httpx.RequestError) -> str:
    cause: BaseException | None = error
    while cause:
        if isinstance(cause, ssl.SSLCertVerificationError):
            return "its certificate is not accepted; is the Pi's date right?"
        if isinstance(cause, socket.gaierror):
            return "its name cannot be looked up; is the network up?"
        cause = cause.__cause__ or cause.__context__
    return "no connection" if isinstance(error, httpx.ConnectError) else "the connection broke"


def _judge(status: int, body: bytes, token: str) -> Outcome:
    if status == 429:
        return Outcome("Lichess asks for a pause", "after a pause")
    if status not in (200, 400):
        trouble = _REFUSALS.get(status, f"Lichess answered with status {status}")
        return Outcome(trouble, "soon" if status >= 500 else "later")
    try:
        answer = msgspec.json.decode(body, type=_Answer)
    except (ValueError, RecursionError):
        return Outcome(f"the answer from Lichess (status {status}) cannot be read", "later")
    errors = [error for error in (answer.error, *(game.error for game in answer.games)) if error]
    if status == 200 and not errors:
        return Outcome()
    reason = "".join(filter(str.isprintable, "; ".join(errors))).replace(token, "...")
    trouble = f"Lichess refused the PGN: {reason[:_MAX_REASON] or 'it gave no reason'}"
    return Outcome(trouble, "soon" if status == 400 else None)
