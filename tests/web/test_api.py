import csv
import io
import socket
import sqlite3
from contextlib import closing

import chess.pgn
import pytest

from boardctl import paths
from tests.support import eventually
from tests.web.served import events
from tests.web.stored import AWKWARD, record, store, store_a_few


@pytest.mark.parametrize(
    ("query", "ids"),
    [
        ("", [4, 3, 2, 1]),
        ("player=ZOE", [1]),
        ("player=%27+OR+1--", []),
        ("match=2&since=2026-04-02&until=", [4, 3]),
        ("until=2026-04-01", [2, 1]),
    ],
)
def test_games_are_found(shared, query, ids):
    assert [game["id"] for game in shared.client.get(f"/api/games?{query}").json["games"]] == ids


def test_lists_come_in_pages(shared):
    first = shared.client.get("/api/games?limit=3").json
    second = shared.client.get(f"/api/games?limit=3&before={first['next']}").json
    assert [game["id"] for game in first["games"] + second["games"]] == [4, 3, 2, 1]
    assert second["next"] is None
    assert shared.client.get("/api/matches?limit=1").json["next"] == 2


def test_a_game_has_its_positions_opening_and_times(shared):
    game = shared.client.get("/api/games/2").json
    assert game["positions"][0] == chess.Board().epd()
    assert len(game["positions"]) == game["plies"] + 1
    assert "Italian" in game["opening"]
    assert game["seconds"][:3] == [None, 4, 2]


def test_a_promotion_can_be_changed_with_a_choice_offered(served):
    store_a_few(served.data)
    client = served.serve().client
    (question,) = client.get("/api/games/4").json["questions"]
    client.command("amend", game=4, ply=question["ply"], line=question["choices"][-1]["line"])
    assert client.get("/api/games/4").json["san"][-1] == "hxg8=N"


def test_downloads_match_the_command_lines(shared):
    assert shared.client.get("/api/games.pgn").text == shared.cli("export").stdout
    table = shared.client.get("/api/games.csv?match=1")
    assert table.headers["Content-Disposition"] == 'attachment; filename="match-1.csv"'
    (row,) = csv.DictReader(io.StringIO(table.text))
    assert (row["white"], row["black"]) == (f"'{AWKWARD[0]}", AWKWARD[1])


def test_the_csv_tells_a_spreadsheet_that_it_is_utf_8(shared):
    table = shared.client.get("/api/games.csv?match=2").body
    assert table.startswith(b"\xef\xbb\xbfid,match,")
    assert shared.cli("score", "--csv").stdout_bytes == table


def test_the_socket_and_http_give_the_same_status(shared):
    assert shared.client.get("/api/status").json == shared.status


def test_a_game_has_its_start_and_revision_and_a_match_its_seats(shared):
    (game,) = shared.client.get("/api/games?game=2").json["games"]
    assert (game["fen"], game["revision"]) == (chess.STARTING_FEN, 0)
    seats = shared.client.get("/api/matches/2").json["seats"]
    assert [(seat["type"], "player" in seat) for seat in seats] == [("human", True)] * 2


def test_a_damaged_game_is_not_called_missing(served):
    store_a_few(served.data)
    client = served.serve().client
    with closing(sqlite3.connect(paths.database(served.data))) as database, database:
        database.execute("UPDATE records SET record = '{' WHERE id = 2")
    answer = client.get("/api/games/2")
    assert (answer.status, "damaged" in answer.json["error"]) == (409, True)


def test_a_long_export_is_whole_and_abandoned_ones_free_their_turn(served):
    games = [record(id, 1, "e4 e5 Nf3", round=id) for id in range(1, 1501)]
    store(served.data, games, [("Alice", "Ben")])
    client = served.serve().client
    for _ in range(4):
        with client.open("GET", "/api/games.pgn") as response:
            response.read(10)
    assert client.get("/api/games.pgn").text.count("[Event ") == 1500
    assert client.get("/live.pgn").text.count("[Event ") == 100
    assert "Traceback" not in served.log


