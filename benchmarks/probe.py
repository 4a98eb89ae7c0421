"""The request that collects a probed daemon's frames and scan gaps."""

from typing import Any

from boardctl.daemon.requests import Request


class Probe(Request[dict[str, Any]], frozen=True, tag="probe"):
    pass
