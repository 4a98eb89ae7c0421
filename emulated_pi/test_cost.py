"""What a scan costs, kernel included. In the guest, a nanosecond is an instruction."""

import pytest

from boardctl.devices.scanner import SCAN_PERIOD

COUNT = "/opt/boardctl/current/bin/python /opt/guest/count_scans.py"
SECONDS = 2
TRACED_SCANS = 10


def running_cost(pi):
    """Instructions for each scan, of the scanner's process and of the daemon's."""
    files = " ".join(f"/proc/{pid}/schedstat" for pid in (pi.scanner_pid(), pi.daemon_pid()))
    lines = pi.run(f"sleep 1; cat {files}; sleep {SECONDS}; cat {files}").splitlines()
    spent = [int(line.split()[0]) for line in lines]
    return [round((spent[i + 2] - spent[i]) / SECONDS * SCAN_PERIOD) for i in (0, 1)]


def test_the_running_service_is_within_its_budget(pi, figure):
    scanner, daemon = running_cost(pi)
    pi.run(f"timeout {SECONDS} strace -o /tmp/calls -p {pi.scanner_pid()}", status=124)
    calls = pi.run("cat /tmp/calls").splitlines()
    per_scan = len(calls) / (sum("GPIO_V2_LINE_SET_VALUES" in call for call in calls) / 9)
    figure(f"The service, for each scan: {per_scan:.1f} system calls and {scanner:,} instructions")
    figure(f"  with sleeping and settling, and {daemon:,} more in the daemon")
    assert per_scan <= 20
    assert scanner <= 150_000


def test_slow_wires_get_the_wait_that_they_need_and_no_more(pi, figure):
    quick, _ = running_cost(pi)
    pi.rig("recovery_ns", 20_000)
    slow, _ = running_cost(pi)
    assert pi.status["screen"] == "ready"
    pi.rig("recovery_ns", 0)
    figure(f"Columns that take 20 µs to come back add {(slow - quick) / 8000:.0f} µs a row")
    assert 8 * 5_000 < slow - quick < 8 * 25_000


@pytest.mark.parametrize("backend", ["gpiod", "bare-ioctls", "gpiod-calls", "lgpio", "rpigpio"])
def test_a_scan_alone(pi, figure, backend):
    pi.run("systemctl stop boardctl")
    instructions = int(pi.run(f"{COUNT} {backend} 200"))
    pi.run(f"strace -o /tmp/calls {COUNT} {backend} {TRACED_SCANS}")
    between = pi.run("sed -n '/^getsid/,/^getsid/p' /tmp/calls").splitlines()
    calls = sum(not line.startswith(("getsid", "clock_gettime")) for line in between) / TRACED_SCANS
    figure(f"A scan alone, {backend:11} {calls:5.0f} system calls {instructions:9,} instructions")
    assert instructions > 0
    if backend == "gpiod":
        assert calls <= 20
        assert instructions <= 100_000
