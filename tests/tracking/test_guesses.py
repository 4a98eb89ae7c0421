"""A move that was not seen to land is a guess, until a press or a reply confirms it."""

import pytest

from boardctl.tracking.view import Doubt, Stage

BEFORE_MATE = "e2e4 e7e5 d1h5 b8c6 f1c4 g8f6"
SCANDINAVIAN = "a2a3 h7h6 b2b3 g7g6 e2e4 d7d5"
GUESSES = [(BEFORE_MATE, "h5f7"), (SCANDINAVIAN, "e4d5")]


@pytest.fixture(params=GUESSES, ids=["mate", "capture"])
def held(request, bench):
    """White has lifted a piece that can capture, and it has not come down."""
    game, guess = request.param
    bench.carry(game)
    bench.do(f"-{guess[:2]} 600")
    assert (bench.moves, bench.game.guessed) == (f"{game} {guess}", True)
    return bench, game, guess


@pytest.mark.parametrize("meanwhile", ["nothing", "restart", "wrong square"])
def test_a_piece_that_comes_back_withdraws_it(held, meanwhile):
    bench, game, guess = held
    if meanwhile == "restart":
        bench.restart()
        assert bench.game.guessed
    elif meanwhile == "wrong square":
        bench.do("+a5 5 -a5 .4")
    bench.do(f"+{guess[:2]} 1")
    assert (bench.moves, bench.game.guessed) == (game, False)
    bench.wait(5)
    bench.close()
    assert (bench.moves, bench.game.takebacks, bench.game.doubts) == (game, 0, ())


def test_it_may_come_back_during_a_power_cut(held):
    bench, game, guess = held
    bench.restart(magnets=bench.magnets | bench.squares(guess[:2]))
    bench.wait(2)
    assert (bench.moves, bench.game.guessed, bench.game.takebacks) == (game, False, 0)


@pytest.mark.parametrize("hand", ["white", "-{0} .4 +{0}"], ids=["press", "seen after all"])
def test_it_is_confirmed(held, hand):
    bench, game, guess = held
    bench.do(hand.format(guess[2:]) + " 1")
    assert (bench.moves, bench.game.guessed) == (f"{game} {guess}", False)
    bench.close()
    assert bench.game.doubts == ()


def test_the_opponents_press_confirms_nothing(held):
    bench, _, _ = held
    bench.do("black 1")
    assert bench.game.guessed


def test_a_reply_confirms_it(bench):
    bench.carry(SCANDINAVIAN)
    bench.do("-e4 8")
    bench.carry("g8f6")
    assert (bench.moves, bench.game.guessed) == (f"{SCANDINAVIAN} e4d5 g8f6", False)


@pytest.mark.parametrize("ending", ["close", "pack_up"])
def test_one_that_stays_to_the_end_is_doubtful(held, ending):
    bench, game, guess = held
    getattr(bench, ending)()
    assert (bench.moves, bench.game.guessed) == (f"{game} {guess}", True)
    assert bench.game.doubts == (Doubt(len(bench.game.moves)),)


@pytest.mark.parametrize(("hand", "is_doubted"), [("-e4 .4 -d5 .3 +d5 3", True), ("-e4 8", False)])
def test_a_natural_one_is_no_doubt_from_hands_that_have_hidden_a_victim(bench, hand, is_doubted):
    bench.carry(SCANDINAVIAN)
    bench.do(hand)
    bench.carry("g8f6 c2c3")
    bench.do("-d8 8")
    bench.close()
    assert bench.moves == f"{SCANDINAVIAN} e4d5 g8f6 c2c3 d8d5"
    assert (bench.game.guessed, bool(bench.game.doubts)) == (True, is_doubted)


def test_closing_on_seen_moves_drops_it(held):
    bench, game, _ = held
    bench.tracker.close(bench.time, seen_only=True)
    assert (bench.moves, bench.game.guessed) == (game, False)


def test_closing_drops_it_if_the_clock_was_pressed_for_every_other_move(bench):
    bench.play(SCANDINAVIAN, presses=True)
    bench.do("-e4 30")
    bench.close()
    assert (bench.game.stage, bench.moves, bench.game.guessed) == (
        Stage.PLAYING,
        SCANDINAVIAN,
        False,
    )
