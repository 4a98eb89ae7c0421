"""Every input to the core, with its time. A trace is a list of these."""

from dataclasses import dataclass
from typing import TypeAlias

from boardctl.core.commands import Command
from boardctl.core.state import State
from boardctl.model.events import PinEvent, Seconds


@dataclass(frozen=True, slots=True)
class TimedCommand:
    time: Seconds
    command: Command


@dataclass(frozen=True, slots=True)
class Start:
    """A core begins from this state: at the head of a trace, and after each restart."""

    time: Seconds
    state: State


@dataclass(frozen=True, slots=True)
class Stop:
    time: Seconds


@dataclass(frozen=True, slots=True)
class Tick:
    """Time has passed. Traces need none, since each deadline is met at its own time."""

    time: Seconds


Input: TypeAlias = PinEvent | TimedCommand | Start | Stop
