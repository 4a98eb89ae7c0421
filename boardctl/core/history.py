"""The positions that a game has stood in: keeps the lines that it left, and finds its ending."""

from msgspec.structs import replace

from boardctl.core.endings import EndingJudge, Position
from boardctl.core.scoresheet import Scoresheet
from boardctl.model import side_lines
from boardctl.model.clock import Clock
from boardctl.model.moves import shared_plies
from boardctl.model.side_lines import Plies


class History:
    def __init__(self, sheet: Scoresheet) -> None:
        self._sheet = sheet
        record = sheet.record
        self.judge = EndingJudge(
            Position(record.plies, record.doubts), is_off=bool(record.computer)
        )
        if not record.over:
            self.judge.assume([Position(plies) for plies in side_lines.endings(record)[1:]])

    def note_settled(self, plies: int, clock: Clock | None, *, taken_back: bool) -> None:
        """With a standing `clock`, moves that were tried unpressed and put back are nothing."""
        record, standing = self._sheet.record, self.judge.standing
        now, before = record.plies[:plies], standing.plies
        if now == before and standing.doubts == record.doubts and standing.clock is clock:
            return
        is_extended = before == now[: len(before)]
        shared = len(before) if is_extended else shared_plies(before, now)
        left = before[shared:]
        if left and plies < len(record.plies):  # they may yet come back
            return
        is_amended = not taken_back and _is_reread(left, now[shared:])
        is_paused = clock is not None and not clock.running
        if left and not is_amended and not (is_paused and all(ply.took is None for ply in left)):
            self._sheet.keep_line(shared, left)
        self.judge.note_position(Position(now, record.doubts, clock), shared, is_amended=is_amended)
        suspected = [position.plies for position in self.judge.suspected()]
        if suspected or record.other_endings:  # stored, so that a power cut loses none
            self._sheet.replace_with(side_lines.with_other_endings(self._sheet.record, suspected))

    def find_ending(self, *, goes_on: bool) -> Clock | None:
        """Cuts the game to where play stopped, and gives the clock as it was then."""
        sheet, before = self._sheet, self.judge.standing.plies
        final = Position(sheet.record.plies, sheet.record.doubts)
        shared = shared_plies(before, final.plies)
        if before[shared:] and final.plies[shared:] and len(before) - shared > 1:
            sheet.keep_line(shared, before[shared:])
        is_over = sheet.board.is_game_over()
        chosen, others, was_analysed = self.judge.verdict(final, is_over=is_over, goes_on=goes_on)
        record = side_lines.with_plies(sheet.record, chosen.plies)
        if was_analysed:  # so nothing that was lost afterwards is missing from the game
            doubts = (doubt for doubt in chosen.doubts if doubt.last_ply <= len(chosen.plies))
            kept = tuple(d for d in doubts if d.alternatives or d.ply < len(chosen.plies))
            record = record.changed(doubts=kept, incomplete=False)
        sheet.replace_with(side_lines.with_other_endings(record, [each.plies for each in others]))
        clock = chosen.clock
        return replace(clock, since=None) if clock else None


def _is_reread(left: Plies, instead: Plies) -> bool:
    """Whether the tracker has read the same handling otherwise, or a slide has gone on."""
    if not left or not instead:
        return False
    kept = len({ply.uci for ply in left} & {ply.uci for ply in instead})
    is_same_end = len(left) <= len(instead) and left[-1].uci == instead[len(left) - 1].uci
    return len(left) == 1 or is_same_end or 2 * kept >= len(left)
