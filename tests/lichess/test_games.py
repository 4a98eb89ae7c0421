"""Whole games through the simulated pins and a running daemon, with all that can go wrong."""

import random
import threading
from contextlib import suppress

import chess
import pytest

from boardctl.errors import BoardctlError
from boardctl.services.lichess.importing import stored_game
from tests.support import eventually

SCHOLARS = "e4 e5 Bc4 Nc6 Qh5 Nf6 Qxf7#"
MOVE = "/move/"


def play_on_and_check(alice, moves):
    """Lichess has had each move once, and the board has nothing left to complain of."""
    alice.play_online(moves)
    assert alice.game.posted == alice.own_moves()
    eventually(lambda: alice.status["game"]["moves"] == alice.game.moves)
    eventually(lambda: not alice.status["warnings"])


def test_a_game_is_won_filed_with_its_link_and_only_then_made_public(site, board):
    board.boot("--broadcast").sign_in("Alice", "Alice_L")
    board.sign_in_by_oauth(None)
    board.cli("broadcast", "start", "Ab3dEf7h")
    game = board.begin("e4 e5 Bc4 Nc6 Qh5 Nf6")
    game.chat("Qxf7 is mate")
    assert (site.pushes, board.client.get("/live.pgn").text) == ([], "")
    assert "is over" in board.cli("lichess", "import", 1).stderr
    assert "finish that game" in board.cli("lichess", "sign-out", "Alice").stderr
    board.play_online("Qxf7#")
    filed = board.filed()
    assert (filed["result"], filed["reason"]) == ("1-0", "checkmate")
    assert (filed["link"], filed["black"]) == (f"{site.url}/{game.id}", "Rival")
    assert filed["link"] in board.cli("game", 1).stdout
    assert game.posted == board.own_moves()
    assert not any(each.is_on_a_new_connection for each in site.received if MOVE in each.request)
    assert "Qxf7#" in eventually(lambda: site.pushes)[0][2]
    assert not any("Qxf7 is" in text for text in board.shown)


def test_both_castle_and_the_clocks_are_lichesss(alice):
    game = alice.begin("e4 e5 Nf3 Nf6 Be2 Be7", colour="white", clock=(300, 3))
    game.left[chess.WHITE] = 100
    play_on_and_check(alice, "O-O O-O d3 d6")
    assert 60 < min(alice.status["clock"]["left"].values()) < 106
    game.finish("outoftime", chess.BLACK)
    assert (alice.filed()["result"], alice.filed()["reason"]) == ("0-1", "time")


def test_offers_go_both_ways(alice):
    def offer(kind):
        return alice.status["online"][f"{kind}_offer"]

    game = alice.begin("e4 e5 Qh5")
    eventually(lambda: alice.status["game"]["plies"] == 3)
    alice.cli("take-back")
    eventually(lambda: offer("takeback") == "ours")
    game.call(chess.BLACK, "takeback/yes")
    eventually(lambda: alice.status["game"]["plies"] == 2)
    alice.take_back()
    alice.play_online("Qh5")
    assert game.posted == ["e2e4", "d1h5", "d1h5"]
    for kind in ("takeback", "draw"):
        game.call(chess.BLACK, f"{kind}/yes")
        eventually(lambda kind=kind: offer(kind) == "theirs")
        alice.cli("decline")
        eventually(lambda kind=kind: offer(kind) is None)
    alice.cli("offer-draw")
    eventually(lambda: offer("draw") == "ours")
    game.call(chess.BLACK, "draw/yes")
    assert alice.filed()["result"] == "1/2-1/2"


def test_a_game_is_aborted_the_next_resigned_and_a_third_claimed(alice):
    game = alice.begin()
    alice.cli("abort")
    assert (alice.filed(), game.status) == (None, "aborted")
    alice.begin("e4 e5")
    alice.cli("resign")
    assert (alice.filed()["result"], alice.filed()["reason"]) == ("0-1", "resignation")
    alice.pack_up(pause=0.1)
    game = alice.begin("e4 e5")
    game.leave(30)
    eventually(lambda: alice.status["online"]["absence"] == "gone")
    game.leave(None)
    eventually(lambda: alice.status["online"]["absence"] is None)
    game.leave(0)
    eventually(lambda: "claim-win" in alice.status["actions"])
    alice.cli("claim-win")
    assert (alice.filed()["result"], alice.filed()["reason"]) == ("1-0", "opponent left")


def test_a_refused_move_waits_for_another_press(site, alice):
    alice.begin("e4 e5")
    site.fail(MOVE, 400)
    alice.make("Nf3")
    alice.says("Lichess: Failed for ...")
    alice.wait(1)
    assert site.count(MOVE) == 2
    alice.tap("a")
    alice.await_arrival()
    play_on_and_check(alice, "Nc6")


def test_a_move_from_another_device_wins_even_unheard(site, alice):
    game = alice.begin("e4 e5")
    site.silence()
    game.play("Nc3")
    alice.make("Nf3")
    eventually(lambda: alice.status["game"]["moves"] == game.moves)
    alice.take_back()
    alice.move("Nc3", then=1)
    alice.play_online("Nc6 Bc4")
    assert game.posted in (["e2e4", "g1f3", "f1c4"], ["e2e4", "f1c4"])


