"""The stand-in is held to Lichess's published types, and to a client that others wrote."""

import json
import subprocess
import threading
from pathlib import Path

import berserk
import chess
import pytest

from tests.lichess.stand_in.games import Terms
from tests.lichess.stand_in.site import Call
from tests.support import eventually

TYPES = Path(__file__).with_name("types")
TSC = TYPES / "node_modules/.bin/tsc"
# The published types give the computer a name and leave out `done`, unlike Lichess's source.
PRELUDE = """
import type { components, operations } from "%s/node_modules/@lichess-org/types/lichess-api";
type S = components["schemas"];
type Content<R> = R extends { content: infer C } ? C[keyof C] : never;
type Of<N extends keyof operations, Status = 200> = Content<
  operations[N]["responses"][Status & keyof operations[N]["responses"]]
>;
type Side = S["GameEventPlayer"] | { aiLevel: number };
type Full = Omit<S["GameFullEvent"], "white" | "black"> & { white: Side; black: Side };
"""
ANSWERS = {
    "account": 'Of<"accountMe">',
    "answer_challenge": 'Of<"challengeAccept">',
    "call_in_game": 'Of<"boardGameResign">',
    "challenge_computer": 'Of<"challengeAi", 201>',
    "challenge_user": 'Of<"challengeCreate"> | { done: S["ChallengeStatus"] }',
    "describe_tokens": 'Of<"tokenTest">',
    "error": 'S["Error"]',
    "event_stream": 'Of<"apiStreamEvent">',
    "following": 'Of<"apiUserFollowing">',
    "game_stream": 'Of<"boardGameStream"> | Full',
    "grant": 'Of<"apiToken">',
    "import_game": 'Of<"gameImport">',
    "move": 'Of<"boardGameMove">',
}


def client_of(site, username, scopes="board:play follow:read"):
    session = berserk.TokenSession(site.token(username, scopes))
    session.trust_env = False
    return berserk.Client(session, base_url=site.url)


def until(stream, kind):
    return next(message for message in stream if message["type"] == kind)


def test_berserk_seeks_and_plays_a_game(site):
    alice = client_of(site, "Alice_L").board
    events = alice.stream_incoming_events()
    site.challenge("Friend", "Alice_L")
    assert next(events)["challenge"]["challenger"]["name"] == "Friend"
    seeking = threading.Thread(target=alice.seek, args=(10, 5), daemon=True)
    seeking.start()
    eventually(lambda: site.open_seeks)
    game = site.pair()
    seeking.join()
    id = until(events, "gameStart")["game"]["gameId"]
    states = alice.stream_game_state(id)
    assert next(states)["clock"] == {"initial": 600_000, "increment": 5000}
    for move, reply in (("f2f3", "e5"), ("g2g4", "Qh4#")):
        alice.make_move(id, move)
        with pytest.raises(berserk.exceptions.ResponseError, match="Not your turn"):
            alice.make_move(id, move)
        game.play(reply)
    last = list(states)[-1]
    assert (last["status"], last["winner"], last["moves"]) == (
        "mate",
        "black",
        "f2f3 e7e5 g2g4 d8h4",
    )
    assert until(events, "gameFinish")["game"]["gameId"] == id


def test_two_of_berserk_challenge_take_back_and_agree_a_draw(site):
    alice, ben = client_of(site, "Alice_L"), client_of(site, "Ben_L")
    id = alice.challenges.create("ben_l", False, 180, 2, color="white")["id"]
    ben.challenges.accept(id)
    for client, move in ((alice, "e2e4"), (ben, "e7e5"), (alice, "d1h5")):
        client.board.make_move(id, move)
    alice.board.offer_takeback(id)
    assert next(ben.board.stream_game_state(id))["state"]["wtakeback"]
    ben.board.accept_takeback(id)
    ben.board.offer_draw(id)
    alice.board.accept_draw(id)
    assert (site.games[id].moves, site.games[id].status) == (["e2e4", "e7e5"], "draw")


@pytest.mark.parametrize(
    ("ask", "status"),
    [
        (lambda client: client.board.seek(5, 3), 400),
        (lambda client: client.challenges.create("Rival", False, 100, 0), 400),
        (lambda client: client.challenges.create("Nobody", False, 600, 0), 400),
        (lambda client: client.challenges.create_ai(9), 400),
        (lambda client: client.challenges.accept("abcdefgh"), 404),
        (lambda client: list(client.relations.get_users_followed()), 403),
    ],
)
def test_it_refuses_what_lichess_does(site, ask, status):
    client = client_of(site, "Alice_L", "board:play")
    site.event_stream(Call(None, "Alice_L", {}, ""))
    with pytest.raises(berserk.exceptions.ResponseError) as refusal:
        ask(client)
    assert refusal.value.status_code == status


def say_everything(site, board):
    token = board.boot().sign_in_by_oauth("Alice")
    eventually(lambda: board.lobby["friends"])
    rival = client_of(site, "Rival")
    rival.oauth.test_tokens(token, "unknown")
    rival.games.import_game("1. e4 *")
    with pytest.raises(berserk.exceptions.ResponseError):
        rival.board.resign_game("abcdefgh")
    site.challenge("Friend", "Alice_L", Terms(None, days=3)).cancel()
    rival.challenges.decline(site.challenge("Alice_L", "Rival", Terms(None)).id)
    rival.challenges.create("Friend", True, 300, 3)
    ids = [
        rival.challenges.create_ai(3, variant="chess960")["id"],
        site.start("Rival", "Alice_L", Terms(None, "threeCheck", days=2)).id,
        site.start("Rival", "Alice_L", Terms((300, 0), "fromPosition", fen=chess.Board().fen())).id,
    ]
    for id in ids:
        game, stream = site.games[id], rival.board.stream_game_state(id)
        next(stream)
        rival.board.make_move(id, "e2e4")
        game.play("e5")
        for offer in ("draw/yes", "takeback/yes"):
            game.call(chess.BLACK, offer)
        game.chat("Good luck")
        game.leave(10)
        game.leave(None)
        rival.board.resign_game(id)
        list(stream)
    eventually(lambda: sum(each.get("type") == "gameFinish" for _, each in site.sent) == 2)


def type_errors(messages, folder):
    lines = (
        f"const m{number}: {ANSWERS[name]} = {json.dumps(message)};\n"
        for number, (name, message) in enumerate(messages)
    )
    (folder / "messages.ts").write_text(PRELUDE % TYPES + "".join(lines))
    command = [TSC, "--strict", "--noEmit", "--skipLibCheck", "--lib", "es5", "messages.ts"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True).stdout


@pytest.mark.skipif(not TSC.exists(), reason=f"run `npm install` in tests/lichess/{TYPES.name}")
def test_its_messages_have_the_published_types(site, board, tmp_path):
    say_everything(site, board)
    assert {name for name, _ in site.sent} == set(ANSWERS)
    assert len({message.get("type") for _, message in site.sent} - {None}) == 9
    assert type_errors(site.sent, tmp_path) == ""
    state = next(message for _, message in site.sent if message.get("type") == "gameState")
    assert "resigned" in type_errors([("game_stream", state | {"status": "resigned"})], tmp_path)
