"""The board while it shows puzzles."""

import pytest

from boardctl.core import commands as do
from boardctl.errors import RefusedError
from tests.support import FOOLS_MATE, OPENING, Table


def test_nothing_that_is_done_to_the_pieces_or_buttons_counts():
    table = Table("5+3")
    table.command(do.OfferPuzzles(("Ben",)))
    table.menu("Puzzles", "Ben")
    table.play(FOOLS_MATE, press=True)
    assert (table.view.screen, table.view.solver.taps, table.results) == ("puzzle", 4, [])
    table.hold()
    table.pack_up()
    table.play("e4 e5")
    assert (table.sans, table.view.solver, table.view.match.tally.games) == ("e4 e5", None, 0)
    assert [len(game.plies) for game in table.replayed()] == [2]


def test_a_game_that_has_just_ended_keeps_its_moves_and_result():
    table = Table()
    table.play(FOOLS_MATE)
    table.wait(5)
    table.command(do.StartPuzzles("Alice"))
    table.take_back(2)
    table.play("e4 d5 d4")
    table.power_cut()
    table.wait(20)
    assert (table.results, len(table.games[1].plies)) == (["0-1"], 4)


def test_an_adjourned_position_does_not_resume_its_game():
    table = Table()
    table.play(OPENING)
    fen = table.board.fen()
    table.command(do.Adjourn())
    table.pack_up()
    table.command(do.StartPuzzles("Alice"))
    table.set_up(fen)
    assert (table.view.screen, table.view.playing) == ("puzzle", False)


def test_they_do_not_interrupt_a_game():
    table = Table()
    table.play("e4")
    with pytest.raises(RefusedError, match="in use"):
        table.command(do.StartPuzzles("Alice"))
