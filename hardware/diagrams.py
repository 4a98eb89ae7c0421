"""Draws the schematic, the header, the matrix and a cross-section for a settings file."""

from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from typing import Literal, TypeAlias

import click
from schemdraw import Drawing, SegmentText
from schemdraw import elements as parts

from boardctl.errors import BoardctlError
from boardctl.settings import load_settings
from hardware.pinmap import HEADER, PinMap, Wire
from hardware.template import Layout

Point: TypeAlias = tuple[float, float]
Align: TypeAlias = Literal["left", "center", "right"]

GREY = "#666666"
POINTS_PER_UNIT = 36

# schemdraw leaves these three constructors without annotations.
DIODE: Callable[..., parts.Element2Term] = parts.Diode
RESISTOR: Callable[..., parts.Element2Term] = parts.Resistor
SUPPLY: Callable[..., parts.Element] = parts.Vdd


class Sheet:
    """A schemdraw drawing on which everything is placed by its coordinates."""

    def __init__(self) -> None:
        self.drawing = Drawing(canvas="svg", show=False)
        self.drawing.config(lw=1.5, margin=0.6, font="sans-serif")

    def svg(self) -> bytes:
        # schemdraw's `bgcolor` is lost on some viewers, which then show black lines on a dark page.
        paper = b'<rect x="-5000" y="-5000" width="10000" height="10000" fill="white"/>'
        image: bytes = self.drawing.get_imagedata("svg")
        return image.replace(b">", b">" + paper, 1)

    def add(self, element: parts.Element) -> None:
        self.drawing.add(element)

    def text(
        self, at: Point, text: str, align: Align = "left", colour: str = "black", size: int = 13
    ) -> None:
        # Centred by its baseline: SVG viewers disagree on any other vertical alignment.
        lines, height = text.splitlines(), size / POINTS_PER_UNIT
        for i, line in enumerate(lines):
            baseline = at[1] + height * (1.2 * ((len(lines) - 1) / 2 - i) - 0.35)
            label = parts.Element().at((at[0], baseline)).theta(0)
            label.segments.append(
                SegmentText((0, 0), line, align=(align, "base"), color=colour, fontsize=size)
            )
            self.add(label)

    def between(self, part: parts.Element2Term, start: Point, end: Point) -> None:
        self.add(part.endpoints(start, end))

    def line(self, *points: Point, colour: str = "black") -> None:
        for start, end in pairwise(points):
            self.between(parts.Line(color=colour), start, end)

    def box(self, left: float, bottom: float, right: float, top: float, colour: str) -> None:
        corners = [(left, bottom), (right, bottom), (right, top), (left, top)]
        self.line(*corners, corners[0], colour=colour)

    def joint(self, at: Point, colour: str = "black") -> None:
        self.add(parts.Dot(radius=0.1, color=colour).at(at))

    def terminal(self, at: Point, wire: Wire) -> None:
        self.add(parts.Dot(radius=0.1, open=True, color=wire.colour).at(at))
        self.text((at[0] - 0.3, at[1]), str(wire), "right", wire.colour)

    def supply(self, at: Point) -> None:
        self.add(SUPPLY().at(at).theta(0).label("3.3 V", fontsize=12))

    def ground(self, at: Point) -> None:
        self.add(parts.Ground().at(at).theta(0))


def _diode(sheet: Sheet, pins: PinMap, column_side: Point, row_side: Point) -> None:
    ends = (column_side, row_side) if pins.wiring.active == "low" else (row_side, column_side)
    sheet.between(DIODE(fill=True), *ends)


def _one_square(sheet: Sheet, pins: PinMap, y: float) -> None:
    row, column = pins.rows[0], pins.columns[0]
    sheet.text((-5.5, y), "Square a1, like the other 63", size=17)
    for wire, level, tap in ((column, y - 1, 1), (row, y - 4, 6)):
        sheet.line((0, level), (7.5, level), colour=wire.colour)
        sheet.terminal((0, level), wire)
        sheet.text((7.8, level), f"on along {wire.name}", colour=wire.colour)
        sheet.line((tap, level), (tap, y - 2.5))
        sheet.joint((tap, level), wire.colour)
    sheet.between(parts.Switch(), (1, y - 2.5), (3.5, y - 2.5))
    _diode(sheet, pins, (3.5, y - 2.5), (6, y - 2.5))
    sheet.text((2.25, y - 3.1), "reed", "center")
    sheet.text((4.75, y - 3.1), "1N4148", "center")
    banded = row if pins.wiring.active == "low" else column
    sheet.text((6.4, y - 2.5), f"band towards {banded.name}")


def _buttons(sheet: Sheet, pins: PinMap, y: float) -> None:
    sheet.text((-5.5, y), "Buttons", size=17)
    for wire, level, rank in zip(pins.buttons, (y - 1, y - 3), (1, 8), strict=True):
        sheet.between(parts.Button(), (0, level), (4, level))
        sheet.terminal((0, level), wire)
        (sheet.ground if pins.wiring.buttons_active == "low" else sheet.supply)((4, level))
        sheet.text((5, level), f"for the player at rank {rank}")


