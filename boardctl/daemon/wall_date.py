"""The machine's clocks, and whether its date is to be believed."""

import ctypes
import datetime
import time
from pathlib import Path

from boardctl.model.events import Seconds

_TIME_ERROR = 5  # adjtimex(2): the clock is not synchronised
_TIMEX_BYTES = 512  # more than struct timex on any architecture; all zero asks for no change


def is_synchronised() -> bool:
    """A Pi with no network starts at the time it was last switched off, which is no date."""
    state = ctypes.CDLL(None).adjtimex(ctypes.create_string_buffer(_TIMEX_BYTES))
    return state not in (-1, _TIME_ERROR)


def boot_id() -> str:
    return Path("/proc/sys/kernel/random/boot_id").read_text().strip()


def since_boot() -> Seconds:
    """Setting the date does not move this."""
    return time.clock_gettime(time.CLOCK_BOOTTIME)


def local_time_at(after_boot: Seconds) -> datetime.datetime:
    return datetime.datetime.fromtimestamp(time.time() - since_boot() + after_boot)
