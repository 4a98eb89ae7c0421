"""The cutting list must go together round the board that it was made for."""

import csv
import math
from pathlib import Path
from random import Random
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from hardware import case

HARDWARE = Path(__file__).parents[2] / "hardware"


def draw(folder, *options):
    return CliRunner().invoke(case.main, ["--out", folder, *options])


def cuts(folder):
    with (folder / "case-cuts.csv").open(newline="") as file:
        return {row[0]: tuple(map(float, row[2:5])) for row in list(csv.reader(file))[1:]}


def labels(path):
    return ["".join(text.itertext()) for text in ElementTree.parse(path).iterfind(".//{*}text")]


@pytest.mark.parametrize("seed", range(3))
def test_the_parts_fit_the_board_and_each_other(tmp_path, seed):
    random = Random(seed)
    square, border, wood = random.randint(40, 60), random.randint(0, 40), random.randint(3, 6)
    spacer, wall = random.choice([3, 8]), random.randint(9, 18)
    sizes = {"square": square, "border": border, "wood": wood, "spacer": spacer, "wall": wall}
    assert draw(tmp_path, *(f"--{name}={size}" for name, size in sizes.items())).exit_code == 0
    parts, board = cuts(tmp_path), 8 * square + 2 * border
    inside, height, _ = parts["End wall"]
    assert parts["Carrier sheet"][:2] == (board, board)
    assert inside == board + 1 == parts["Side ledge"][0]
    assert parts["Side wall"][0] == inside + 2 * wall == parts["Floor"][0]
    assert parts["End ledge"][0] + 2 * parts["Side ledge"][2] == inside
    assert parts["Cross spacer"][0] + 2 * parts["Edge spacer"][1] == board
    assert height == parts["Post"][0] + parts["Carrier sheet"][2] + spacer + wood
    depth, back, _ = parts["Clock end"]
    assert parts["Clock back"][1] == back
    assert parts["Clock floor"][1] == depth + parts["Clock back"][2]
    assert 0 < parts["Clock panel"][1] - math.hypot(depth, back - height) < 8
    assert {f"{inside:g}", f"{8 * square}"} < set(labels(tmp_path / "case-plan.svg"))
    assert {f"{height:g}", f"{back:g}"} < set(labels(tmp_path / "case-section.svg"))


def test_the_panel_follows_the_display_and_buttons(tmp_path):
    draw(tmp_path, "--window", "36 X 24mm", "--button", "24")
    assert {"36", "24", "button A, Ø 24"} < set(labels(tmp_path / "case-clock.svg"))


def test_the_stored_case_is_up_to_date(tmp_path):
    draw(tmp_path)
    assert cuts(HARDWARE) == cuts(tmp_path)
    for name in case.DRAWINGS:
        assert labels(HARDWARE / name) == labels(tmp_path / name)


def test_a_folder_that_cannot_be_made_gets_one_line(tmp_path):
    (tmp_path / "file").touch()
    done = draw(tmp_path / "file" / "case")
    assert done.exit_code == 1
    assert "Not a directory" in done.stderr
