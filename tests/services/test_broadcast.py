import asyncio
import queue
import threading
from functools import partial
from io import StringIO

import pytest
from chess.pgn import read_game
from msgspec.structs import asdict, replace

from boardctl.model import side_lines
from boardctl.model.setup import Setup
from boardctl.services.broadcast import Broadcaster, Pace
from boardctl.services.lichess import patience
from boardctl.services.lichess.client import Client
from boardctl.services.lichess.push import push
from boardctl.services.lichess.sign_ins import SignIns
from boardctl.services.supervisor import Supervisor
from tests.importing.samples import bring, many
from tests.services.lichess import ROUND, TOKEN
from tests.support import Table, eventually
from tests.web.served import Served
from tests.web.stored import analysed, record, store, with_an_illegal_move

PLAYERS = [("Alice", "Ben")]


class Stepped(Broadcaster):
    """On a loop of its own. Says how long it would rest, and rests until it is told to go on."""

    def __init__(self, settings, data, view):
        self.client = Client()
        send = partial(push, self.client, SignIns(data, settings.server), settings)
        super().__init__(settings, send, data, view, Pace(recheck=0))
        self.rests, self.go_on = queue.Queue(), queue.Queue()
        self.services = Supervisor(lambda: None)
        self.closing = threading.Event()
        self.thread = threading.Thread(target=asyncio.run, args=[self.supervised()], daemon=True)
        self.thread.start()
        self.first_rest = self.rests.get(timeout=30)

    async def supervised(self):
        self.services.start("broadcast", self.run)
        await asyncio.to_thread(self.closing.wait)
        await self.services.close()
        await self.client.close()

    async def rest(self, seconds, may_end_early):
        self.may_end_early = may_end_early
        self.rests.put(seconds)
        if not await asyncio.to_thread(self.go_on.get):
            await asyncio.Future()

    def attempt(self):
        self.go_on.put(True)
        return self.rests.get(timeout=30)

    @property
    def trouble(self):
        return self.services.troubles.get("broadcast")

    def close(self):
        self.go_on.put(False)
        self.closing.set()
        self.thread.join()


@pytest.fixture
def start(lichess, tmp_path, monkeypatch):
    monkeypatch.setattr(patience, "PAUSE", 0)  # no rest is waited out here
    started = []

    def start(view):
        started.append(Stepped(lichess.settings, tmp_path, view))
        return started[-1]

    yield start
    for broadcaster in started:
        broadcaster.close()


@pytest.fixture
def send(start, tmp_path):
    """Stores games and starts the broadcast anew, in a round that was set before the first."""
    between_games = Table().view
    start(between_games).close()

    def send(games, players=PLAYERS):
        store(tmp_path, games, players)
        broadcaster = start(between_games)
        broadcaster.close()
        return broadcaster.trouble

    return send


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
    assert "cannot reach" in broadcaster.trouble
    table.play("e5 Nf3")
    broadcaster.show(table.view)
    rests = [broadcaster.first_rest, *(broadcaster.attempt() for _ in range(6))]
    assert rests == [4, 8, 16, 32, 60, 60, 2]
    assert "2. Nf3" in lichess.pushes[-1]
    assert broadcaster.trouble is None


@pytest.mark.parametrize(
    ("answer", "rest", "pushes", "trouble"),
    [
        ((429, ""), 60, 2, "pause"),
        ((401, {"error": "No such token"}), 60, 2, "token"),
        ((403, {"error": "Missing scope"}), 60, 2, "study:write"),
        ((307, ""), 60, 2, "status 307"),
        ((200, "<html>"), 60, 2, "cannot be read"),
        ((400, {"error": f"Cannot parse {TOKEN}"}), 4, 2, "Cannot parse"),
        ((200, {"games": [{"tags": {}, "error": "No piece on e2"}]}), 2, 1, "No piece on e2"),
    ],
)
def test_each_refusal_is_named_and_heeded(
    lichess, start, table, caplog, answer, rest, pushes, trouble
):
    lichess.answers.append(answer)
    broadcaster = start(table.view)
    assert trouble in broadcaster.trouble
    assert broadcaster.first_rest == rest
    assert not (answer[0] == 429 and broadcaster.may_end_early)
    broadcaster.attempt()
    assert len(lichess.pushes) == pushes
    assert trouble in caplog.text
    assert TOKEN not in caplog.text


def test_a_bad_token_file_is_read_again(lichess, start, table, tmp_path):
    (tmp_path / "token").write_text(f"{TOKEN}\nX-Other: header")
    broadcaster = start(table.view)
    assert "nothing else" in broadcaster.trouble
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


def test_silence_is_put_into_words(lichess, start, table, monkeypatch):
    monkeypatch.setattr(patience, "ANSWER_TO_PUSH", 0.2)
    lichess.answers.append((None, None))
    lichess.answering.clear()
    assert start(table.view).trouble == "Lichess does not answer"


def test_a_game_is_shown_whatever_its_players_are_called(lichess, send):
    assert send([record(1, 1, "e4")], [("A", "Unknown")]) is None
    (chapter,) = lichess.chapters.values()
    assert (chapter.tags["White"], chapter.tags["Black"]) == ("A.", "Unknown.")


