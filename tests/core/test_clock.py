import random

import pytest
from pytest import approx

from boardctl.core import commands as do
from boardctl.model.clock import clock_text
from boardctl.model.events import Press, Release
from tests.support import OPENING, Table

SCAN = 0.015  # a press is seen by the next scan or, with bounce, the one after


def after_turns(control, *seconds):
    """Black starts White's clock, and each side in turn takes this long."""
    table = Table(control)
    table.tap("b", then=0)
    for turn, taken in enumerate(seconds):
        table.wait(taken - 0.1)
        table.tap("ab"[turn % 2], then=0)
    return table


def left(table, end):
    return table.view.clock.face(end).left


@pytest.mark.parametrize(
    ("control", "white", "black"),
    [
        ("5+0", 290, 298),
        ("3+2", 174, 182),
        ("5 d3", 293, 300),
        ("5 b3", 293, 300),
        ("5+0 vs 1+0", 290, 58),
    ],
)
def test_each_kind_charges_its_own_way(control, white, black):
    table = after_turns(control, 10, 2)
    assert (left(table, "a"), left(table, "b")) == approx((white, black), abs=SCAN)


def test_three_plus_two_starts_at_three_oh_two():
    assert clock_text(Table("3+2").times[0]) == "3:02"


def test_simple_delay_waits_where_bronstein_runs():
    for control, shown in (("5 d3", 300), ("5 b3", 298)):
        table = after_turns(control)
        table.wait(1.9)
        assert table.times[0] == approx(shown, abs=SCAN)


def test_the_next_period_comes_with_its_move():
    table = after_turns("40/90+30, 30+30", *[1] * 78)
    assert left(table, "a") == approx(5400 + 40 * 30 - 39, abs=0.2)
    table.wait(0.9)
    table.tap("a")
    assert left(table, "a") == approx(5400 + 1800 + 41 * 30 - 40, abs=0.2)


def test_no_time_is_made_or_lost_in_a_long_game():
    whim = random.Random(1)
    table = after_turns("24h", *(round(whim.uniform(0.3, 20), 3) for _ in range(2000)))
    started = float(
        next(line for line in table.traces[1].splitlines() if "press" in line).split()[0]
    )
    assert 2 * 86400 - sum(table.times) == approx(table.now - started, abs=1e-6)


@pytest.mark.parametrize(
    ("seconds", "text"),
    [(5430, "1:30:30"), (60, "1:00"), (59.99, "0:59"), (20, "0:20"), (19.99, "19.9"), (0.3, "0.3")],
)
def test_tenths_under_twenty_seconds(seconds, text):
    assert clock_text(seconds) == text


def test_the_press_counts_on_the_way_down_and_only_for_the_side_to_move():
    table = after_turns("5+0")
    table.wait(1)
    table.tap("b")
    assert table.view.clock.turn == "a"
    table.send(Press, "a")
    table.wait(0.02)
    assert table.view.clock.turn == "b"


def test_holding_both_pauses_and_leaves_the_clock_as_it_was():
    table = Table("3+2")
    table.play("e4 e5", press=True)
    before, plies = table.times, table.view.game.plies
    table.hold()
    table.wait(60)
    assert (table.view.screen, table.view.clock.turn) == ("menu", "a")
    assert table.times == approx(before, abs=SCAN)
    assert table.view.game.plies == plies
    table.choose("Resume")
    table.wait(5)
    assert table.times == approx((before[0] - 5.1, before[1]), abs=2 * SCAN)


def test_two_quick_presses_are_two_presses():
    table = Table("3+2")
    table.play("e4 e5", press=True)
    before = table.times
    for kind, end in ((Press, "a"), (Press, "b"), (Release, "a"), (Release, "b")):
        table.send(kind, end)
        table.wait(0.1)
    table.wait(1)
    assert table.view.screen == "playing"
    assert table.times[1] == approx(before[1] + 1.9, abs=SCAN)


def paused(control="5+3", **options):
    table = Table(control, **options)
    table.play("e4 e5", press=not options)
    table.hold()
    table.hold()
    assert (table.view.screen, table.view.clock.running) == ("playing", False)
    return table


@pytest.mark.parametrize("end", "ab")
def test_a_tap_ends_a_pause_and_switches_nothing(end):
    table = paused()
    table.tap(end)
    assert (table.view.clock.running, table.view.clock.turn) == (True, "a")


