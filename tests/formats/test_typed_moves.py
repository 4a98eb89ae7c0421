import random
import re

import chess
import pytest

from benchmarks.archive_fixture import random_moves
from boardctl.errors import InvalidInputError
from boardctl.formats.typed_moves import read_moves
from boardctl.model.setup import Setup
from tests.support import FOOLS_MATE
from tests.web.stored import record

ITALIAN = "e4 e5 Nf3 Nc6 Bc4 Bc5"
PAWN_OR_BISHOP = "b3 c5 e3 c4"
ON_THE_SEVENTH = "h4 g5 hxg5 h6 gxh6 a6 h7 a5"


@pytest.mark.parametrize(
    ("before", "typed", "uci"),
    [
        *((ITALIAN, typed, "e1g1") for typed in ("O-O", "0-0", "oo", "e1g1", "0\N{EN DASH}0!")),
        *((ITALIAN, typed, "b1c3") for typed in ("nc3", "NC3", "B1C3", "B1c3", "Nb1-c3", "♘c3")),
        *((ITALIAN, typed, "f3e5") for typed in ("Ne5", "N:e5?!", " 4.Nxe5 ", "4 Nxe5 1-0")),
        *((ITALIAN, typed, "b2b4") for typed in ("b4", "B4", "Pb4", "b2-b4")),
        *((PAWN_OR_BISHOP, typed, "b3c4") for typed in ("bxc4", "bc4")),
        *((PAWN_OR_BISHOP, typed, "f1c4") for typed in ("Bxc4", "Bc4", "BXC4")),
        *((ON_THE_SEVENTH, typed, "h7g8n") for typed in ("hxg8=N", "hg8(n)", "h7g8n")),
        ("e4 a6 e5 d5", "exd6 e.p.", "e5d6"),
        (ITALIAN, "bd5", "c4d5"),
    ],
)
def test_a_move_is_read_as_people_type_it(before, typed, uci):
    assert read_moves(record(1, 1, before), typed) == (len(before.split()) + 1, [uci])


@pytest.mark.parametrize(
    ("typed", "chosen", "ply"),
    [
        ("2...d6", None, 4),
        ("2… d6", 1, 4),
        ("2. ... d6", None, 4),
        ("2.d6", 4, 4),
        ("2.d4", 6, 3),
        ("d6", 4, 4),
    ],
)
def test_a_move_number_says_where(typed, chosen, ply):
    assert read_moves(record(1, 1, ITALIAN), typed, chosen)[0] == ply


def test_numbers_follow_the_start_position():
    setup = Setup.from_fen("standard", "4k3/4p3/8/8/8/8/4P3/R3K3 b Q - 0 30")
    assert read_moves(record(1, 1, "e5 e4", setup=setup), "31.0-0-0") == (2, ["e1c1"])


@pytest.mark.parametrize(
    ("before", "typed", "cause"),
    [
        (ITALIAN, "Nf6", "4.Nf6: White is to move, and has no knight that can go to f6"),
        (ITALIAN, "d3 d7d4", "4...d7d4: Black is to move, and has no piece that can go from d7"),
        (ITALIAN, "O-O-O", "White cannot castle on that side"),
        (ITALIAN, "Sc3", "that is not a move"),
        (ITALIAN, "--", "that is not a move"),
        (ITALIAN, "d4=Q", "it is no promotion"),
        (ITALIAN, " 4. ", "type a move"),
        (ITALIAN, "9.d4", "begin with a move from 1. to 4."),
        (ITALIAN, "d4 " * 2000, "at most 4000 characters"),
        ("Nf3 a6 d3 a5", "Nd2", "type Nbd2 or Nfd2"),
        ("e4 e5 d4 Bb4+", "Nf3", "leaves White's king in check"),
        (ON_THE_SEVENTH, "hxg8", "add the new piece"),
        (FOOLS_MATE, "a3", "the game has ended"),
    ],
    ids=lambda value: value[:20],
)
def test_an_error_names_the_cause(before, typed, cause):
    with pytest.raises(InvalidInputError, match=re.escape(cause)):
        read_moves(record(1, 1, before), typed)


@pytest.mark.parametrize("seed", range(10))
def test_whole_games_are_read_in_either_notation(seed):
    moves = random_moves(random.Random(seed), 120)
    uci = [move.uci() for move in moves]
    for text in (chess.Board().variation_san(moves), ", ".join(uci), " ".join(uci).upper()):
        assert read_moves(record(1, 1, ""), text) == (1, uci)


def test_no_text_gives_another_error():
    whim, game = random.Random(1), record(1, 1, ITALIAN)
    for _ in range(3000):
        text = "".join(whim.choices("abeNBKOo0148x-=. +p@é", k=whim.randint(0, 6)))
        try:
            read_moves(game, text)
        except InvalidInputError as error:
            assert "\n" not in str(error)
