"""One push to a Lichess broadcast round, after https://lichess.org/api (broadcastPush)."""

import http.client
import re
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from boardctl import __version__
from boardctl.settings import Broadcast

PATIENCE_SECONDS = 20
_MAX_ANSWER_BYTES = 1 << 20
_REFUSALS = {
    401: "Lichess does not accept the token",
    403: "the token lacks the scope study:write, or the right to this round",
    404: "Lichess has no such round",
    429: "Lichess asks for a pause",
}


@dataclass(frozen=True, slots=True)
class Outcome:
    trouble: str | None = None
    retry: Literal["soon", "later"] | None = None  # None: the same PGN would fare the same


class _Game(Struct):
    error: str | None = None


class _Answer(Struct):
    games: tuple[_Game, ...] = ()
    error: str | None = None


def push(settings: Broadcast, pgn: str) -> Outcome:
    try:
        with Path(settings.token_file).open(encoding="utf-8-sig", errors="replace") as file:
            token = file.read(4096).strip()
    except OSError as error:
        # Without the path, which could be a token put there by mistake.
        return Outcome(f"cannot read broadcast.token_file: {error.strerror}", "later")
    if not re.fullmatch(r"[A-Za-z0-9_]+", token):
        return Outcome("broadcast.token_file must hold the token and nothing else", "later")
    try:
        status, body = _post(settings, token, pgn)
    except (OSError, OverflowError, UnicodeError, http.client.HTTPException) as error:
        cause = getattr(error, "strerror", None) or type(error).__name__
        return Outcome(f"cannot reach Lichess: {cause}", "soon")
    if status not in (200, 400):
        trouble = _REFUSALS.get(status, f"Lichess answered with status {status}")
        return Outcome(trouble, "soon" if status >= 500 else "later")
    with suppress(ValueError, RecursionError):
        answer = msgspec.json.decode(body, type=_Answer)
        errors = [error for error in (answer.error, *(g.error for g in answer.games)) if error]
        if status == 200 and not errors:
            return Outcome()
        reason = "".join(filter(str.isprintable, "; ".join(errors))).replace(token, "...")
        return Outcome(f"Lichess refused the PGN: {reason[:200] or 'it gave no reason'}")
    return Outcome(f"the answer from Lichess (status {status}) cannot be read", "later")


def _post(settings: Broadcast, token: str, pgn: str) -> tuple[int, bytes]:
    # Not urllib, which would carry the token along a redirect.
    scheme, _, host = settings.server.rstrip("/").partition("://")
    kind = http.client.HTTPSConnection if scheme == "https" else http.client.HTTPConnection
    headers = {
        "Authorization": f"Bearer {token}",
        "Content-Type": "text/plain; charset=utf-8",
        "Accept": "application/json",
        "User-Agent": f"boardctl/{__version__}",
    }
    with closing(kind(host, timeout=PATIENCE_SECONDS)) as connection:
        connection.request(
            "POST", f"/api/broadcast/round/{settings.round}/push", pgn.encode(), headers
        )
        response = connection.getresponse()
        return response.status, response.read(_MAX_ANSWER_BYTES)
