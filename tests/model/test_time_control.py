import random

import pytest

from boardctl.errors import BoardctlError
from boardctl.model.time_control import PRESETS, allowances, in_words, spelled


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        *(
            (text, "5+3")
            for text in ("5+3", "5|3", " 5 + 3 ", "5m+3s", "5 min + 3 sec", "300s+3", "5 inc 3")
        ),
        *((text, "5+0") for text in ("5", "5 min", "5 Minutes", "5+0", "G/5", "5 d0", "Blitz")),
        *((text, "30 d5") for text in ("30 d5", "G/30;d5", "G30 d/5", "30 delay 5", "30+5 delay")),
        *((text, "5 b3") for text in ("5b3", "5 Bronstein 3", "5+3 bronstein")),
        *((text, "30s+0") for text in ("30s", "0.5+0", "½+0", ".5")),
        *((text, "none") for text in ("none", "No clock", "OFF", "-")),
        *(
            (text, "40/90+30, 30+30")
            for text in (
                "40/90+30 then 30+30",
                "40/90+30,30+30",
                "40/90+30:30+30",
                "40/1h30m+30; 30+30",
            )
        ),
        ("40/120 SD/30", "40/120+0, 30+0"),
        ("40/120, SD/30 d5", "40/120 d5, 30 d5"),
        ("40/90, SD/30; +30", "40/90+30, 30+30"),
        ("40/120", "40/120+0"),
        ("15/10m", "15/10+0"),
        ("1m30s", "90s+0"),
        ("1 min 30 sec + 2", "90s+2"),
        ("0 b5", "0 b5"),
        ("0 d5", "0 b5"),
        ("3h", "180m+0"),
        ("0+1", "0+1"),
        ("5+0 vs 2+0", "5+0 vs 2+0"),
        ("5 v 5+0", "5+0"),
    ],
)
def test_usual_spellings(typed, meant):
    assert spelled(typed) == meant
    assert spelled(meant) == meant


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("300+2", "minutes or seconds"),
        ("15/10", "minutes and increment"),
        ("5 / 3", "minutes and increment"),
        ("3 min 2 sec", "are the seconds an increment"),
        ("1:30", "hours or minutes"),
        ("1h30", "give the unit"),
        ("1/2+0", "half a minute is 30s"),
        ("2,5+0", "decimal with a point"),
        ("5 3", "write it like"),
        ("", "write it like"),
        ("-5", "write it like"),
        ("0", "more than nothing"),
        ("25h", "at most 24 hours"),
        ("90+30, 30+30", "needs its moves"),
        ("5" * 500, "longer than"),
    ],
)
def test_ambiguous_or_wrong_ones_are_refused_with_the_cause(typed, cause):
    with pytest.raises(BoardctlError, match=cause):
        spelled(typed)


def test_pgn_syntax_is_in_seconds():
    assert spelled("40/5400+30:1800+30", bare="s") == "40/90+30, 30+30"


def test_a_control_is_said_back_in_words():
    assert in_words("40/120 d5, 30 d5 vs 90s+1") == (
        "First player: 120 minutes for 40 moves, with a delay of 5 seconds; then 30 minutes, with"
        " a delay of 5 seconds. Second player: 1 minute 30 seconds, plus 1 second a move."
    )


def test_presets_are_in_the_one_spelling():
    assert all(spelled(text) == text for controls in PRESETS.values() for text in controls)


def test_any_text_is_refused_or_reads_back_the_same():
    whim, read = random.Random(1), 0
    pieces = [*"0123456789" * 2, *"+|/:;,. dbmsh½٣", " vs ", " then ", "min", "sd", "40/"]
    for _ in range(20000):
        text = "".join(whim.choices(pieces, k=whim.randint(1, 7)))
        try:
            meant = allowances(text)
        except BoardctlError:
            continue
        read += 1
        assert allowances(spelled(text)) == meant, text
    assert read > 500
