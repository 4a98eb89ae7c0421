"""The command line's end of the daemon's socket."""

import socket
from pathlib import Path

import msgspec

from boardctl import errors, paths
from boardctl.daemon.requests import Answer, Reply, Request
from boardctl.errors import BoardctlError

PATIENCE_SECONDS = 15


class NotRunningError(BoardctlError):
    pass


def ask(data: Path, request: Request[Answer], patience: float | None = PATIENCE_SECONDS) -> Answer:
    """Raises the error that the daemon raised. With no `patience`, waits for as long as it runs."""
    line = _exchange(data, _encoded(request), patience)
    try:
        reply = msgspec.json.decode(line, type=Reply[request.answer_type()])  # type: ignore
    except msgspec.DecodeError:
        raise BoardctlError("the daemon is of another version; restart it") from None
    if reply.error is not None:
        raise getattr(errors, reply.kind or "", BoardctlError)(reply.error)
    answer: Answer = reply.answer
    return answer


def _encoded(request: Request[Answer]) -> bytes:
    try:
        return msgspec.json.encode(request) + b"\n"
    except UnicodeEncodeError:
        raise errors.InvalidInputError("what was typed is not UTF-8 text") from None


def _exchange(data: Path, question: bytes, patience: float | None) -> bytes:
    path = paths.control_socket(data)
    try:
        with socket.socket(socket.AF_UNIX) as connection:
            connection.settimeout(patience)
            with paths.short_socket_address(path) as address:
                connection.connect(address)
            connection.sendall(question)
            with connection.makefile("rb") as answers:
                line = answers.readline()
    except (FileNotFoundError, ConnectionRefusedError):
        start = "sudo systemctl start boardctl" if data == paths.SERVICE_DATA else "boardctl run"
        raise NotRunningError(f"no daemon is running on {data}; start it with `{start}`") from None
    except PermissionError:
        raise BoardctlError(
            f"{path}: not allowed; join the group boardctl and log in again"
        ) from None
    except OSError as error:
        raise BoardctlError(f"the daemon does not answer on {path}: {error}") from None
    if not line.endswith(b"\n"):
        raise BoardctlError("the daemon closed the connection without an answer")
    return line
