"""Draws a case for your board, and lists the wood to cut. Calculated, not built."""

import csv
from pathlib import Path

import click

from hardware import case_drawings
from hardware.case_parts import Case
from hardware.options import Measure, Size, out_option, writing_to
from hardware.scale_drawing import mm

DRAWINGS = {
    "case-plan.svg": case_drawings.plan,
    "case-section.svg": case_drawings.section,
    "case-clock.svg": case_drawings.clock,
}
CUTTING_LIST = "case-cuts.csv"


def write_cutting_list(case: Case, path: Path) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        rows = csv.writer(file, lineterminator="\n")
        rows.writerow(
            ["Part", "Quantity", "Length mm", "Width mm", "Thickness mm", "Material", "Notes"]
        )
        for part in case.parts():
            sizes = map(mm, (part.length, part.width, part.thickness))
            rows.writerow([part.name, part.count, *sizes, part.material, part.note])


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--square", type=Measure(30, 80), default=Case.square, help="Its side.")
@click.option(
    "--border",
    type=Measure(0, 100),
    default=Case.border,
    help="From the squares to the board's edge.",
)
@click.option("--wood", type=Measure(1, 20), default=Case.wood, help="The surface's thickness.")
@click.option("--spacer", type=Measure(2.5, 15), default=Case.spacer, help="Its thickness.")
@click.option("--wall", type=Measure(9, 20), default=Case.wall, help="Its thickness.")
@click.option("--plywood", type=Measure(3, 6), default=Case.plywood, help="For floors and panel.")
@click.option("--button", type=Measure(6, 33), default=Case.button, help="The hole for one.")
@click.option(
    "--window",
    type=Size(Measure(20, 90), Measure(10, 55)),
    default="{:g}x{:g}".format(*Case.window),
    help="The display's glass, and a millimetre more.",
)
@out_option
def main(
    square: float,
    border: float,
    wood: float,
    spacer: float,
    wall: float,
    plywood: float,
    button: float,
    window: tuple[float, float],
    out: Path,
) -> None:
    case = Case(square, border, wood, spacer, wall, plywood, button, window)
    with writing_to(out):
        for name, draw in DRAWINGS.items():
            (out / name).write_bytes(draw(case).svg())
            click.echo(out / name)
        write_cutting_list(case, out / CUTTING_LIST)
    click.echo(out / CUTTING_LIST)


if __name__ == "__main__":
    main()
