"""Playing the real engine from the page and the command line."""

import json

import chess
from playwright.sync_api import expect

from tests.services.test_computer_levels import needs_engine
from tests.support import eventually
from tests.web.browsing import board_to_try, button, drag, square

PROMOTING = "8/P7/8/8/8/7k/7p/4K3 w - - 0 1"


def move(page, uci):
    drag(page, square(page, uci[:2]), square(page, uci[2:4]))


def choose_computer(page, you_play):
    page.get_by_role("combobox", name="Level", exact=True).select_option("2")
    page.get_by_role("combobox", name="You play").first.select_option(label=you_play)
    button(page, "Play the computer").click()


def carry_out(page, served):
    uci = eventually(lambda: served.status["carry_out"])
    expect(page.locator(".headline")).to_contain_text("Move for the computer")
    expect(page.locator(".square.origin")).to_have_attribute("data-square", uci[:2])
    expect(page.locator(".square.target")).to_have_attribute("data-square", uci[2:4])
    move(page, uci)
    eventually(lambda: served.status["game"]["moves"][-1:] == [uci])
    return uci


@needs_engine
def test_a_newcomer_plays_the_computer_takes_a_hint_and_resigns(served, visit):
    page = board_to_try(served, visit)
    choose_computer(page, "Black")
    carry_out(page, served)
    expect(page.locator(".square").first).to_have_attribute("data-square", "h1")
    button(page, "Hint").click()
    expect(page.locator(".headline")).to_contain_text("Hint: ")
    move(page, served.status["computer"]["hint"])
    eventually(lambda: served.status["carry_out"])
    page.once("dialog", lambda question: question.accept())
    button(page, "Resign").click()
    expect(page.locator(".headline")).to_have_text("Computer level 2 won")
    assert '[Hints "1"]' in eventually(lambda: served.client.get("/api/games.pgn").text)
    button(page, "Play a person").click()
    eventually(lambda: served.status["next_match"]["players"] == ["Alice", "Ben"])


@needs_engine
def test_a_promotion_is_asked_about_on_the_page_and_in_the_status(served, visit):
    page = board_to_try(served, visit)
    served.client.command("variant", variant="standard", fen=PROMOTING)
    choose_computer(page, "White")
    button(page, "Set up the pieces").click()
    expect(page.locator(".headline")).to_contain_text("Ready")
    move(page, "a7a8")
    expect(page.locator(".headline")).to_have_text("Promoted to?")
    assert "a8=N: boardctl amend 1 a7a8n" in served.cli("status").stdout
    button(page, "a8=R").dblclick()
    eventually(lambda: served.status["carry_out"])
    assert served.status["game"]["moves"] == ["a7a8r"]


@needs_engine
def test_the_command_line_waits_for_a_hint_and_for_the_answer_to_a_draw_offer(daemon):
    daemon.start().cli("opponent", "computer", "--level", 12, "--player", "Zoe", "--show-moves")
    assert (daemon.status["opponent"], daemon.status["show_moves"]) == (
        {"level": 12, "colour": "black"},
        True,
    )
    daemon.play("f3")
    reply = chess.Move.from_uci(eventually(lambda: daemon.status["carry_out"]))
    assert "Move for the computer" in daemon.cli("status").stdout
    assert "wait until it is your move" in daemon.cli("hint").stderr
    daemon.play(daemon.board.san(reply))
    hint = json.loads(daemon.cli("hint", "--json").stdout)["computer"]["hint"]
    assert chess.Move.from_uci(hint) in daemon.board.legal_moves
    assert "declines the draw" in daemon.cli("offer-draw").stdout
    assert "Computer level 12 1, Zoe 0" in daemon.cli("resign").stdout


def test_without_an_engine_the_page_says_how_to_get_one(served, visit):
    served.serve(settings='[engine]\nprogram = "no-such-engine"')
    page = visit(f"{served.url}/#/setup")
    choose_computer(page, "Black")
    page.get_by_role("link", name="Live").click()
    expect(page.locator(".warnings")).to_contain_text("no-such-engine")
    assert "'13' is not one of" in served.cli("opponent", "computer", "--level", 13).stderr
