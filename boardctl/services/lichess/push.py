"""Pushes to a broadcast round."""

import asyncio
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from msgspec import Struct

from boardctl.services.lichess import patience
from boardctl.services.lichess.client import Caller, Client, fit_to_show, read
from boardctl.services.lichess.failures import NoAnswerError, PauseError
from boardctl.services.lichess.sign_ins import TOKEN_FORM, SignIns
from boardctl.settings import Broadcast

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


async def push(client: Client, sign_ins: SignIns, settings: Broadcast, pgn: str) -> Outcome:
    """With the sign-in from the page, or else with the token that the settings point to."""
    if sign_in := sign_ins.saved.broadcaster:
        caller = sign_in.caller
    else:
        try:
            token = await asyncio.to_thread(_read_token, Path(settings.token_file))
        except OSError as error:
            # Without the path, which could be a token put there by mistake.
            trouble = f"nobody is signed in, and cannot read broadcast.token_file: {error.strerror}"
            return Outcome(trouble, "later")
        if not re.match(TOKEN_FORM, token):
            return Outcome("broadcast.token_file must hold the token and nothing else", "later")
        caller = Caller(settings.server, token)
    request = f"POST /api/broadcast/round/{settings.round}/push"
    try:
        status, body = await client.exchange(caller, request, pgn, seconds=patience.ANSWER_TO_PUSH)
    except PauseError as error:
        return Outcome(str(error), "after a pause")
    except NoAnswerError as error:
        return Outcome(str(error), "soon")
    return _judge(status, body, caller)


def _read_token(path: Path) -> str:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return file.read(4096).strip()


def _judge(status: int, body: bytes, caller: Caller) -> Outcome:
    if status not in (200, 400):
        trouble = _REFUSALS.get(status, f"Lichess answered with status {status}")
        return Outcome(trouble, "soon" if status >= 500 else "later")
    try:
        answer = read(body, _Answer)
    except NoAnswerError:
        return Outcome(f"the answer from Lichess (status {status}) cannot be read", "later")
    errors = [error for error in (answer.error, *(game.error for game in answer.games)) if error]
    if status == 200 and not errors:
        return Outcome()
    trouble = f"Lichess refused the PGN: {fit_to_show('; '.join(errors), caller)}"
    return Outcome(trouble, "soon" if status == 400 else None)