def _display(sheet: Sheet, pins: PinMap, y: float) -> None:
    sheet.text((-5.5, y), "Display", size=17)
    sheet.box(3, y - 3.9, 8, y - 0.3, "black")
    sheet.text((6.2, y - 2.1), "128 x 64 OLED", "center")
    levels = {name: y - 0.9 - 0.8 * i for i, name in enumerate(("VCC", "SDA", "SCL", "GND"))}
    for name, level in levels.items():
        sheet.text((3.2, level), name, size=11)
    for wire, name in zip(pins.display, ("SDA", "SCL"), strict=True):
        sheet.line((0, levels[name]), (3, levels[name]), colour=wire.colour)
        sheet.terminal((0, levels[name]), wire)
    for name, rail in (("VCC", sheet.supply), ("GND", sheet.ground)):
        sheet.line((1.5, levels[name]), (3, levels[name]))
        rail((1.5, levels[name]))
    sheet.text((8.4, y - 2.1), "go by the module's\nlabels: the order\nof its pins varies")


def _buzzer(sheet: Sheet, pins: PinMap, y: float) -> None:
    sheet.text((-5.5, y), "Buzzer (optional)", size=17)
    base = (4, y - 4.6)
    sheet.between(RESISTOR().label("1 kΩ", fontsize=13), (0, base[1]), base)
    sheet.terminal((0, base[1]), pins.buzzer[0])
    transistor = parts.BjtNpn(circle=True).at(base).theta(0)
    sheet.add(transistor)
    x, collector = transistor.absanchors["collector"]
    sheet.ground(transistor.absanchors["emitter"])
    sheet.text((x + 0.8, base[1]), "2N3904")
    sheet.text((base[0] - 0.3, base[1] + 0.3), "B", size=11)
    sheet.text((x + 0.2, base[1] + 0.8), "C", size=11)
    sheet.text((x + 0.2, base[1] - 0.8), "E", size=11)
    top, bottom = y - 0.8, y - 3.2
    sheet.box(x - 0.9, bottom + 0.6, x + 0.9, top - 0.6, "black")
    sheet.text((x, (top + bottom) / 2), "active\nbuzzer", "center")
    sheet.text((x - 0.4, top - 0.35), "+", "center")
    sheet.line((x, top - 0.6), (x, top), (x + 2.5, top))
    sheet.line((x, bottom + 0.6), (x, collector))
    sheet.line((x, bottom), (x + 2.5, bottom))
    sheet.between(DIODE(fill=True), (x + 2.5, bottom), (x + 2.5, top))
    sheet.text((x + 3.1, (top + bottom) / 2), "1N4148, band\ntowards 3.3 V")
    sheet.supply((x, top))
    sheet.joint((x, top))
    sheet.joint((x, bottom))


def schematic(pins: PinMap) -> Sheet:
    sheet = Sheet()
    y = 0.0
    for draw, height, fitted in (
        (_one_square, 5.5, True),
        (_buttons, 5.0, True),
        (_display, 5.5, pins.display),
        (_buzzer, 7.0, pins.buzzer),
    ):
        if fitted:
            draw(sheet, pins, y)
            y -= height
    sheet.text((-5.5, y), f"3.3 V is on pins {_pins_named('3V3')}.", colour=GREY)
    sheet.text((-5.5, y - 0.6), f"Ground is on pins {_pins_named('GND')}.", colour=GREY)
    return sheet


def _pins_named(name: str) -> str:
    return ", ".join(str(number) for number, info in HEADER.items() if info.name == name)


def header(pins: PinMap) -> Sheet:
    sheet = Sheet()
    sheet.text((0, 1.9), "The Pi's header, from above", "center", size=17)
    sheet.text((0, 1.1), "Pin 1 is at the SD card's end; even pins line the edge.", "center", GREY)
    sheet.box(-1, -17.7, 1, 0.6, GREY)
    wires = {wire.pin: wire for wire in pins.wires}
    rails = {"3V3": "3.3 V", "GND": "ground", "5V": "5 V: connect nothing"}
    for number, info in HEADER.items():
        side, y = (-1 if info.col == 1 else 1), -0.9 * (info.row - 1)
        if wire := wires.get(number):
            text, colour = f"{wire.name}: GPIO {wire.gpio}", wire.colour
        else:
            text, colour = rails.get(info.name, "unused"), "black" if info.name in rails else "#999"
        sheet.add(parts.Dot(radius=0.36, color=colour, zorder=1).at((0.47 * side, y)))
        sheet.text((0.47 * side, y), str(number), "center", "white", 12)
        sheet.text((1.3 * side, y), text, "right" if side < 0 else "left", colour)
    return sheet


