"""The command line's end of the daemon's socket."""

import json
import socket
from pathlib import Path
from typing import Any

from boardctl import paths
from boardctl.errors import BoardctlError

PATIENCE_SECONDS = 15


class NotRunningError(BoardctlError):
    pass


def ask(data: Path, question: str, argument: Any = None) -> Any:
    path = paths.control_socket(data)
    try:
        with socket.socket(socket.AF_UNIX) as connection:
            connection.settimeout(PATIENCE_SECONDS)
            with paths.short_socket_address(path) as address:
                connection.connect(address)
            connection.sendall(json.dumps({"ask": question, "with": argument}).encode() + b"\n")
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
    reply = json.loads(line)
    if "error" in reply:
        raise BoardctlError(reply["error"])
    return reply["answer"]