@pytest.mark.parametrize(
    ("control", "shown"),
    [("1+0", 60), ("3+2", 180), ("181s", 181), ("5+0", 300), ("30s", None), ("90s+1", None)],
)
def test_a_short_clock_is_shown_rightly_or_not_at_all(lichess, send, control, shown):
    send([replace(record(1, 1, "e4"), time_control=control)])
    assert [chapter.clock for chapter in lichess.chapters.values()] == [shown]


def test_the_game_after_a_discarded_one_has_its_own_chapter_and_position(lichess, send):
    first, second = (record(id, 1, "e4", setup=Setup("chess960", id)) for id in (1, 2))
    send([first])
    for _ in range(2):
        send([replace(first, discarded=True), second])
    fens = [chapter.fen for chapter in lichess.chapters.values()]
    assert fens == [game.setup.board().fen() for game in (first, second)]


def test_a_full_round_is_said_to_be_full_and_still_corrected(lichess, send):
    games = [record(id, 1, "e4", round=id) for id in range(1, 102)]
    assert send(games[:100]) is None
    games[0] = replace(games[0], result="0-1")
    games[1] = replace(games[1], discarded=True)  # which frees no place on Lichess
    assert "round is full" in send(games)
    assert next(iter(lichess.chapters.values())).tags["Result"] == "0-1"
    assert lichess.pushes[-1].count("[Event ") == 99


def test_a_mark_without_chapters_keeps_its_first_game(lichess, start, tmp_path):
    (tmp_path / "broadcast.txt").write_text(f"{ROUND} 2\n")
    store(tmp_path, [record(1, 1, "a3"), record(2, 1, "b3", round=2)], PLAYERS)
    start(Table().view)
    assert [(each.moves, each.tags["Site"]) for each in lichess.chapters.values()] == [
        (["b3"], "?")
    ]


@pytest.fixture
def serve(lichess, tmp_path):
    lines = [f"{key} = {value!r}" for key, value in asdict(lichess.settings).items()]
    daemon = Served(tmp_path / "data")
    yield lambda *flags: daemon.serve(*flags, settings="\n".join(["[broadcast]", *lines]))
    daemon.kill()


def test_the_daemon_plays_on_while_lichess_hangs(lichess, serve):
    daemon = serve("--broadcast")
    lichess.answering.clear()
    daemon.play("e4")
    eventually(lambda: lichess.pushes)
    daemon.play("e5")
    daemon.client.command("win", player=1)
    lichess.answering.set()
    eventually(lambda: "1. e4 e5 0-1" in lichess.pushes[-1])
    assert daemon.client.get("/api/status").json["broadcast"] == {"round": ROUND, "trouble": None}
    assert daemon.stop() == 0


def test_trouble_is_shown_and_the_round_can_be_sent_again(lichess, serve):
    lichess.answers.append((401, {}))
    daemon = serve("--broadcast")
    daemon.play("e4")
    eventually(lambda: "Broadcast: Lichess does not accept" in daemon.cli("status").stdout)
    assert daemon.client.post("/api/broadcast/send", {}).status == 200
    eventually(lambda: lichess.chapters and not daemon.status["warnings"])
    assert daemon.cli("broadcast", "send").exit_code == 0
    eventually(lambda: len(lichess.pushes) == 3)


def test_simulated_games_are_not_sent_unasked(lichess, serve):
    daemon = serve()
    daemon.play("e4 e5")
    daemon.client.command("win", player=1)
    assert "nothing is being broadcast" in daemon.cli("broadcast", "send").stderr
    assert (daemon.status["broadcast"], lichess.pushes) == (None, [])
    assert "--broadcast" in daemon.log


def test_lichess_gets_the_legal_main_line_alone(lichess, send):
    chosen = side_lines.with_ending_chosen(analysed(2, 1, round=2), 2)
    assert send([analysed(1, 1), chosen, with_an_illegal_move(3, 1, round=3)]) is None
    text = StringIO(lichess.pushes[-1])
    for plies in (10, 7, 4):
        game = read_game(text)
        assert (game.errors, game.end().ply()) == ([], plies)
        assert all(len(node.variations) <= 1 for node in game.mainline())


def test_imported_games_are_never_sent(lichess, send, start, tmp_path):
    send([record(1, 1, "e4 e5")])
    bring(tmp_path, "".join(many(120)))
    assert start(Table().view).trouble is None
    assert len(set(lichess.pushes)) == 1 and "Member" not in lichess.pushes[-1]


def test_boards_that_share_a_round_head_no_two_games_alike(lichess, send, tmp_path):
    games, headings = [record(1, 1, "e4"), record(2, 2, "d4")], set()
    for board in (3, 4):
        lichess.settings = replace(
            lichess.settings, event='The "Open"', site="Hall \\1", board=board
        )
        send(games, PLAYERS * 2)
        pushed = StringIO(lichess.pushes[-1])
        while game := read_game(pushed):
            headings.add(tuple(game.headers[tag] for tag in ("Event", "Site", "Round", "Board")))
    assert len(headings) == 4 and ('The "Open"', "Hall \\1", "1.3", "3") in headings