def test_a_move_ends_no_pause_but_its_press_starts_the_other_clock():
    table = paused()
    before = table.times
    table.play("Nf3", think=30)
    assert (table.view.clock.running, table.times) == (False, before)
    table.tap("a")
    assert (table.view.clock.running, table.view.clock.turn) == (True, "b")
    assert table.view.game.plies[-1].clock == approx(before[0] + 3)


def test_switching_on_the_move_a_pause_ends_with_a_move_and_its_reply():
    table = paused(switch_on_move=True)
    table.play("Nf3")
    assert not table.view.clock.running
    table.play("Nc6")
    assert (table.view.clock.running, table.view.clock.turn) == (True, "a")


@pytest.mark.parametrize("meanwhile", ["tried", "knocked over", "boxed"])
def test_nothing_done_to_the_pieces_ends_a_pause(meanwhile):
    table = paused()
    before, standing = table.times, table.closed
    if meanwhile == "tried":
        table.play("Nf3 Nc6 Bb5")
        table.take_back(3)
    else:
        table.arrange(0 if meanwhile == "boxed" else standing & ~0x0303, then=20)
        table.arrange(standing)
    table.wait(1000)
    assert (table.view.playing, table.sans, table.times) == (True, "e4 e5", before)
    assert table.view.game.side_lines == ()


def test_switching_on_the_move():
    table = Table("5+0", switch_on_move=True)
    table.play("e4 e5 Nf3", think=10)
    assert table.view.clock.turn == "b"
    assert table.times == approx((289.6, 279.4), abs=0.1)


@pytest.mark.parametrize("on_move", [False, True])
def test_a_piece_tried_and_put_back_earns_no_time(on_move):
    table = Table("5+3", switch_on_move=on_move)
    table.play("e4 e5", press=not on_move)
    table.wait(30)
    before, since = table.times, table.now
    table.move("Nf3", then=0.4)
    table.take_back()
    table.wait(5)
    assert table.view.clock.turn == "a"
    assert table.times == approx((before[0] - (table.now - since), before[1]), abs=SCAN)


@pytest.mark.parametrize("by_menu", [False, True])
def test_a_takeback_restores_the_times(by_menu):
    table = Table("5+0")
    table.play(OPENING, press=True, think=5)
    then = [ply.clock for ply in table.view.game.plies[-2:]]
    table.play("Bg5", press=True, think=20)
    if by_menu:
        table.menu("Take back")
    table.take_back()
    table.wait(3)
    assert table.sans == OPENING
    assert table.view.clock.turn == "a"
    assert [left(table, "a"), left(table, "b")] == then


def test_the_flag_loses_after_a_warning():
    table = Table("30s")
    table.play("e4 e5", press=True)
    table.wait(10)
    assert table.sounds == ["low"]
    table.wait(25)
    assert table.sounds == ["low", "flag"]
    assert (table.view.screen, table.view.game.result, table.view.game.reason) == (
        "result",
        "0-1",
        "time",
    )


def test_a_move_that_lands_after_the_flag_is_too_late():
    table = Table("30s")
    table.play("f3 e5 g4", press=True)
    table.wait(table.times[1] - 0.1)
    table.play("Qh4#", press=True, think=4)
    assert (table.sans, table.view.game.result) == ("f3 e5 g4", "1-0")


def test_a_mate_that_lands_before_the_flag_wins():
    table = Table("30s")
    table.play("f3 e5 g4", press=True)
    table.wait(table.times[1] - 0.35)
    table.play("Qh4#", think=4)
    assert (table.view.game.result, table.view.game.reason) == ("0-1", "checkmate")


def test_a_game_with_no_move_never_flags():
    table = after_turns("30s")
    table.wait(60)
    assert (table.view.screen, table.results) == ("ready", [])


def test_odds_follow_the_person_through_colours_and_seats():
    table = Table("5+0 vs 1+0")
    table.white_end = "b"
    table.tap("b")  # the wrong player starts the clock
    table.play("e4")
    assert table.view.name_at("b") == "Alice"
    assert table.times[1] > 290 > 61 > table.times[0]
    table.command(do.SwapNames())
    assert table.times[0] > 290 > 61 > table.times[1]


def test_a_stuck_button_costs_its_owner_no_time():
    table = Table("5+0")
    table.play("e4 e5", press=True)
    table.move("Nf3")
    table.send(Press, "a")
    for black, white in (("Nc6", "Bc4"), ("Bc5", "d3")):
        table.play(black, press=True)
        table.play(white, think=10)
    assert (table.view.screen, table.view.stuck_buttons, table.view.clock.turn) == (
        "playing",
        ("a",),
        "b",
    )
    assert table.times[0] > 290


