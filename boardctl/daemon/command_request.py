"""The request that carries one of the core's commands."""

from boardctl.core.commands import UserCommand
from boardctl.daemon.requests import Request
from boardctl.formats.answers import Status


class GiveCommand(Request[Status], frozen=True, tag="command"):
    command: UserCommand
