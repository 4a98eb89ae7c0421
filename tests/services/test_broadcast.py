import json
import queue
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from boardctl.services.broadcast import Broadcaster, Pace
from boardctl.settings import Broadcast
from tests.support import Table, eventually
from tests.web.served import Served
from tests.web.stored import record, store

ROUND, TOKEN = "Ab3dEf7h", "lip_StandInToken"
FINE = 200, {"games": [{"tags": {}, "moves": 1}]}
PLAYERS = [("Alice", "Ben")]


class _Push(BaseHTTPRequestHandler):
    def do_POST(self):
        pgn = self.rfile.read(int(self.headers["Content-Length"])).decode()
        status, answer = self.server.answers.pop(0) if self.server.answers else FINE
        if self.path != f"/api/broadcast/round/{ROUND}/push":
            status, answer = 404, {"error": "Not found"}
        elif self.headers["Authorization"] != f"Bearer {TOKEN}":
            status, answer = 401, {"error": "No such token"}
        elif self.headers.get_content_type() != "text/plain":
            status, answer = 400, {"error": "Not text"}
        else:
            self.server.pushes.append(pgn)
        self.server.answering.wait()
        if status:  # otherwise the line just goes dead
            self.send_response(status)
            self.send_header("Location", "/elsewhere")
            self.end_headers()
            self.wfile.write(json.dumps(answer).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def lichess(tmp_path):
    """A stand-in that gives its `answers` in turn, and then accepts everything."""
    with HTTPServer(("127.0.0.1", 0), _Push) as server:
        server.answers, server.pushes, server.answering = [], [], threading.Event()
        server.answering.set()
        (tmp_path / "token").write_text(f"{TOKEN}\n")
        address = f"http://127.0.0.1:{server.server_port}"
        server.settings = Broadcast(ROUND, str(tmp_path / "token"), address)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.answering.set()
        server.shutdown()


class Stepped(Broadcaster):
    """Says how long it would rest, and rests until it is told to go on."""

    def __init__(self, *arguments):
        self.rests, self.go_on = queue.Queue(), threading.Semaphore(0)
        super().__init__(*arguments, Pace(recheck=0))

    def rest(self, seconds):
        self.rests.put(seconds)
        self.go_on.acquire()

    def attempt(self):
        self.go_on.release()
        return self.rests.get(timeout=30)


@pytest.fixture
def start(lichess, tmp_path):
    started = []

    def start(view):
        started.append(broadcaster := Stepped(lichess.settings, tmp_path, view))
        broadcaster.first_rest = broadcaster.rests.get(timeout=30)
        return broadcaster

    yield start
    for broadcaster in started:
        broadcaster.close()
        broadcaster.go_on.release()


@pytest.fixture
def table():
    table = Table()
    table.play("e4")
    return table


def test_a_move_is_pushed_once_it_is_settled_and_only_once(lichess, start, table):
    table.move("e5", then=0.1)
    assert table.sans == "e4 e5"
    broadcaster = start(table.view)
    table.wait(2)
    broadcaster.show(table.view)
    assert [broadcaster.attempt() for _ in range(3)] == [2, 2, 2]
    assert [pgn.strip().splitlines()[-1] for pgn in lichess.pushes] == ["1. e4 *", "1. e4 e5 *"]


def test_an_outage_is_retried_ever_more_slowly_and_loses_nothing(lichess, start, table):
    lichess.answers += [(None, None), (502, "")] * 3
    broadcaster = start(table.view)
    assert "cannot reach" in broadcaster.report()["trouble"]
    table.play("e5 Nf3")
    broadcaster.show(table.view)
    rests = [broadcaster.first_rest, *(broadcaster.attempt() for _ in range(6))]
    assert rests == [4, 8, 16, 32, 60, 60, 2]
    assert "2. Nf3" in lichess.pushes[-1]
    assert broadcaster.report()["trouble"] is None


@pytest.mark.parametrize(
    ("answer", "rest", "pushes", "trouble"),
    [
        ((429, ""), 60, 2, "pause"),
        ((401, {"error": "No such token"}), 60, 2, "token"),
        ((403, {"error": "Missing scope"}), 60, 2, "study:write"),
        ((307, ""), 60, 2, "status 307"),
        ((200, "<html>"), 60, 2, "cannot be read"),
        ((400, {"error": f"Cannot parse {TOKEN}"}), 2, 1, "Cannot parse"),
        ((200, {"games": [{"tags": {}, "error": "No piece on e2"}]}), 2, 1, "No piece on e2"),
    ],
)
def test_each_refusal_is_named_and_heeded(
    lichess, start, table, caplog, answer, rest, pushes, trouble
):
    lichess.answers.append(answer)
    broadcaster = start(table.view)
    assert trouble in broadcaster.report()["trouble"]
    assert broadcaster.first_rest == rest
    broadcaster.attempt()
    assert len(lichess.pushes) == pushes
    assert trouble in caplog.text
    assert TOKEN not in caplog.text


def test_a_bad_token_file_is_read_again(lichess, start, table, tmp_path):
    (tmp_path / "token").write_text(f"{TOKEN}\nX-Other: header")
    broadcaster = start(table.view)
    assert "nothing else" in broadcaster.report()["trouble"]
    (tmp_path / "token").write_text(TOKEN)
    broadcaster.attempt()
    assert len(lichess.pushes) == 1


def test_a_restart_sends_what_was_missed_but_no_game_from_before_the_round(
    lichess, start, tmp_path
):
    between_games = Table().view
    games = [record(1, 1, "a3"), record(2, 1, "b3", round=2), record(3, 2, "c3")]
    store(tmp_path, games[:1], PLAYERS)
    start(between_games).close()
    assert lichess.pushes == []
    store(tmp_path, games, PLAYERS * 2)
    start(between_games)
    assert [move in lichess.pushes[0] for move in ("a3", "b3", "c3")] == [False, True, True]


def test_the_daemon_plays_on_while_lichess_hangs(lichess, tmp_path):
    lines = [f'{key} = "{getattr(lichess.settings, key)}"' for key in Broadcast.__struct_fields__]
    daemon = Served(tmp_path / "data")
    try:
        daemon.serve(settings="\n".join(["[broadcast]", *lines]))
        lichess.answering.clear()
        daemon.play("e4")
        eventually(lambda: lichess.pushes)
        daemon.play("e5")
        daemon.client.command("win", player=1)
        lichess.answering.set()
        eventually(lambda: "1. e4 e5 0-1" in lichess.pushes[-1])
        assert daemon.client.get("/api/status").json["broadcast"] == {
            "round": ROUND,
            "trouble": None,
        }
        assert daemon.stop() == 0
    finally:
        daemon.kill()
