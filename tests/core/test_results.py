"""A result comes from proof or from an answer, and goes to whoever played."""

import pytest
from pytest import approx

from boardctl.core import commands as do
from boardctl.model.events import START_SQUARES, Press, Release
from tests.support import FOOLS_MATE, OPENING, Table

BEFORE_MATE = "e4 e5 Qh5 Nc6 Bc4 Nf6"


def test_a_flag_asks_when_nobody_has_pressed_and_the_game_can_go_on():
    table = Table("30s")
    table.play(OPENING, think=4)
    table.wait(5)
    table.play("Bg5 h6 Bh4", think=3)
    assert (table.view.screen, table.results, table.sans) == (
        "playing",
        [],
        f"{OPENING} Bg5 h6 Bh4",
    )
    table.wait(600)
    table.pack_up()
    assert (table.view.screen, table.results) == ("asking", ["*"])


@pytest.mark.parametrize(("touched", "result"), [(True, "0-1"), (False, "*")])
def test_a_flag_asks_when_nothing_was_touched_for_two_minutes(touched, result):
    table = Table("5+0")
    table.play(OPENING, press=True)
    table.wait(200)
    if touched:
        table.lift("a2")
        table.place("a2")
    table.wait(120)
    assert table.results == [result]


def test_a_move_and_press_after_a_flag_that_asks_is_no_answer():
    table = Table("3+0")
    table.play(OPENING, press=True)
    table.wait(200)
    table.play("Nb1", press=True, think=3)
    assert (table.view.screen, table.results) == ("asking", ["*"])
    table.tap("b")
    assert (table.sans, table.results) == (OPENING, ["0-1"])


@pytest.mark.parametrize(("moves", "square"), [("e4 e5", "g1"), ("e4 d5", "e4")])
def test_a_flag_with_a_piece_in_the_hand_is_filed_and_gains_no_capture(moves, square):
    table = Table("15s")
    table.play(moves, press=True)
    table.lift(square, then=30)
    assert (table.sans, table.view.game.result, table.view.game.reason) == (moves, "0-1", "time")


def test_a_flag_that_falls_while_the_scanner_is_frozen_is_withdrawn():
    table = Table("15s")
    table.play("e4 e5", press=True)
    table.wait(table.times[0] - 0.3)
    frozen_at = table.now
    table.wait(0.8)
    table.command(do.ScannerLost(frozen_at))
    table.wait(60)
    assert (table.results, table.times[0]) == ([], approx(0.3, abs=0.01))


def test_a_held_queen_is_a_guess_and_no_mate():
    table = Table()
    table.play(BEFORE_MATE)
    table.lift("h5", then=20)
    assert (table.view.screen, table.view.guessed, table.results) == ("playing", True, [])
    table.place("h5", then=3)
    assert (table.sans, table.view.guessed, table.view.game.side_lines) == (BEFORE_MATE, False, ())


@pytest.mark.parametrize("clock", ["none", "5+0"])
def test_the_movers_press_confirms_a_guess(clock):
    table = Table(clock)
    table.play(BEFORE_MATE, press=True)
    table.lift("h5", then=5)
    table.tap("a", then=2)
    assert (table.sans, table.results) == (f"{BEFORE_MATE} Qxf7#", ["1-0"])


def test_another_move_tried_in_place_of_the_mate_reopens_nothing():
    table = Table("5+0")
    table.play(FOOLS_MATE, press=True, think=3)
    table.take_back()
    table.play("d5", think=10)
    table.pack_up()
    assert (table.sans, table.results) == (FOOLS_MATE, ["0-1"])


def unanswered():
    """Alice had White at a, and Ben has it next, at b."""
    table = Table("5+0")
    table.play(OPENING, press=True)
    table.pack_up("b")
    return table


def test_a_tap_that_started_the_clock_is_charged_and_the_question_comes_back():
    table = unanswered()
    table.tap("a", then=12)
    assert (table.view.screen, table.view.tap_may_start, table.results) == ("ready", True, ["1-0"])
    table.play("f3", press=True)
    assert (table.results, table.times[1]) == (["*"], approx(287.6, abs=0.1))
    table.play("e5 g4 Qh4#", press=True)
    table.pack_up()
    assert (table.view.screen, table.view.question.round) == ("asking", 1)
    assert [game.result for game in table.replayed()] == ["*", "0-1"]