def test_extra_presses_bring_no_period():
    table = Table("3/1, 10")
    table.play("e4 e5 Nf3", press=True)
    for end in "baba":
        table.tap(end)
    assert max(table.times) < 60
    table.play("Nc6 Bb5", press=True)
    assert (table.times[0] > 600, table.times[1] < 60) == (True, True)


def test_a_period_comes_even_if_the_press_is_ahead_of_the_move():
    table = Table("2/1, 10")
    table.play("e4 e5", press=True)
    table.lift("g1")
    table.tap("a")
    table.place("f3", then=2)
    assert (table.times[0], table.view.game.plies[-1].clock) == approx((658, 658), abs=0.5)
    assert table.view.clock.turn == "b"


def test_each_move_has_the_time_of_its_own_press():
    table = Table("5+0")
    table.play("e4 e5", press=True, think=0.5)
    table.play("Nf3 Nc6", think=5)
    table.tap("a")  # late
    white = table.times[0]
    table.play("Bb5", think=5)
    table.tap("b")  # and so is this
    black = table.times[1]
    table.wait(5)
    table.tap("a")
    last = table.times[0]
    for end in "ba":  # with no move
        table.tap(end, then=3)
    assert [ply.clock for ply in table.view.game.plies[2:]] == approx([white, black, last])


@pytest.mark.parametrize("control", ["5+0", "5+0 vs 2+0"])
def test_the_first_move_puts_right_a_clock_that_white_started(control):
    table = Table(control)
    table.white_end = "b"
    table.tap("b", then=12)
    table.play("e4")
    black = 120 if "vs" in control else 300
    assert (table.view.clock.turn, table.times) == ("b", approx((black, 286), abs=0.1))


def test_an_illegal_move_pressed_and_put_back_leaves_the_turn_with_its_player():
    table = Table("5+3")
    table.play("e4 e5", press=True)
    table.lift("g1")
    table.place("g4")
    before = table.times
    table.tap("a", then=5)
    table.lift("g4")
    table.place("g1", then=2)
    assert (table.view.clock.turn, table.sans) == ("a", "e4 e5")
    assert table.times == approx((before[0] - 2, before[1]), abs=0.1)


@pytest.mark.parametrize("order", ["ab", "ba"])
@pytest.mark.parametrize(("move", "turn"), [("", "a"), ("Nf3", "b")])
def test_after_both_buttons_at_once_the_side_to_move_has_the_turn(order, move, turn):
    table = Table("5+3")
    table.play("e4 e5", press=True)
    table.play(move, think=0.1)
    black = left(table, "b")
    for kind in (Press, Release):
        for end in order:
            table.send(kind, end)
            table.wait(0.016)
        table.wait(0.1)
    table.wait(2)
    assert (table.view.clock.running, table.view.clock.turn) == (True, turn)
    assert left(table, "b") == black


def test_a_takeback_keeps_a_penalty():
    table = Table("5+0")
    table.play(OPENING, press=True, think=3)
    then = [ply.clock for ply in table.view.game.plies[-4:-2]]
    table.command(do.AdjustTime(0, -60))
    for moves, back in (("Bg5", 1), ("", 2), ("Bg5 Be6 Nc3", 3)):
        table.play(moves, press=True, think=3)
        table.take_back(back)
        table.wait(3)
    assert [left(table, "a"), left(table, "b")] == approx([then[0] - 60, then[1]])


def test_undo_and_play_on_refund_nothing():
    table = Table("5+0")
    table.play(OPENING, press=True)
    table.wait(50)
    before = table.times
    table.finish("a")
    table.command(do.UndoResult())
    table.command(do.PlayOn())
    assert table.times == approx(before, abs=SCAN)


@pytest.mark.parametrize("before", ["none", "1+0"])
def test_a_control_chosen_in_play_says_that_it_waits_and_can_apply_now(before):
    table = Table(before)
    table.play("e4 e5 Nf3", press=True)
    said = table.command(do.SetClock("5|3"))
    assert said == "Each player: 5 minutes, plus 3 seconds a move. It applies from the next game."
    assert table.view.game.time_control == before
    table.menu("Time control", "Blitz", "5+3", "Now")
    assert (table.view.game.time_control, table.times) == ("5+3", (303, 303))
    table.tap("b")
    assert (table.view.clock.running, table.view.clock.turn) == (True, "b")


def test_a_bronstein_delay_alone_is_the_time_for_each_move():
    table = after_turns("0 b5", 4, 4, 4)
    assert (table.view.playing, left(table, "a")) == (True, approx(5))
