"""The scanner's process: its loop in virtual time, then the real process through ScanLink."""

import itertools
import os
import select
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path
from random import Random

import pytest

from boardctl.daemon import scan_process
from boardctl.daemon import scan_protocol as protocol
from boardctl.daemon.scan_link import Heartbeat, ScanLink
from boardctl.daemon.scan_process import PERIOD, ScanLoop, Stagehand, next_slot
from boardctl.devices.buzzer import PATTERNS, Buzzer
from boardctl.devices.scanner import Scanner
from boardctl.errors import BoardctlError
from boardctl.model.events import START_SQUARES, Press, Release, Scan
from boardctl.settings import Settings, Wiring
from boardctl.simulator.defects import Defects
from boardctl.simulator.matrix import SimulatedMatrix

PATIENCE = 60  # seconds; only a failing test waits this long
STILL = Defects(bounce=0)
REPOSITORY = Path(__file__).parents[2]


class Bench:
    """The scan loop on a simulated board, in virtual time."""

    def __init__(self, ours, theirs):
        wiring = Wiring(settle_microseconds=0)
        self.now = 0.0
        self.matrix = SimulatedMatrix(wiring, STILL, lambda: self.now)
        self.buzzer_pin = self.matrix.factory.pin(18)
        self.reader = protocol.Channel(ours, protocol.Report)
        self.writer = protocol.Channel(theirs, protocol.Order)
        scanner = Scanner(wiring, self.matrix.factory)
        self.loop = ScanLoop(self.writer, scanner, Buzzer(self.buzzer_pin), Stagehand(self.matrix))

    def step(self):
        self.now += self.loop.step(self.now)

    def run(self, seconds, kind):
        reports, end = [], self.now + seconds
        while self.now < end:
            self.step()
            reports += self.reader.receive()
        return [report for report in reports if isinstance(report, kind)]

    def move_unread(self, positions):
        for pieces in positions:
            self.matrix.apply(Scan(self.now, pieces))
            self.step()


@pytest.fixture
def bench():
    ours, theirs = socket.socketpair()
    theirs.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4096)
    with ours, theirs:
        bench = Bench(ours, theirs)
        bench.run(0.1, protocol.Change)
        yield bench


def test_lateness_does_not_add_up():
    random, slot = Random(1), 0.0
    for _ in range(250 * 60):
        slot = next_slot(slot, slot + random.uniform(0, 0.0019), PERIOD)
    assert slot == pytest.approx(60)


@pytest.mark.parametrize("late", [0.0039, 0.004, 0.0401, 3600])
def test_missed_scans_are_not_made_good(late):
    assert 0.49 * PERIOD < next_slot(5.0, 5.0 + late, PERIOD) - (5.0 + late) < 1.51 * PERIOD


def test_heartbeats_count_scans_and_gaps(bench):
    assert len(bench.run(3, Heartbeat)) == 3
    bench.now += 0.0205
    (beat,) = bench.run(1, Heartbeat)
    assert beat.scans == sum(beat.gaps.values()) == pytest.approx(245, abs=1)
    assert beat.gaps[24] == 1
    assert beat.longest_gap == pytest.approx(0.0245)


def test_a_stalled_reader_loses_nothing(bench):
    bench.move_unread(range(3000))
    assert bench.writer.backlog
    changes = bench.run(1, protocol.Change)
    assert [change.closed for change in changes] == list(range(3000))
    assert changes[-1].time - changes[0].time == pytest.approx(2999 * PERIOD)


def test_a_full_backlog_stops_growing_and_still_ends_on_the_truth(bench, monkeypatch):
    monkeypatch.setattr(scan_process, "MAX_BACKLOG_BYTES", 1000)
    bench.move_unread(range(500))
    assert len(bench.writer.backlog) < 1100
    reports = bench.run(2, object)
    changes = [report.closed for report in reports if isinstance(report, protocol.Change)]
    assert changes[-1] == 499
    assert sum(beat.merged for beat in reports if isinstance(beat, Heartbeat)) == 500 - len(changes)


@pytest.mark.parametrize("phase", [0.0, 0.04])
@pytest.mark.parametrize(("event", "lasts"), [(Scan(0, 1), 0.081), (Press(0, "a"), 0.041)])
def test_dozing_is_slow_until_the_first_change(bench, event, lasts, phase):
    bench.loop.obey(protocol.Doze(True), bench.now)
    beat = bench.run(2 + phase, Heartbeat)[-1]
    assert beat.dozing and 12 <= beat.scans <= 13 and beat.gaps == {}
    bench.matrix.apply(event)
    assert len(bench.run(lasts, protocol.Change)) == 1
    beat = bench.run(2, Heartbeat)[-1]
    assert not beat.dozing and beat.scans == pytest.approx(250, abs=1)


def test_simulated_moves_that_arrive_together_keep_their_spacing(bench):
    bench.loop.obey(protocol.MoveButton(7.0, "a", True), bench.now)
    bench.loop.obey(protocol.MoveButton(7.08, "a", False), bench.now)
    press, release = bench.run(1, protocol.Change)
    assert press.button_a and not release.button_a
    assert release.time - press.time == pytest.approx(0.08, abs=1.01 * PERIOD)


@pytest.mark.parametrize("pattern", PATTERNS)
def test_a_beep_plays_between_scans(bench, pattern):
    bench.loop.obey(protocol.Beep(pattern), bench.now)
    levels = [bench.step() or bench.buzzer_pin.state for _ in range(500)]
    lengths = [len(list(run)) * PERIOD for _, run in itertools.groupby(levels)]
    assert levels[0] and not levels[-1]
    assert lengths[:-1] == pytest.approx(PATTERNS[pattern], abs=1.01 * PERIOD)


