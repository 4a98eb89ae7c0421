"""Draws the full-size template for drilling and for placing the reeds. Lengths are in mm."""

import math
import re
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import click
from reportlab.graphics import renderPDF, renderSVG
from reportlab.graphics.shapes import Circle, Drawing, Group, Line, Rect, String
from reportlab.lib import colors
from reportlab.lib.pagesizes import A4, LETTER
from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas

PAPERS = {"a4": A4, "letter": LETTER}
MARGIN = 8.0
CAPTION_HEIGHT = 30.0
RULER = 100
GLASS_WIDTH = 2.2
LEAD_HOLE = 1.5
UPRIGHT_HOLE = 3.5
GLASS_TO_BEND = 4.0  # a lead bent closer than about 3 mm can crack the seal


@dataclass(frozen=True)
class Layout:
    """A flat reed lies on the square's diagonal, where it is furthest from other pieces."""

    square: float = 50.0
    offset: float = 8.5  # from the square's centre to the middle of the glass
    glass: float = 14.0
    upright: bool = False

    def holes(self) -> list[float]:
        """Each hole's distance from the square's centre, along the diagonal."""
        reach = self.glass / 2 + GLASS_TO_BEND
        return [0.0] if self.upright else [self.offset - reach, self.offset + reach]

    def smallest_square(self) -> float:
        return 2 * (max(self.holes()) / math.sqrt(2) + LEAD_HOLE / 2)


def _text(x: float, y: float, text: str, size: float = 3.2) -> String:
    return String(x, y, text, fontName="Helvetica", fontSize=size)


def _square(layout: Layout, file: int, rank: int) -> Group:
    """One square, with its centre at the origin."""
    side, half = layout.square, layout.square / 2
    shade = colors.white if (file + rank) % 2 else colors.Color(0.94, 0.94, 0.94)
    outline = Rect(-half, -half, side, side)
    outline.setProperties({"fillColor": shade, "strokeWidth": 0.2})
    reed = Group()
    reed.rotate(45)
    if not layout.upright:
        near, far = layout.holes()
        start = layout.offset - layout.glass / 2
        reed.add(Line(near, 0, far, 0, strokeWidth=0.3))
        glass = Rect(start, -GLASS_WIDTH / 2, layout.glass, GLASS_WIDTH, rx=1, ry=1)
        glass.setProperties({"fillColor": colors.lightblue, "strokeWidth": 0.15})
        reed.add(glass)
    radius = (UPRIGHT_HOLE if layout.upright else LEAD_HOLE) / 2
    for distance in layout.holes():
        reed.add(Circle(distance, 0, radius, fillColor=colors.red, strokeWidth=0.1))
    return Group(
        outline,
        Line(-4, 0, 4, 0, strokeWidth=0.1),
        Line(0, -4, 0, 4, strokeWidth=0.1),
        reed,
        _text(2 - half, 2 - half, f"{'abcdefgh'[file]}{rank + 1}", size=4),
    )


def _caption(layout: Layout) -> Group:
    reed = (
        f"Drill {UPRIGHT_HOLE:g} mm at each dot and stand the reed in the hole."
        if layout.upright
        else f"Drill {LEAD_HOLE:g} mm at each dot. The glass is {layout.offset:g} mm off centre."
    )
    caption = Group(
        _text(0, 20, f"{layout.square:g} mm squares, seen from the playing side. {reed}"),
        _text(0, 15, f"Print at 100%, not to fit the page. This ruler must measure {RULER} mm."),
        Line(0, 6, RULER, 6, strokeWidth=0.2),
    )
    for x in range(0, RULER + 1, 10):
        caption.add(Line(x, 6, x, 11 if x % 50 == 0 else 9, strokeWidth=0.2))
    return caption


def sheet(layout: Layout, files: range, ranks: range) -> Drawing:
    """Those squares above a caption, in points."""
    content = Group(_caption(layout))
    for (across, file), (up, rank) in product(enumerate(files), enumerate(ranks)):
        square = _square(layout, file, rank)
        square.translate(
            (across + 0.5) * layout.square, (up + 0.5) * layout.square + CAPTION_HEIGHT
        )
        content.add(square)
    content.scale(mm, mm)
    content.translate(MARGIN, MARGIN)
    width = len(files) * layout.square + 2 * MARGIN
    height = len(ranks) * layout.square + 2 * MARGIN + CAPTION_HEIGHT
    return Drawing(width * mm, height * mm, content)


def write_svg(layout: Layout, path: Path) -> None:
    drawing = sheet(layout, range(8), range(8))
    # reportlab gives the size without a unit, which viewers take for pixels: 25% too small.
    size = f'<svg width="{drawing.width / mm:g}mm" height="{drawing.height / mm:g}mm"'
    svg = renderSVG.drawToString(drawing)
    root = re.search(r"<svg[^>]*>", svg)
    assert root
    view = f'viewBox="0 0 {drawing.width:.3f} {drawing.height:.3f}"'
    path.write_text(svg.replace(root[0], f'{size} {view} xmlns="http://www.w3.org/2000/svg">'))


def write_pdf(layout: Layout, path: Path, paper: tuple[float, float]) -> None:
    """As many whole squares on each page as will fit, so that pages join along grid lines."""
    across = int((paper[0] / mm - 2 * MARGIN) // layout.square)
    up = int((paper[1] / mm - 2 * MARGIN - CAPTION_HEIGHT) // layout.square)
    canvas = Canvas(str(path), pagesize=paper, invariant=True)
    canvas.setTitle(f"Reed template for {layout.square:g} mm squares")
    canvas.setViewerPreference("PrintScaling", "None")
    for rank, file in product(range(0, 8, up), range(0, 8, across)):
        files, ranks = range(8)[file : file + across], range(8)[rank : rank + up]
        renderPDF.draw(sheet(layout, files, ranks), canvas, 0, 0)
        canvas.showPage()
    canvas.save()


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--square", type=click.FloatRange(20, 190), default=Layout.square, help="Its side.")
@click.option(
    "--offset",
    type=click.FloatRange(0, 30),
    default=Layout.offset,
    help="From a square's centre to the middle of its reed.",
)
@click.option("--glass", type=click.FloatRange(4, 50), default=Layout.glass, help="Its length.")
@click.option("--upright", is_flag=True, help="Stand each reed in one central hole.")
@click.option("--paper", type=click.Choice(list(PAPERS), case_sensitive=False), default="a4")
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default=".",
    help="The folder to write to.",
)
def main(square: float, offset: float, glass: float, upright: bool, paper: str, out: Path) -> None:
    layout = Layout(square, offset, glass, upright)
    if not square >= layout.smallest_square():
        raise click.UsageError(
            f"that reed needs squares of {layout.smallest_square():.1f} mm or more; try --upright"
        )
    svg, pdf = (out / f"template-{square:g}mm.{kind}" for kind in ("svg", "pdf"))
    try:
        out.mkdir(parents=True, exist_ok=True)
        write_svg(layout, svg)
        write_pdf(layout, pdf, PAPERS[paper])
    except OSError as error:
        raise click.ClickException(str(error)) from None
    click.echo(f"{svg}\n{pdf}")


if __name__ == "__main__":
    main()
