"""The service between the core's requests and the engine."""

import asyncio
import sys
from contextlib import asynccontextmanager
from pathlib import Path

import chess
import pytest

from boardctl.core import commands as do
from boardctl.model.computer import EngineRequest
from boardctl.model.setup import Setup
from boardctl.services.computer import service
from boardctl.services.engine import process
from boardctl.services.supervisor import Supervisor
from boardctl.settings import EngineSettings
from tests.support import needs_engine

PLAIN_ENGINE = Path(__file__).parents[1] / "stand_ins" / "plain_engine.py"
USUAL = Setup()


class Table:
    def __init__(self, settings):
        self.answers, self.headline = [], None
        self.supervisor = Supervisor(lambda: None)
        self.service = service.ComputerService(settings, self.answers.append, self.show)
        self.supervisor.start("engine", self.service.run)

    def show(self, headline):
        self.headline = headline

    def request(self, kind, moves="e2e4", setup=USUAL, level=3, check_blunder=False):
        moves = tuple(moves.split())
        self.service.follow(EngineRequest(kind, 1, setup, moves, level, check_blunder, False))

    async def answer(self):
        await until(lambda: self.answers)
        return self.answers.pop()

    async def trouble(self):
        await until(lambda: self.supervisor.troubles)
        return self.supervisor.troubles["engine"]


async def until(condition):
    async with asyncio.timeout(30):
        while not condition():
            await asyncio.sleep(0.01)


@asynccontextmanager
async def table_with(**settings):
    table = Table(EngineSettings(**settings))
    try:
        yield table
    finally:
        await table.supervisor.close()


def answer_to(*request, **fields):
    async def ask():
        async with table_with() as table:
            table.request(*request, **fields)
            return await table.answer()

    return asyncio.run(ask())


@pytest.fixture
def plain(tmp_path, monkeypatch):
    monkeypatch.setattr(service, "RETRY_AFTER", 0.05)
    program = tmp_path / "plain"
    program.write_text(
        f"#!/bin/sh\necho $$ > {tmp_path}/pid\n"
        f"exec {sys.executable} {PLAIN_ENGINE} {tmp_path}/log\n"
    )
    program.chmod(0o755)
    (tmp_path / "log").touch()
    return program


@needs_engine
def test_a_hint_finds_the_mate():
    assert answer_to("hint", "e2e4 e7e5 f1c4 b8c6 d1h5 g8f6") == do.HintFound(1, 6, "h5f7")


@needs_engine
@pytest.mark.parametrize(
    ("move", "check", "blunder"),
    [("d1h5", True, True), ("d1h5", False, False), ("b1c3", True, False)],
)
def test_a_blunder_is_pointed_out_to_those_who_asked(move, check, blunder):
    assert answer_to("move", f"e2e4 g8f6 {move}", check_blunder=check).blunder is blunder


@needs_engine
@pytest.mark.parametrize(
    ("fen", "accepted"),
    [
        (chess.STARTING_FEN, False),
        ("4k3/8/8/8/8/8/8/R3K3 w - - 0 50", True),
        ("r3k3/8/8/8/8/8/8/4K3 w - - 0 50", False),
        ("1r2k3/8/8/8/8/8/8/R3K3 w - - 0 50", True),
    ],
)
def test_a_draw_is_taken_when_losing_or_played_out(fen, accepted):
    assert answer_to("draw", "", Setup.from_fen("standard", fen)).accepted is accepted


@pytest.mark.parametrize("level", [1, 7, 12])
def test_an_engine_with_no_options_plays_the_levels(plain, level):
    async def play():
        async with table_with(program=str(plain)) as table:
            table.request("move", level=level)
            return await table.answer()

    board = chess.Board()
    board.push_uci("e2e4")
    assert chess.Move.from_uci(asyncio.run(play()).move) in board.legal_moves


@pytest.mark.parametrize(
    ("variant", "name"), [("threecheck", "Three-check"), ("chess960", "Chess960")]
)
def test_a_variant_that_the_engine_lacks_is_named(plain, variant, name):
    async def play():
        async with table_with(program=str(plain)) as table:
            table.request("move", setup=Setup(variant))
            assert f"plain cannot play {name}" in await table.trouble()
            table.service.follow(None)
            await until(lambda: not table.supervisor.troubles and not table.headline)

    asyncio.run(play())


def test_a_missing_engine_is_found_once_it_is_installed(plain):
    async def play():
        async with table_with(program=str(plain.with_name("later"))) as table:
            table.request("move")
            assert "apt install fairy-stockfish" in await table.trouble()
            assert table.headline == "Engine not found"
            plain.rename(plain.with_name("later"))
            await table.answer()
            assert (table.supervisor.troubles, table.headline) == ({}, None)

    asyncio.run(play())


@pytest.mark.parametrize("fault", ["crash", "hang", "babble"])
def test_an_engine_that_keeps_failing_is_reported_and_tried_again(plain, fault, monkeypatch):
    monkeypatch.setattr(process, "GRACE", -1.5)

    async def play():
        plain.with_name(fault).touch()
        async with table_with(program=str(plain)) as table:
            table.request("move")
            assert "the engine plain failed" in await table.trouble()
            plain.with_name(fault).unlink()
            assert (await table.answer()).plies == 1

    asyncio.run(play())


def test_a_reply_that_was_prepared_needs_no_more_search(plain):
    log = plain.with_name("log")
    ending = Setup.from_fen("standard", "4k3/7p/8/8/8/8/4P3/4K3")

    async def play():
        async with table_with(program=str(plain)) as table:
            table.request("prepare", "e2e4", ending, 12)
            await until(lambda: "go " in log.read_text())
            assert not table.answers
            table.request("move", "e2e4", ending, 12)
            await table.answer()

    asyncio.run(play())
    assert log.read_text().count("go ") == 1


@needs_engine
def test_only_the_latest_request_is_answered():
    async def play():
        async with table_with() as table:
            for pause in (0, 0.002, 0.01, 0.03, 0.1):
                table.request("move", "e2e4 e7e5 g1f3", Setup(), 12)
                await asyncio.sleep(pause)
                table.request("prepare", "", level=12)
                await asyncio.sleep(pause)
            table.answers.clear()
            table.request("move", "d2d4")
            assert (await table.answer()).plies == 1
            assert not table.supervisor.troubles

    asyncio.run(play())


def test_an_impossible_position_never_reaches_the_engine(plain):
    async def play():
        async with table_with(program=str(plain)) as table:
            table.request("move", "e2e4 e7e5 f2f3 d8h4 a2a3")
            assert "take the move back" in await table.trouble()

    asyncio.run(play())
    assert not plain.with_name("log").read_text()


def test_the_engine_stops_when_idle_and_starts_when_asked(plain):
    async def play():
        async with table_with(program=str(plain), idle_seconds=1) as table:
            table.request("move")
            await table.answer()
            folder = Path("/proc", plain.with_name("pid").read_text().strip())
            assert folder.exists()
            await until(lambda: not folder.exists())
            table.request("move", "d2d4")
            await table.answer()

    asyncio.run(play())
