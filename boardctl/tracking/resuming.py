"""Take up a stored game, with the board as it is found."""

from collections.abc import Iterable
from dataclasses import replace

from boardctl.model.events import Seconds
from boardctl.tracking import recovery, timeouts
from boardctl.tracking.context import Context
from boardctl.tracking.events import EndingDisturbed, Event, Matched, PlayedOn, SetUpAgain, Upset
from boardctl.tracking.lines import Line
from boardctl.tracking.return_search import ReturnSearch
from boardctl.tracking.view import Doubt


def resume(
    context: Context, line: Line, doubts: Iterable[Doubt], incomplete: bool, now: Seconds
) -> Event:
    switches = context.switches
    if incomplete:  # that ply stays marked only for as long as the game stays incomplete
        doubts = [doubt for doubt in doubts if doubt != Doubt(line.ply)]
        context.sheet.mark_incomplete()
    context.doubts.restore(doubts)
    context.adopt(line)
    held = context.reading_of(line)
    search = ReturnSearch(held, context.with_rivals(held), extra_before=switches.closed)
    if not incomplete and not line.is_over():
        search = replace(search, missed_plies=recovery.MOST_PLIES, may_amend=True)
    if held.wrong(switches):
        context.checkpoints.note_change(now)
        trusted = ~context.faults.untrusted
        if any(not (switches.closed ^ home) & trusted for home in context.start.homes):
            return SetUpAgain()
    if readings := search.readings(switches, timeouts.REST):
        return Matched(readings)
    if line.is_over():
        return EndingDisturbed(search)
    return PlayedOn(search) if incomplete else Upset(search)