@pytest.mark.parametrize("done", [False, True])
@pytest.mark.parametrize("how", ["drop", "hang", 502])
def test_a_move_with_no_answer_is_sent_again_only_if_it_did_not_arrive(site, alice, how, done):
    alice.begin("e4 e5")

    def unheard():
        site.silence()
        return how

    site.fail(MOVE, unheard, done=done)
    play_on_and_check(alice, "Nf3 Nc6 Bb5")
    assert site.count("g1f3") == 2 - done


def test_a_move_made_with_no_network_leaves_when_it_is_back(site, alice):
    game = alice.begin("e4")
    site.go_down()
    assert alice.says("cannot reach Lichess") == "No link to Lichess"
    game.play("e5")
    site.is_down = False
    alice.carry_out("e5")
    site.go_down()
    alice.make("Nf3")
    alice.wait(1)
    assert (alice.status["headline"], game.posted) == ("Sending", ["e2e4"])
    site.is_down = False
    alice.await_arrival()
    play_on_and_check(alice, "Nc6")


def test_a_move_that_waits_for_the_network_outlasts_a_power_cut(site, alice):
    alice.begin("e4 e5")
    site.go_down()
    alice.make("Nf3")
    eventually(lambda: stored_game(alice.data, 1)[0].remote.sent)
    alice.power_cut()
    site.is_down = False
    alice.await_arrival()
    play_on_and_check(alice, "Nc6")


def test_a_silent_stream_is_noticed(site, alice):
    alice.begin("e4")
    eventually(lambda: alice.status["game"]["plies"] == 1)
    site.silence()
    play_on_and_check(alice, "e5 Nf3")
    assert "Lichess has gone silent" in alice.log


def test_after_a_429_the_move_waits_and_a_resignation_is_dropped(site, alice):
    game = alice.begin("e4 e5")
    site.fail(MOVE, 429)
    alice.make("Nf3")
    assert alice.says("pause of a minute") == "Lichess: wait a minute"
    alice.cli("resign")
    alice.await_arrival()
    assert alice.says("resign may not have arrived") == "Not sent: ask again"
    alice.play_online("Nc6 Bb5")
    assert (game.posted, game.calls) == (alice.own_moves(), [])


def test_a_revoked_token_is_said_and_the_game_goes_on_after_signing_in(site, alice):
    alice.begin("e4 e5")
    site.tokens.clear()
    alice.make("Nf3")
    assert alice.says("does not accept the token") == "Sign in to Lichess again"
    alice.sign_in("Alice", "Alice_L")
    alice.await_arrival()
    play_on_and_check(alice, "Nc6")


def test_a_game_that_lichess_no_longer_has_can_be_put_aside(site, alice):
    alice.begin()
    site.go_down()
    alice.make("e4")
    site.games.clear()
    site.is_down = False
    alice.says("No such game")
    eventually(lambda: "adjourn" in alice.status["actions"])


@pytest.mark.parametrize("done", [False, True])
def test_a_power_cut_as_a_move_leaves(site, alice, done):
    alice.begin("e4 e5")
    cut = threading.Event()

    def cut_the_power():
        alice.process.kill()
        cut.set()
        return "drop"

    site.fail(MOVE, cut_the_power, done=done)
    with suppress(BoardctlError):
        alice.make("Nf3")
    assert cut.wait(30)
    alice.power_cut()
    eventually(lambda: len(alice.game.moves) == 3 or alice.status["online"]["standing"])
    if len(alice.game.moves) == 2:  # the cut came before the press was on the disk
        alice.tap("a")
    alice.await_arrival()
    play_on_and_check(alice, "Nc6 Bb5")


def test_a_reply_and_then_a_result_that_came_during_power_cuts(alice):
    game = alice.begin("e4")
    alice.power_cut(lambda: game.play("e5"))
    alice.carry_out("e5")
    play_on_and_check(alice, "Nf3")
    alice.power_cut(lambda: game.call(chess.BLACK, "resign"))
    assert (alice.filed()["result"], alice.filed()["plies"]) == ("1-0", 3)


@pytest.mark.parametrize("seed", range(2))
def test_a_whole_game_with_a_power_cut_after_each_move(alice, seed):
    whim, game = random.Random(seed), alice.begin()
    for ply, san in enumerate(SCHOLARS.split()):
        if ply % 2:
            alice.play_online(san)
        else:
            alice.make(san) if whim.random() < 0.5 else alice.move(san, then=0.3)
        alice.wait(whim.choice([0, 0.1, 1]))
        alice.power_cut()
        alice.wait(1)
        if len(game.moves) == ply:  # it has not been pressed for
            alice.tap("a", then=1)
            for answer in alice.status["answers"]:
                if answer["label"] == san:
                    alice.client.post("/api/command", answer["command"])
        alice.await_arrival()
    assert game.posted == alice.own_moves()
    eventually(lambda: stored_game(alice.data, 1)[0].result == "1-0")
