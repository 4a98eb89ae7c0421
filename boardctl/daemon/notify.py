"""Tells systemd how the service is doing, as sd_notify(3) does."""

import contextlib
import os
import socket


def notify(message: str) -> None:
    """Sends a message such as "READY=1". Never waits or fails; outside systemd, does nothing."""
    address = os.environ.get("NOTIFY_SOCKET")
    if not address:
        return
    if address.startswith("@"):  # the abstract namespace
        address = "\0" + address[1:]
    with contextlib.suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as sender:
        sender.sendto(message.encode(errors="replace"), socket.MSG_DONTWAIT, address)