def test_a_second_tap_starts_the_clock_and_keeps_the_win():
    table = unanswered()
    table.tap("a", then=1)
    table.tap("a", then=1)
    assert table.view.clock.running
    table.play("d4", press=True)
    assert table.results == ["1-0"]


def test_a_double_tap_is_one_tap():
    table = unanswered()
    table.tap("b")
    table.tap("b", then=5)
    assert (table.view.screen, table.results) == ("ready", ["0-1"])


def test_the_tap_that_starts_the_clock_does_not_answer_an_earlier_question():
    table = unanswered()
    table.play(OPENING, press=True)
    table.pack_up("a")
    table.tap("b", then=3)
    table.tap("b", then=3)
    assert (table.results, table.view.clock.running) == (["*", "1-0"], True)


def test_with_no_clock_the_tap_always_stands():
    table = Table()
    table.play(OPENING)
    table.pack_up("b")
    table.tap("a")
    table.play("d4")
    assert table.results == ["1-0"]


def test_presses_in_a_game_that_the_board_cannot_follow_answer_nothing():
    table = Table("5+0")
    table.play(OPENING, press=True)

    def begin_the_next():
        table.pack_up()
        table.play("d4 d5 c4 e6 Nc3 Nf6 Bg5 Be7 e3 O-O Nf3 Nbd7 Rc1 c6 Bd3 dxc4 Bxc4 b5")

    table.play("a3", press=True)
    table.menu("End game")
    table.power_cut(begin_the_next)
    table.wait(3)
    table.play("Bd3 a6 Be2 Ne8 O-O", press=True, think=3)
    assert "1-0" not in table.results and "0-1" not in table.results


def test_who_won_has_a_way_to_the_menu_and_an_answer_for_not_finished():
    table = unanswered()
    table.menu_from_question("Not finished", "Finish it later")
    assert (table.view.screen, table.results, table.games[1].adjourned) == ("ready", ["*"], True)
    assert [game.adjourned for game in table.replayed()] == [True]


@pytest.mark.parametrize("in_play", [True, False])
def test_two_taps_meant_for_the_clock_do_no_harm_in_the_menu(in_play):
    table = Table("5+0")
    table.play(OPENING if in_play else FOOLS_MATE, press=True, think=3)
    before = table.view.game
    table.hold()
    for end in "abab":
        table.tap(end, then=1)
    assert (table.view.game.over, table.view.game.result) == (before.over, before.result)


def test_a_game_ended_by_mistake_goes_on_when_it_is_played_on():
    table = Table("5+0")
    table.play(OPENING, press=True)
    table.menu("End game")
    table.wait(3)
    table.play("Bg5 h6 Bh4", press=True, think=3)
    assert (table.sans, table.results) == (f"{OPENING} Bg5 h6 Bh4", [])
    assert (table.view.clock.running, table.view.clock.turn) == (True, "b")


def test_moves_made_before_the_answer_are_kept_beside_the_game():
    table = Table()
    table.play(OPENING)
    table.menu("End game")
    table.play("Bg5 h6", think=3)
    table.tap("a")
    assert (table.sans, table.results) == (OPENING, ["1-0"])
    assert [[ply.san for ply in line.plies] for line in table.view.game.side_lines] == [
        ["Bg5", "h6"]
    ]


@pytest.mark.parametrize("missed", ["Bg5", "Bg5 h6", "O-O O-O a3"])
def test_playing_on_through_a_power_cut(missed):
    table = Table("15+10")
    table.play(OPENING, press=True)
    table.power_cut(lambda: table.play(missed, press=True))
    table.wait(3)
    after = "a6 b4" if len(missed.split()) % 2 else "b4 a6"
    table.play(after, press=True, think=3)
    game = table.view.game
    assert (table.results, table.view.clock.running) == ([], True)
    assert table.view.clock.turn == table.end_of(table.board.turn)
    assert table.view.fen == table.board.fen()
    assert table.sans == f"{OPENING} {missed} {after}" or game.doubts


def test_a_restart_during_the_question_replays_to_the_answer():
    table = unanswered()
    table.power_cut()
    table.tap("b")
    assert [game.result for game in table.replayed()] == table.results == ["0-1"]


def test_both_buttons_let_go_early_at_the_question_answer_nothing():
    table = unanswered()
    table.arrange(START_SQUARES)
    for kind, end in ((Press, "b"), (Press, "a"), (Release, "b"), (Release, "a")):
        table.send(kind, end)
        table.wait(0.01)
    table.wait(3)
    assert (table.view.screen, table.results) == ("asking", ["*"])