@pytest.mark.parametrize(
    ("path", "status", "cause"),
    [
        ("/api/games?since=yesterday", 400, "since"),
        ("/api/games?limit=5000", 400, "<= 100"),
        ("/api/games?plyer=Ben", 400, "plyer"),
        ("/api/games/one", 400, "id"),
        (f"/api/games/{10**30}", 400, "id"),
        ("/api/games/77", 404, "no game 77"),
        ("/api/games.pgn?match=77", 404, "no match 77"),
        ("/api/games/1/trace", 404, "no trace"),
        ("/../settings.py", 404, "Not Found"),
        ("/api/command", 405, "Method"),
    ],
)
def test_a_bad_address_is_explained(shared, path, status, cause):
    answer = shared.client.get(path)
    assert answer.status == status
    assert cause.lower() in answer.json["error"].lower()
    assert "`" not in answer.json["error"]


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ("{", 400, "truncated"),
        (b'{"do": "clock", "time_control": "\xff"}', 400, "UTF-8"),
        ({"do": "date", "date": None}, 400, "date"),
        ({"do": "win", "player": 2}, 400, "player"),
        ({"do": "win", "player": "Ben"}, 400, "player must be a whole number"),
        ({"do": "win"}, 400, "player is missing"),
        ({"do": "new-match", "players": ["Ben"]}, 400, "players must be a list of length 2"),
        ("[]", 400, "the request must be a JSON object"),
        ({"do": "clock", "time_control": "soon"}, 409, "write it like"),
        ({"do": "pause"}, 409, "no game is in play"),
        ({"do": "players", "first": "A\x00", "second": "B"}, 409, "control character"),
        ({"do": "clock", "time_control": "5" * 20_000}, 413, "16 KiB"),
    ],
    ids=range(12),
)
def test_a_bad_command_is_explained(shared, body, status, cause):
    answer = shared.client.post("/api/command", body)
    assert answer.status == status
    assert cause.lower() in answer.json["error"].lower()
    assert "`" not in answer.json["error"]


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "elsewhere.example"},
        {"Host": "127.0.0.1.elsewhere.example"},
        {"Host": "["},
        {"Origin": "http://elsewhere.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Mode": "no-cors"},
    ],
)
def test_other_sites_can_neither_read_nor_act(shared, headers):
    assert shared.client.get("/api/status", headers).status == 403
    assert shared.client.post("/api/command", {"do": "swap-colours"}, headers).status == 403


def test_a_long_head_is_refused(shared):
    assert shared.client.get("/", {"Cookie": "x" * 17_000}).status in (400, 431)


def test_a_form_cannot_send_a_command(shared):
    plain = {"Content-Type": "text/plain"}
    assert shared.client.post("/api/command", {"do": "swap-colours"}, plain).status == 415


@pytest.mark.parametrize(
    "host", ["localhost:80", socket.gethostname() + ".local", "chess.example.org"]
)
def test_the_boards_own_names_are_accepted(shared, host):
    answer = shared.client.get("/", {"Host": host, "Origin": f"http://{host}"})
    assert answer.status == 200
    assert "frame-ancestors 'none'" in answer.headers["Content-Security-Policy"]
    assert shared.client.get("/", {"If-None-Match": answer.headers["ETag"]}).status == 304


def test_moves_are_pushed_past_a_stalled_viewer_and_reach_the_live_pgn(served):
    client = served.serve().client
    with client.open("GET", "/api/events"), client.open("GET", "/api/events") as stream:
        served.play("e4 e5")
        assert any(status["last_move"] == "1...e5" for status in events(stream))
        eventually(lambda: "1. e4 e5 *" in client.get("/live.pgn").text)
        assert served.stop() == 0
    assert "Traceback" not in served.log


def test_a_busy_port_leaves_the_board_running_and_is_tried_again(served):
    with socket.create_server(("127.0.0.1", 0)) as squatter:
        served.launch(port=squatter.getsockname()[1])
        eventually(lambda: "Address already in use" in served.log)
        served.play("e4")
    assert served.await_page().client.get("/api/status").json["last_move"] == "1.e4"


@pytest.mark.parametrize(("flags", "settings"), [(["--no-page"], ""), ([], "web.enabled = false")])
def test_the_page_can_be_turned_off(served, flags, settings):
    served.launch(*flags, settings=settings)
    served.play("e4")
    assert served.stop() == 0
    assert "page" not in served.log.replace(str(served.data), "")
