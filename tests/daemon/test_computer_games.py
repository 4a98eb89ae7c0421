"""Whole games against the real engine, through the simulated pins of a running daemon."""

import chess

from boardctl.cli.client import ask
from boardctl.core import commands as do
from boardctl.daemon.command_request import GiveCommand
from tests.services.test_computer_levels import needs_engine
from tests.support import eventually

pytestmark = needs_engine


def test_the_computer_answers_and_its_move_is_carried_out(daemon):
    daemon.start()
    ask(daemon.data, GiveCommand(do.SetOpponent("computer", 3, "black")))
    daemon.wait(1.5)
    daemon.play("e4")
    reply = eventually(lambda: daemon.status["carry_out"])
    daemon.play(daemon.board.san(chess.Move.from_uci(reply)))
    assert eventually(lambda: daemon.status["carry_out"] is None)
