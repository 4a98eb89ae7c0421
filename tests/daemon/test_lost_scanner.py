"""While nothing scans, nobody can press a button, so nobody's time may run."""

import os
import signal
import subprocess

import pytest

from boardctl.cli.client import ask
from boardctl.core import commands as do
from boardctl.daemon.command_request import GiveCommand
from tests.daemon.test_running import scanner_of
from tests.support import eventually


@pytest.fixture
def short_of_time(daemon):
    """White is to move, with under three seconds."""
    daemon.start(stderr=subprocess.DEVNULL).cli("clock", "5+0")
    daemon.play("e4 e5", press=True)
    ask(daemon.data, GiveCommand(do.Pause()))
    left = daemon.status["clock"]["left"]["a"]
    ask(daemon.data, GiveCommand(do.AdjustTime(player=0, seconds=3 - round(left + 0.5))))
    ask(daemon.data, GiveCommand(do.Resume()))
    return daemon


def test_nobody_loses_on_time_while_the_scanner_is_frozen(short_of_time):
    daemon, frozen = short_of_time, scanner_of(short_of_time)
    left = daemon.status["clock"]["left"]["a"]
    os.kill(frozen, signal.SIGSTOP)
    daemon.wait(left + 1.5)
    eventually(lambda: daemon.status["scanner"] is None)
    status = daemon.status
    assert (status["playing"], status["clock"]["running"]) == (True, False)
    assert status["clock"]["left"]["a"] == pytest.approx(left, abs=0.4)
    assert scanner_of(daemon) != frozen
    daemon.play("Nf3", press=True)
    assert daemon.status["game"]["san"] == ["e4", "e5", "Nf3"]


def test_a_freeze_of_both_processes_is_noticed_afterwards_and_costs_no_time(daemon):
    daemon.start(stderr=subprocess.DEVNULL).cli("clock", "5+0")
    daemon.play("e4 e5", press=True)
    scanner, left = scanner_of(daemon), daemon.status["clock"]["left"]["a"]
    os.kill(scanner, signal.SIGSTOP)
    daemon.process.send_signal(signal.SIGSTOP)
    daemon.wait(1.5)
    os.kill(scanner, signal.SIGCONT)
    daemon.wait(0.2)  # so that fresh scans are waiting when the daemon next looks
    daemon.process.send_signal(signal.SIGCONT)
    status = daemon.status
    assert (status["clock"]["running"], status["scanner"]) == (False, None)
    assert status["clock"]["left"]["a"] == pytest.approx(left, abs=0.4)
    assert scanner_of(daemon) == scanner


def test_a_frozen_daemon_is_no_lost_scanner(daemon):
    daemon.start().cli("clock", "5+0")
    daemon.play("e4 e5", press=True)
    daemon.process.send_signal(signal.SIGSTOP)
    daemon.wait(1.5)
    daemon.process.send_signal(signal.SIGCONT)
    assert daemon.status["clock"]["running"]
