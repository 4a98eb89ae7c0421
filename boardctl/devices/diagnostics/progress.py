"""What the terminal and the daemon say to each other about a test that needs hands."""

from typing import Literal, TypeAlias

from msgspec import Struct

from boardctl.devices.diagnostics.finding import Finding
from boardctl.model.events import End, Squares

Job: TypeAlias = Literal["live", "switches", "calibrate"]
Action: TypeAlias = Literal["next", "leave"]


class Progress(Struct, frozen=True):
    open: bool
    prompt: str
    waiting: bool  # for a tap, or for the action "next"
    closed: Squares
    buttons: tuple[End, ...]  # those that are down
    findings: list[Finding] | None  # once the job is done
