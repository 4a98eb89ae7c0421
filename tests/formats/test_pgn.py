import io
import os
import shutil
import subprocess

import chess.pgn
import pytest
from msgspec.structs import replace

from boardctl.formats.pgn_writer import game_pgn
from boardctl.model.game import DoubtRecord, GameRecord, Ply
from boardctl.model.match import Match
from boardctl.model.setup import Setup
from tests.support import FOOLS_MATE, OPENING, TWO_VICTIMS, Table

AWKWARD_NAMES = ('Zoë "Z" O\\Neil', "] [Result {x} ; %")
PGN_EXTRACT = shutil.which("pgn-extract", path=f"{os.environ['PATH']}:/usr/games")


def record(moves, setup=None, **fields):
    setup = setup or Setup()
    board, plies = setup.board(), []
    for san in moves.split():
        plies.append(Ply(board.push_san(san).uci(), san, 0.0, 299.96))
    return GameRecord(1, 1, 1, 0, "a", setup, plies=tuple(plies), over=True, **fields)


def tags(game):
    return chess.pgn.read_headers(io.StringIO(game_pgn(game, Match(1))))


GAMES = [
    record(FOOLS_MATE, result="0-1", reason="checkmate"),
    record(OPENING, incomplete=True, doubts=(DoubtRecord(10),)),
    record(TWO_VICTIMS + " dxe5 h6", doubts=(DoubtRecord(5, (("d4c5",),)),)),
    record("O-O e5 e4", Setup("chess960", 3)),
    record("e4 e5", Setup("threecheck")),
    record("e4 e5", Setup("kingofthehill")),
]


@pytest.mark.parametrize("game", GAMES)
def test_python_chess_reads_it(game):
    text = game_pgn(game, Match(1, AWKWARD_NAMES))
    read = chess.pgn.read_game(io.StringIO(text))
    assert read.errors == []
    assert [move.uci() for move in read.mainline_moves()] == [ply.uci for ply in game.plies]
    assert type(read.board()) is type(game.setup.board())
    assert {node.clock() for node in read.mainline()} == {299.9}
    assert list(read.headers)[:7] == ["Event", "Site", "Date", "Round", "White", "Black", "Result"]
    assert (read.headers["Black"], read.headers["Result"]) == (AWKWARD_NAMES[1], game.result)
    assert '[White "Zoë \\"Z\\" O\\\\Neil"]' in text
    assert max(map(len, text.splitlines())) < 80


@pytest.mark.skipif(not PGN_EXTRACT, reason="pgn-extract is not installed")
def test_pgn_extract_reads_it():
    text = "".join(game_pgn(game, Match(1, AWKWARD_NAMES)) for game in GAMES)
    run = subprocess.run([PGN_EXTRACT, "-s"], input=text, capture_output=True, encoding="utf-8")
    assert (run.stderr, run.stdout.count("[Event ")) == ("", len(GAMES))


def test_a_doubt_and_a_lost_track_are_comments():
    assert "also fit 3. dxc5." in " ".join(game_pgn(GAMES[2], Match(1)).split())
    assert "Incomplete" in game_pgn(GAMES[1], Match(1))


@pytest.mark.parametrize(
    ("control", "expected"),
    [
        ("none", {"TimeControl": "-"}),
        ("3+2", {"TimeControl": "180+2"}),
        ("40/90+30, 30+30", {"TimeControl": "40/5400+30:1800+30"}),
        ("5 b3", {"TimeControl": "300", "Delay": "3 Bronstein"}),
        ("5+0 vs 1+0", {"TimeControl": "?", "WhiteTimeControl": "60", "BlackTimeControl": "300"}),
    ],
)
def test_time_controls(control, expected):
    found = tags(replace(GAMES[0], time_control=control, white=1))
    assert {name: found[name] for name in expected} == expected


def test_dates_and_terminations():
    assert (tags(GAMES[0])["Date"], tags(GAMES[0])["Termination"]) == ("????.??.??", "normal")
    assert tags(replace(GAMES[0], date="2027-03-09"))["Date"] == "2027.03.09"
    assert tags(replace(GAMES[0], reason="time"))["Termination"] == "time forfeit"
    assert tags(GAMES[1])["Termination"] == "unterminated"


def test_each_ply_carries_the_time_left_after_its_press():
    table = Table("3+2")
    table.play("e4 e5 Nf3", press=True, think=5)
    assert [ply.clock for ply in table.view.game.plies] == pytest.approx(
        [183.8, 178.4, 180.2], abs=0.1
    )
