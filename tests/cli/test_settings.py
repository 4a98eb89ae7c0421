import random

import pytest

from boardctl.errors import BoardctlError
from boardctl.settings import Settings, load_settings
from tests.support import boardctl

SETTINGS = """\
[wiring]
rows = [19, 17, 16, 13, 12, 6, 5, 4]
active = "high"

[display]
driver = "sh1106"
address = 0x3d

[clock]
presets = ["7|2"]
"""


def loaded(tmp_path, text):
    (tmp_path / "s.toml").write_bytes(text.encode())
    return load_settings(tmp_path / "s.toml")


def test_an_empty_file_gives_the_defaults(tmp_path):
    assert loaded(tmp_path, "") == load_settings(None) == Settings()


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + SETTINGS,
        SETTINGS.replace("\n", "  # note\r\n\r\n"),
        SETTINGS.replace("wiring", "Wiring").replace("rows", "ROWS").replace("sh1106", "SH1106"),
    ],
)
def test_a_file_as_people_save_it_reads_the_same(tmp_path, saved):
    settings = loaded(tmp_path, saved)
    assert settings == loaded(tmp_path, SETTINGS)
    assert (settings.wiring.rows[0], settings.display.driver) == (19, "sh1106")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("rows", "row", "unknown key 'wiring.row'; did you mean rows?"),
        ("[display]", "[dispaly]", "did you mean display?"),
        ("19", "20", "pin 20 is used twice, by wiring.rows and wiring.columns"),
        ("19", "2", "pin 2 is used twice, by wiring.rows and the display's I2C bus"),
        ("19", "40", "<= 27 - at `wiring.rows[0]`"),
        ("19, ", "", "length >= 8 - at `wiring.rows`"),
        ('"high"', '"hihg"', "wiring.active is 'hihg'; choose from low, high"),
        ('"high"', "\u201chigh\u201d", "(at line 3, column 10): 'active = \\u201chigh"),
        ("7|2", "300+2", "presets: time control '300+2': minutes or seconds?"),
        ("[clock]", "#" * 70000, "larger than 64 KiB"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_settings_get_one_line(tmp_path, old, new, message):
    (tmp_path / "s.toml").write_text(SETTINGS.replace(old, new), encoding="utf-8")
    result = boardctl("run", "--simulate", "--config", tmp_path / "s.toml")
    assert (result.exit_code, result.stderr.count("\n")) == (1, 1)
    assert "s.toml: " in result.stderr and message in result.stderr


def test_no_damage_to_the_settings_ends_in_a_traceback(tmp_path):
    whim, refused = random.Random(1), 0
    for _ in range(500):
        start = whim.randrange(len(SETTINGS))
        noise = "".join(whim.choices('[]{}=."\n,-19ax', k=whim.randint(0, 3)))
        try:
            loaded(tmp_path, SETTINGS[:start] + noise + SETTINGS[start + whim.randint(0, 8) :])
        except BoardctlError as error:
            refused += "\n" not in str(error)
    assert refused > 300
