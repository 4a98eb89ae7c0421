"""The levels, against the real engine."""

import asyncio
from random import Random

import chess
import pytest

from boardctl.model.computer import TOP_LEVEL
from boardctl.model.setup import VARIANT_NAMES, Setup
from boardctl.services.computer.choosing import choose_move
from boardctl.services.computer.eye import obscurity
from boardctl.services.computer.levels import LEVELS
from boardctl.services.engine.positions import position_after
from boardctl.services.engine.process import Engine
from boardctl.settings import EngineSettings
from tests.support import needs_engine


def with_engine(use):
    async def run():
        engine = Engine(EngineSettings())
        try:
            return await use(engine)
        finally:
            await engine.stop()

    return asyncio.run(run())


def played_out(board, white, black, plies):
    async def play(engine):
        whim = Random(1)
        while not board.is_game_over() and len(board.move_stack) < plies:
            move = await choose_move(engine, board, LEVELS[white if board.turn else black], whim)
            assert move in board.legal_moves
            board.push(move)
        return board

    return with_engine(play)


def choices(board, level, times):
    async def choose(engine):
        return [
            board.san(await choose_move(engine, board, LEVELS[level], Random(seed)))
            for seed in range(times)
        ]

    return with_engine(choose)


def test_every_level_is_defined():
    assert list(LEVELS) == list(range(1, TOP_LEVEL + 1))


@needs_engine
@pytest.mark.parametrize("variant", VARIANT_NAMES)
def test_a_high_level_beats_the_first_in_every_variant(variant):
    board = Setup(variant, 77 if variant == "chess960" else 518).board()
    assert played_out(board, white=1, black=9, plies=160).result() == "0-1"


@needs_engine
@pytest.mark.parametrize("fen", ["8/8/8/4k3/8/8/8/Q3K3 w", "8/8/8/4k3/8/8/8/R3K3 w"])
def test_the_first_level_mates_a_bare_king(fen):
    assert played_out(chess.Board(fen), white=1, black=10, plies=100).is_checkmate()


@needs_engine
@pytest.mark.parametrize("level", [1, 6, 10, 11])
def test_openings_vary(level):
    assert len(set(choices(chess.Board(), level, 8))) > 1


@needs_engine
@pytest.mark.parametrize("level", [1, 9])
def test_the_first_moves_are_those_that_people_play(level):
    replies = choices(position_after(Setup(), ("e2e4",)), level, 40)
    assert {"e5", "c5", "e6"} <= set(replies)
    assert not {"Nh6", "Na6", "h5", "a5", "f6"} & set(replies)
    assert 10 <= replies.count("e5") <= 28


@needs_engine
def test_a_threat_is_overlooked_less_as_the_level_rises():
    board = position_after(Setup(), ("e2e4", "e7e5", "f1c4", "b8c6", "d1h5"))

    def times_mated(level):
        count = 0
        for san in choices(board, level, 20):
            after = board.copy()
            after.push_san(san)
            if after.is_legal(mate := chess.Move.from_uci("h5f7")):
                after.push(mate)
            count += after.is_checkmate()
        return count

    assert times_mated(1) > times_mated(6) >= times_mated(10) == 0


def test_long_backward_and_quiet_replies_are_the_hardest_to_see():
    board = chess.Board("7k/6r1/5n2/8/8/2Q5/1p5K/8 b")
    board.push_san("Rg8")
    forward, backward, quiet = (
        obscurity(board, board.parse_san(san), after_capture=False)
        for san in ("Qxf6", "Qxb2", "Qc4")
    )
    assert forward < backward
    assert forward < quiet < obscurity(board, board.parse_san("Qc7"), after_capture=False)


def test_an_engine_is_not_told_of_an_illegal_move():
    board = position_after(Setup(), ("g1g3", "g8f6"))
    assert board.root().piece_at(chess.G3) == chess.Piece.from_symbol("N")
    assert [move.uci() for move in board.move_stack] == ["g8f6"]


@pytest.mark.parametrize(
    "moves", ["e2e4 f7f6 d1h5 a7a6", "e2e4 f7f6 d1h5 a7a6 h5e8", "a2a8", "f2f3 e7e5 g2g4 d8h4"]
)
def test_an_engine_is_given_no_position_that_is_impossible_or_over(moves):
    assert position_after(Setup(), tuple(moves.split())) is None
