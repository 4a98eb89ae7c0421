"""Today's date, when the machine has reason to know it. Nothing else reads the wall clock."""

import ctypes
import datetime

_TIME_ERROR = 5  # adjtimex(2): the clock is not synchronised
_TIMEX_BYTES = 512  # more than struct timex on any architecture; all zero asks for no change


def today(*, trusted: bool) -> str | None:
    """A Pi with no network starts at the time it was last switched off, which is no date."""
    if trusted or _synchronised():
        return datetime.date.today().isoformat()
    return None


def _synchronised() -> bool:
    return ctypes.CDLL(None).adjtimex(ctypes.create_string_buffer(_TIMEX_BYTES)) not in (
        -1,
        _TIME_ERROR,
    )
