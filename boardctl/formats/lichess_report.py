"""What the page may offer on Lichess."""

from contextlib import suppress

from boardctl.core.snapshot import Snapshot
from boardctl.errors import InvalidInputError
from boardctl.formats.answers import LichessReport
from boardctl.formats.status import choices
from boardctl.model.online import TOP_LICHESS_LEVEL, lichess_clock


def lichess_report(server: str, broadcaster: str | None, view: Snapshot) -> LichessReport:
    names = choices(view).time_control_names

    def allowed(*, is_seek: bool) -> dict[str, str]:
        found = {}
        for control, name in names.items():
            with suppress(InvalidInputError):
                lichess_clock(control, is_seek=is_seek)
                found[control] = name
        return found

    seek, challenge = allowed(is_seek=True), allowed(is_seek=False)
    return LichessReport(server, broadcaster, seek, challenge, TOP_LICHESS_LEVEL)
