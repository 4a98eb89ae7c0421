import socket
import uuid

import pytest

from boardctl.daemon.notify import notify


@pytest.fixture
def systemd():
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as receiver:
        receiver.setblocking(False)
        yield receiver


@pytest.fixture
def address(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)  # a socket's full path may be too long to bind
    monkeypatch.setenv("NOTIFY_SOCKET", "./notify")
    return "./notify"


def test_each_message_is_one_datagram(systemd, address):
    systemd.bind(address)
    notify("READY=1")
    notify("STATUS=Zoë to move")
    assert [systemd.recv(99).decode() for _ in range(2)] == ["READY=1", "STATUS=Zoë to move"]


def test_an_at_sign_means_an_abstract_socket(systemd, monkeypatch):
    name = f"boardctl-test-{uuid.uuid4()}"
    systemd.bind("\0" + name)
    monkeypatch.setenv("NOTIFY_SOCKET", "@" + name)
    notify("WATCHDOG=1")
    assert systemd.recv(99) == b"WATCHDOG=1"


def test_says_nothing_outside_systemd(systemd, address, monkeypatch):
    systemd.bind(address)
    monkeypatch.delenv("NOTIFY_SOCKET")
    notify("READY=1")
    with pytest.raises(BlockingIOError):
        systemd.recv(99)


def test_an_absent_or_stalled_listener_holds_nothing_up(systemd, address):
    notify("STATUS=lost")
    systemd.bind(address)
    for _ in range(2000):
        notify("WATCHDOG=1")
    assert systemd.recv(99) == b"WATCHDOG=1"
