"""The template is measured as a printer would draw it."""

import math
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner
from pypdf import PdfReader

from hardware import template

HARDWARE = Path(__file__).parents[2] / "hardware"
MM_PER_POINT = 25.4 / 72
NAMES = sorted(file + rank for file in "abcdefgh" for rank in "12345678")


def draw(folder, *options):
    return CliRunner().invoke(template.main, ["--out", folder, *options])


def holes_in_mm(path):
    root = ElementTree.parse(path).getroot()
    unit = float(root.get("width").removesuffix("mm")) / float(root.get("viewBox").split()[2])

    def centres(element):
        found = [point for child in element for point in centres(child)]
        if element.tag.endswith("circle"):
            found.append((float(element.get("cx")), float(element.get("cy"))))
        if matrix := re.search(r"matrix\((.*)\)", element.get("transform", "")):
            a, b, c, d, e, f = map(float, matrix[1].split(","))
            found = [(a * x + c * y + e, b * x + d * y + f) for x, y in found]
        return found

    corner = (template.MARGIN, template.MARGIN + template.CAPTION_HEIGHT)
    return [(x * unit - corner[0], y * unit - corner[1]) for x, y in centres(root)]


def squares_in_mm(page):
    """Where each square's name is printed."""
    found = {}

    def note(text, matrix, *_):
        if text.strip() in NAMES:
            found[text.strip()] = (matrix[4] * MM_PER_POINT, matrix[5] * MM_PER_POINT)

    page.extract_text(visitor_text=note)
    return found


@pytest.mark.parametrize(("square", "offset"), [(50, 8.5), (57.15, 9), (30, 8)])
def test_every_reed_is_off_centre_along_its_own_length(tmp_path, square, offset):
    assert draw(tmp_path, "--square", square, "--offset", offset).exit_code == 0
    holes = holes_in_mm(tmp_path / f"template-{square}mm.svg")
    squares = set()
    for near, far in zip(holes[::2], holes[1::2], strict=True):
        centre = tuple((length // square + 0.5) * square for length in far)
        squares.add(centre)
        assert math.dist(near, far) == pytest.approx(22, abs=0.01)
        assert math.dist(centre, far) == pytest.approx(offset + 11, abs=0.01)
        assert math.dist(centre, near) == pytest.approx(11 - offset, abs=0.01)
    assert len(squares) == 64


def test_the_default_is_two_reeds_side_by_side_and_staggered(tmp_path):
    draw(tmp_path)
    holes = holes_in_mm(tmp_path / "template-50mm.svg")
    assert len(holes) == 4 * 64
    a1 = [(x - 25, y - 25) for x, y in holes[:4]]
    along_and_across = [(round((x + y) / 2**0.5, 1), round((y - x) / 2**0.5, 1)) for x, y in a1]
    assert along_and_across == [(-4, 4), (18, 4), (4, -4), (-18, -4)]


def test_four_upright_reeds_stand_round_the_centre(tmp_path):
    draw(tmp_path, "--square", "40", "--layout", "upright-four")
    holes = holes_in_mm(tmp_path / "template-40mm.svg")
    assert len(holes) == 4 * 64
    assert {round(math.dist((x % 40, y % 40), (20, 20)), 1) for x, y in holes} == {9}


def test_an_upright_reed_gets_one_central_hole(tmp_path):
    draw(tmp_path, "--upright")
    holes = [(round(x, 2), round(y, 2)) for x, y in holes_in_mm(tmp_path / "template-50mm.svg")]
    assert holes == [(x, y) for x in range(25, 400, 50) for y in range(25, 400, 50)]


@pytest.mark.parametrize(("square", "paper"), [(50, "a4"), (57.15, "letter"), (35, "a4")])
def test_the_pages_hold_each_square_once_at_full_size(tmp_path, square, paper):
    draw(tmp_path, "--square", square, "--paper", paper)
    pages = PdfReader(tmp_path / f"template-{square}mm.pdf").pages
    found = [squares_in_mm(page) for page in pages]
    assert sorted(name for page in found for name in page) == NAMES
    assert math.dist(found[0]["a1"], found[0]["c1"]) == pytest.approx(2 * square, abs=0.01)
    assert math.dist(found[0]["a1"], found[0]["a3"]) == pytest.approx(2 * square, abs=0.01)
    width, height = (float(length) * MM_PER_POINT for length in pages[0].mediabox[2:])
    for x, y in found[0].values():
        assert x + square / 2 < width - 5 and y + square / 2 < height - 5


def test_the_stored_template_is_up_to_date(tmp_path):
    draw(tmp_path)
    stored, fresh = (folder / "template-50mm.svg" for folder in (HARDWARE, tmp_path))
    assert holes_in_mm(stored) == holes_in_mm(fresh)
    stored, fresh = (PdfReader(path.with_suffix(".pdf")).pages for path in (stored, fresh))
    assert [page.extract_text() for page in stored] == [page.extract_text() for page in fresh]


def test_refuses_a_square_too_small_for_the_reed(tmp_path):
    done = draw(tmp_path, "--square", "25", "--offset", "8.5")
    assert done.exit_code == 2
    assert "needs squares of 29.1 mm or more" in done.stderr
    assert list(tmp_path.iterdir()) == []
