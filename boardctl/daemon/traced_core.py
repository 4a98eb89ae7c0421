"""A live core whose every input is written down first.

Between games the core is rebuilt from the state at the head of a new trace, so a replay of that
trace starts from exactly what live play started from.
"""

from boardctl.core.commands import Command
from boardctl.core.core import Core
from boardctl.core.inputs import Input, Start, Stop, TimedCommand
from boardctl.core.state import State
from boardctl.formats.trace import trace_header, trace_line
from boardctl.model.events import PinEvent, Scan, Seconds
from boardctl.model.game import GameRecord
from boardctl.model.match import Match
from boardctl.storage.traces import MAX_TRACE_BYTES, TraceText

# A chattering switch, or players who never say who won, must not fill one trace for ever.
_LARGE_TRACE_BYTES = 1 << 20


class TracedCore:
    def __init__(self, state: State, now: Seconds, trace: int, offset: int = 0) -> None:
        """With an `offset`, carries on in a trace that a restart broke off."""
        self.core = Core(state, now)
        self._texts = [TraceText(trace, offset)]
        self._holds_a_game = offset > 0
        self._record(Start(now, state) if offset else trace_header(state))

    @property
    def trace(self) -> int:
        return self._texts[-1].number

    @property
    def has_unwritten_trace(self) -> bool:
        return len(self._texts) > 1 or bool(self._texts[0].text)

    def handle(self, event: PinEvent) -> None:
        self.core.advance(event.time)
        # As late as possible, at the next game's first lift, so that an undo is in the old trace.
        complete = self._holds_a_game and not self.core.awaits_a_result
        worth_cutting = complete or self._texts[-1].end > _LARGE_TRACE_BYTES
        if isinstance(event, Scan) and worth_cutting and self.core.between_games:
            self._cut(event.time)
        self._record(event)
        self.core.handle(event)

    def command(self, now: Seconds, command: Command) -> None:
        self._record(TimedCommand(now, command))
        self.core.command(now, command)

    def stop(self, now: Seconds) -> None:
        self.core.advance(now)
        self._record(Stop(now))

    def take_changes(self) -> list[GameRecord | Match]:
        changes = self.core.take_changes()
        self._holds_a_game |= any(isinstance(c, GameRecord) and c.counts for c in changes)
        return changes

    def take_trace(self) -> list[TraceText]:
        texts = self._texts
        self._texts = [TraceText(self.trace, texts[-1].end)]
        return [text for text in texts if text.text]

    def _cut(self, now: Seconds) -> None:
        self._record(Stop(now))
        state = self.core.state()
        self.core = Core(state, now)
        self._texts.append(TraceText(self.trace + 1, 0))
        self._holds_a_game = False
        self._record(trace_header(state))

    def _record(self, item: Input | str) -> None:
        latest = self._texts[-1]
        if latest.end < MAX_TRACE_BYTES:
            latest.text += (item if isinstance(item, str) else trace_line(item)).encode()
