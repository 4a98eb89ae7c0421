import random

import pytest

from tests.support import boardctl, json_lines

TRACE = """\
boardctl-trace 1
variant standard
time 300+2
player a Zoë
player b Ben Ng
0.000 board ffff00000000ffff
2.000 board ffff00000000efff
2.400 board ffff00001000efff
2.800 press a
2.870 release a
5.000 board ffef00001000efff
5.400 board ffef00101000efff
9.000 end
"""


@pytest.fixture
def replayed(tmp_path):
    def replayed(content):
        path = tmp_path / "x.trace"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return boardctl("replay", "--json", path)

    return replayed


def test_json_and_pgn(replayed):
    (game,) = json_lines(replayed(TRACE).stdout)
    assert game["file"].endswith("x.trace")
    assert (game["white"], game["black"], game["result"]) == ("Zoë", "Ben Ng", "*")
    assert (game["moves"], game["doubtful"]) == (["e2e4", "e7e5"], [])
    assert game["shown_at"] == pytest.approx([2.42, 5.42], abs=0.021)
    assert "1. e4 { [%clk 0:05:03.6] } 1... e5" in boardctl("replay", "-", stdin=TRACE).stdout


def test_white_is_whoever_sits_at_the_end_that_moves_first(replayed):
    lines = [line for line in TRACE.splitlines(keepends=True) if not line.startswith(("2.", "5."))]
    lines[-1:-1] = ["2 board fff700000000ffff\n", "2.4 board fff700080000ffff\n"]
    (game,) = json_lines(replayed("".join(lines)).stdout)
    assert (game["white"], game["moves"]) == ("Ben Ng", ["e2e4"])


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + TRACE,
        TRACE.replace("\n", "\r\n"),
        TRACE.replace("\n", "\r"),
        TRACE.replace("\n", "  \n\n# a note\n"),
        TRACE.upper().replace("ZOË", "Zoë").replace("BEN NG", "Ben Ng"),
        TRACE.replace(" board ", "\tboard  ").replace("300+2", "5 min + 2"),
        TRACE.replace("Zoë", "Zoe\u0308"),
        TRACE + "\0" * 100,
    ],
)
def test_a_file_as_people_save_it_reads_the_same(replayed, saved):
    assert replayed(saved).stdout == replayed(TRACE).stdout


@pytest.mark.parametrize("cut", range(1, 24))
def test_a_last_line_that_was_cut_off_costs_nothing_else(replayed, cut):
    result = replayed(TRACE.replace("9.000 end\n", "9.000 board ffef00101000ef7f")[:-cut])
    assert (result.exit_code, json_lines(result.stdout)[0]["moves"]) == (0, ["e2e4", "e7e5"])


def test_a_move_that_had_only_just_landed_is_kept(replayed):
    assert json_lines(replayed(TRACE.replace("9.000 end\n", "")).stdout)[0]["moves"] == [
        "e2e4",
        "e7e5",
    ]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("boardctl-trace 1", "[Event]", ":1: not a trace"),
        ("boardctl-trace 1", "boardctl-trace 2", ":1: trace version '2'"),
        ("variant standard", "variant atomic", ":2: unknown variant 'atomic'"),
        ("variant standard", "varient standard", ":2: unknown header 'varient'"),
        ("variant standard", "position 960", ":2: position is '960'"),
        ("variant standard", "variant chess960", ":6: 'variant chess960' and 'position'"),
        ("variant standard", 'state {"matches": []}', ":2: a match in hand is missing"),
        ("300+2", "5|3", ":3: time control '5|3': give the unit"),
        ("player b", "player c", ":5: the buttons are a and b"),
        ("00000000efff", "00000000efgf", ":7: a board is 16 hex digits"),
        ("2.400", "1.400", ":8: the time goes back"),
        ("2.400", "2,400", ":8: expected a time"),
        ("2.400", "1e400", ":8: the time 1e400"),
        ("press a", "push a", ":9: unknown event 'push'"),
        ("press a", 'command {"do": "x"}', ":9: Invalid value 'x'"),
        ("press a", "x" * 2**21, ":9: longer than"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_input_gets_one_line_with_the_place_and_the_cause(replayed, old, new, message):
    result = replayed(TRACE.replace(old, new))
    assert result.exit_code == 1
    assert f"x.trace{message}" in result.stderr
    assert result.stderr.count("\n") == 1


@pytest.mark.parametrize("encoding", ["utf-16", "latin-1"])
def test_other_encodings_are_named(replayed, encoding):
    assert "UTF-8" in replayed(TRACE.encode(encoding)).stderr


def test_one_bad_file_does_not_stop_the_rest(tmp_path):
    (tmp_path / "good").write_text(TRACE, encoding="utf-8")
    (tmp_path / "empty").touch()
    result = boardctl(
        "replay", "--json", *(tmp_path / name for name in ("gone", "empty", ".", "good"))
    )
    assert (result.exit_code, len(json_lines(result.stdout)), result.stderr.count("\n")) == (
        1,
        1,
        3,
    )


def test_no_damage_to_a_trace_ends_in_a_traceback(replayed):
    whim, outcomes = random.Random(1), set()
    for _ in range(400):
        damaged = bytearray(TRACE.encode())
        for _ in range(whim.randint(1, 3)):
            start = whim.randrange(len(damaged))
            damaged[start : start + whim.randint(0, 3)] = whim.choices(
                b"0189af .-\n\xff{e", k=whim.randint(0, 3)
            )
        result = replayed(bytes(damaged))
        assert result.stderr.count("\n") == result.exit_code
        outcomes.add(result.exit_code)
    assert outcomes == {0, 1}
