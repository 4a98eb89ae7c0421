"""Judges whether the scanner keeps up, from its own timing."""

from collections.abc import Collection

from boardctl.devices.diagnostics.finding import Finding
from boardctl.devices.scan_process.protocol import Heartbeat
from boardctl.devices.scanner import SCAN_PERIOD
from boardctl.model.events import Seconds
from boardctl.settings import Wiring

SLOWEST_RATE = 0.8 / SCAN_PERIOD
LONGEST_GAP: Seconds = 0.1  # a whole tap of a button fits in it


def check_scan_rate(beats: Collection[Heartbeat], wiring: Wiring) -> Finding:
    seconds = sum(beat.gaps_total for beat in beats)
    if not seconds:
        return Finding(
            "scanner", "No scans were timed", "See journalctl -u boardctl for the cause."
        )
    rate = sum(sum(beat.gaps.values()) for beat in beats) / seconds
    longest = max(beat.longest_gap for beat in beats)
    figures = f"{rate:.0f} scans a second, longest gap {longest * 1000:.0f} ms"
    if rate >= SLOWEST_RATE and longest < LONGEST_GAP:
        return Finding("scanner", figures)
    if wiring.backend in ("lgpio", "rpigpio"):
        fix = 'Set backend = "auto" under [wiring] in the settings; it is far quicker.'
    elif rate < SLOWEST_RATE and wiring.settle_microseconds > Wiring().settle_microseconds:
        fix = "Shorten the cables and lower settle_microseconds, or stop other programs."
    else:
        fix = "Taps may be missed. Stop other programs, and check the power supply."
    return Finding("scanner", f"Cannot keep up: {figures}", fix)