def matrix(pins: PinMap) -> Sheet:
    """Mirrored, because the wiring is done with the sheet turned over."""
    pitch, sheet = 3.0, Sheet()
    transposed = pins.wiring.transposed
    ranks, files = (pins.columns, pins.rows) if transposed else (pins.rows, pins.columns)
    sheet.text((-5, 8 * pitch + 1.4), "The matrix FROM UNDERNEATH: file a is on the right", size=24)
    band = "ranks" if (pins.wiring.active == "low") != transposed else "files"
    note = f"Wires join only at dots. Each diode's band (the bar) is towards the {band}' wires."
    sheet.text((-5, 8 * pitch + 0.4), note, colour=GREY, size=17)
    for r, rank in enumerate(ranks):
        y = r * pitch
        sheet.line((-0.8, y), (7 * pitch + 2, y), colour=rank.colour)
        sheet.text((-1.1, y), f"{rank.name}:\n{rank.place}", "right", rank.colour, 17)
    for f, file in enumerate(files):
        x = (7 - f) * pitch
        sheet.line((x, -0.8), (x, 7 * pitch + 2), colour=file.colour)
        label = f"{file.name}:\nGPIO {file.gpio},\npin {file.pin}"
        sheet.text((x, -1.9), label, "center", file.colour, 17)
        for r, rank in enumerate(ranks):
            y = r * pitch
            corner, on_rank = (x + 2, y + 2), (x + 2, y)
            sheet.between(parts.Switch(), (x, y + 2), corner)
            _diode(sheet, pins, *((on_rank, corner) if transposed else (corner, on_rank)))
            sheet.joint((x, y + 2), file.colour)
            sheet.joint(on_rank, rank.colour)
            sheet.text((x + 0.9, y + 0.9), file.name[-1] + rank.name[-1], "center", GREY, 17)
    return sheet


def section(pins: PinMap) -> Sheet:
    """A cut along one square's diagonal."""
    sheet, layout, scale = Sheet(), Layout(), 0.3
    near, far = (hole * scale for hole in layout.holes())
    middle, half_glass = layout.offset * scale, layout.glass * scale / 2
    sheet.text((-5, 7.2), "One square, cut along its diagonal", size=17)
    for bottom, top, name in ((1.0, 2.2, "playing surface"), (-0.9, 0.0, "carrier sheet")):
        sheet.box(-5, bottom, 8, top, GREY)
        sheet.text((-4.8, (bottom + top) / 2), name, colour=GREY)
    sheet.line((-0.9, 5), (-1.5, 3.4), (-3, 3), (-3, 2.2), colour=GREY)
    sheet.line((-0.9, 5), (0.9, 5), (1.5, 3.4), (3, 3), (3, 2.2), colour=GREY)
    sheet.box(-1.5, 2.3, 1.5, 2.8, "black")
    sheet.text((0, 2.55), "magnet", "center", size=11)
    sheet.text((-1.6, 4.3), "piece", "right", GREY)
    sheet.box(middle - half_glass, 0.1, middle + half_glass, 0.8, "black")
    sheet.text((middle, 0.45), "reed", "center", size=11)
    sheet.text((-4.8, 0.5), "gap kept by spacers", colour=GREY, size=11)
    sheet.line((middle - half_glass, 0.45), (near, 0.45), (near, -2))
    sheet.line((middle + half_glass, 0.45), (far, 0.45), (far, -2))
    _diode(sheet, pins, (far, -2), (far + 2.5, -2))
    for x, wire in ((near, pins.columns[0]), (far + 2.5, pins.rows[0])):
        sheet.joint((x, -2), wire.colour)
        sheet.text((x, -2.7), f"{wire.name.split()[0]} wire", "center", wire.colour)
    for x, bottom in ((0.0, 2.9), (middle, 0.9)):
        sheet.between(parts.Line(ls=":", color=GREY), (x, bottom), (x, 6.1))
    sheet.between(parts.Arrow(arrow="<->"), (0, 5.8), (middle, 5.8))
    sheet.text((middle + 0.3, 5.8), f"offset: {layout.offset:g} mm")
    return sheet


DIAGRAMS = {f"{draw.__name__}.svg": draw for draw in (schematic, header, matrix, section)}


@click.command(help=__doc__)
@click.option("--settings", type=click.Path(path_type=Path), help="[default: the standard wiring]")
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default=Path(__file__).parent,
    help="The folder to write to.  [default: hardware]",
)
def main(settings: Path | None, out: Path) -> None:
    try:
        pins = PinMap(load_settings(settings))
        out.mkdir(parents=True, exist_ok=True)
        for name, draw in DIAGRAMS.items():
            (out / name).write_bytes(draw(pins).svg())
            click.echo(out / name)
    except (BoardctlError, OSError) as error:
        raise click.ClickException(str(error)) from None


if __name__ == "__main__":
    main()