@pytest.fixture
def start():
    links = []

    def started(*arguments):
        links.append(ScanLink(Settings(), *arguments))
        return stream(links[-1]), links[-1]

    yield started
    for link in links:
        link.close()


def stream(link):
    deadline = time.monotonic() + PATIENCE
    while select.select([link], [], [], max(0, deadline - time.monotonic()))[0]:
        yield from link.read()
    pytest.fail("the scanner did not send what was awaited")


def first(events, kind):
    return next(event for event in events if isinstance(event, kind))


def is_running(pid):
    try:
        return "\nState:\tZ" not in Path(f"/proc/{pid}/status").read_text()
    except OSError:
        return False


def python(code):
    return subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, text=True)


def test_reports_pieces_buttons_and_heartbeats(start):
    before = time.monotonic()
    events, link = start(Defects(bounce=0, missing_diodes=1, stuck_buttons=("b",)), 0xFF)
    link.watch_diodes(True)
    link.beep("low")
    link.simulate(Scan(0, 3))
    scan = next(events)
    assert scan == Scan(scan.time, 0xFF) and before < scan.time < time.monotonic()
    assert next(events) == Press(scan.time, "b")
    assert first(events, Scan).closed == 3
    link.simulate(Press(0, "a"))
    assert first(events, Press).end == "a"
    link.simulate(Release(0, "a"))
    assert first(events, Release).end == "a"
    link.doze(True)
    beat = next(event for event in events if isinstance(event, Heartbeat) and event.dozing)
    assert beat.scans > 0 and beat.conducting_backwards == 1


def test_outlives_signals_and_ends_on_close(start):
    events, link = start(STILL)
    os.kill(link.pid, signal.SIGINT)  # before Python has even started
    next(events)
    os.kill(link.pid, signal.SIGTERM)
    link.simulate(Scan(0, 1))
    assert first(events, Scan).closed == 1
    link.close()
    assert not is_running(link.pid)


def test_a_stopped_scanner_sends_nothing_blocks_nothing_and_can_be_closed(start, monkeypatch):
    monkeypatch.setattr("boardctl.daemon.scan_link.EXIT_SECONDS", 0.05)
    _, link = start(STILL)
    os.kill(link.pid, signal.SIGSTOP)
    os.waitid(os.P_PID, link.pid, os.WSTOPPED)
    link.read()
    for _ in range(5000):
        link.beep("low")
    assert link.read() == []
    link.close()
    assert not is_running(link.pid)


def test_a_killed_scanner_is_an_error(start):
    events, link = start(STILL)
    os.kill(link.pid, signal.SIGKILL)
    with pytest.raises(BoardctlError, match="signal 9"):
        list(events)
    link.beep("flag")
    with pytest.raises(BoardctlError, match="signal 9"):
        link.read()


def test_a_gpio_error_is_raised_with_its_cause(start, capfd):
    events, link = start(Defects(gpio_error_after=0))
    link.doze(False)  # left unread, which makes the socket close with a reset
    with pytest.raises(BoardctlError, match=r"GPIO error: .*Input/output error"):
        list(events)
    assert capfd.readouterr().err == ""


@pytest.mark.skipif(any(Path("/dev").glob("gpiomem*")), reason="this is a Raspberry Pi")
def test_off_a_pi_says_how_to_simulate(start, capfd):
    with pytest.raises(BoardctlError, match=r"not a Raspberry Pi.*--simulate"):
        list(start()[0])
    assert capfd.readouterr().err == ""


def test_runs_on_lgpio_on_a_pretend_pi_5(start, tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(
        "import pathlib, pytest\n"
        "from boardctl.settings import Wiring\n"
        "from tests.stand_ins.pi import Pi, SimulatedMatrix\n"
        "pi = Pi('5, chip 15', SimulatedMatrix(Wiring()))\n"
        "pi.boot(pytest.MonkeyPatch(), pathlib.Path(__file__).parent / 'dev')\n"
    )
    monkeypatch.setenv("PYTHONPATH", f"{tmp_path}{os.pathsep}{REPOSITORY}")
    assert next(start()[0]).closed == START_SQUARES


def test_ends_when_the_daemon_is_killed():
    with python(
        "import select, time\n"
        "from boardctl.daemon.scan_link import Defects, ScanLink, Settings\n"
        "link = ScanLink(Settings(), Defects())\n"
        "select.select([link], [], [])\n"
        "print(link.pid, flush=True)\n"
        f"time.sleep({PATIENCE})"
    ) as daemon:
        pid = int(daemon.stdout.readline())
        assert is_running(pid)
        daemon.kill()
    deadline = time.monotonic() + PATIENCE
    while is_running(pid) and time.monotonic() < deadline:
        time.sleep(0.01)
    assert not is_running(pid)


@pytest.mark.parametrize(
    ("module", "unwanted"),
    [("scan_link", {"gpiozero"}), ("scan_process", {"chess", "PIL", "asyncio"})],
)
def test_each_side_stays_light(module, unwanted):
    with python(f"import sys, boardctl.daemon.{module}; print(*sys.modules)") as process:
        imported = set(process.stdout.read().split())
    assert f"boardctl.daemon.{module}" in imported
    assert not imported & unwanted
