"""How a scanner's process begins and ends."""

import signal
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import msgspec

from boardctl.devices.scan_process.protocol import Channel, Failure, Launch, Message
from boardctl.errors import BoardctlError


@contextmanager
def serving_the_daemon(requests: Any) -> Iterator[tuple[Launch, Channel[Message]]]:
    """Ends quietly when the daemon hangs up, and tells the daemon the cause of any other end."""
    for number in (signal.SIGINT, signal.SIGTERM):  # the daemon saves the game, then closes us
        signal.signal(number, signal.SIG_IGN)
    launch = msgspec.json.decode(sys.argv[1], type=Launch)
    connection = socket.socket(fileno=launch.descriptor)
    channel = Channel[Message](connection, requests)
    try:
        yield launch, channel
    except EOFError:
        pass
    except Exception as error:  # each pin library has classes of its own
        cause = str(error) if isinstance(error, BoardctlError) else f"GPIO error: {error}"
        channel.send(Failure(cause))
        with suppress(OSError):
            connection.setblocking(True)
            connection.sendall(channel.backlog)
        sys.exit(1)
