"""In this process, so that the limits can be made small."""

import asyncio
import socket
from contextlib import suppress

import pytest

from boardctl.daemon.startup import running_board
from boardctl.settings import Settings, Web
from boardctl.simulator.pins import SimulatedPins
from boardctl.web import server
from boardctl.web.page import serving_page
from tests.web.stored import record, store


def beside_a_page(data, scenario):
    async def run():
        async with (
            asyncio.timeout(60),
            running_board(Settings(), data, SimulatedPins()) as board,
            serving_page(board, Web(port=0)) as site,
        ):
            await site.settled.wait()
            return await scenario(site)

    return asyncio.run(run())


async def send(site, text):
    handle = socket.socket()
    handle.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    handle.connect(("127.0.0.1", int(site.url.rstrip("/").rpartition(":")[2])))
    reader, writer = await asyncio.open_connection(sock=handle, limit=1024)
    writer.write(text.encode())
    return reader, writer


async def rest_of(connection):
    received = b""
    with suppress(ConnectionError):
        while block := await connection[0].read(1 << 16):
            received += block
    connection[1].close()
    return received


def get(path):
    return f"GET {path} HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n"


@pytest.mark.parametrize(
    "text",
    [
        "",
        "POST /api/command HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
        "Content-Length: 9\r\n\r\n{",
    ],
    ids=["nothing", "half a body"],
)
def test_a_request_that_never_ends_is_cut_off(tmp_path, monkeypatch, text):
    monkeypatch.setattr(server, "REQUEST_SECONDS", 0.1)

    async def scenario(site):
        return await rest_of(await send(site, text))

    assert beside_a_page(tmp_path, scenario) == b""


def test_connections_beyond_the_limit_are_turned_away(tmp_path, monkeypatch):
    monkeypatch.setattr(server, "MAX_CONNECTIONS_EACH", 2)

    async def scenario(site):
        viewers = [await send(site, get("/api/events")) for _ in range(2)]
        for reader, _ in viewers:
            assert b"200" in await reader.readline()
        assert await rest_of(await send(site, get("/"))) == b""
        for _, writer in viewers:
            writer.close()
        while b"200 OK" not in await rest_of(await send(site, get("/"))):
            await asyncio.sleep(0.01)

    beside_a_page(tmp_path, scenario)


def test_stalled_downloads_are_dropped_so_that_the_next_can_start(tmp_path, monkeypatch):
    monkeypatch.setattr(server, "STALL_SECONDS", 0.2)
    store(tmp_path, [record(id, 1, "e4") for id in range(1, 3001)], [("Alice", "Ben")])

    async def scenario(site):
        stalled = [await send(site, get("/api/games.pgn")) for _ in range(2)]
        for reader, _ in stalled:
            await reader.readuntil(b"[Event")
        assert b"1. e4" in await rest_of(await send(site, get("/api/games.pgn?game=1")))
        return min([(await rest_of(each)).count(b"[Event") for each in stalled])

    assert beside_a_page(tmp_path, scenario) < 2900


def test_a_page_that_fails_leaves_the_board_running(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(server, "build_app", None)

    async def scenario(site):
        while "play goes on" not in caplog.text:
            await asyncio.sleep(0.01)
        return site.board.stop.is_set()

    assert beside_a_page(tmp_path, scenario) is False
