"""What the commands in this folder take alike."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from boardctl.errors import BoardctlError


class Measure(click.FloatRange):
    """A number in a range, with a decimal point or comma, and with or without its unit."""

    def __init__(self, least: float, most: float, unit: str = "mm") -> None:
        super().__init__(least, most)
        self.name = unit

    def convert(
        self, value: object, param: click.Parameter | None, ctx: click.Context | None
    ) -> float:
        text = str(value).lower().removesuffix(self.name.lower()).replace(",", ".")
        if not re.fullmatch(r" *-?(\d+\.?\d*|\.\d+) *", text):
            self.fail(f"{value!r} is not a number of {self.name}.", param, ctx)
        return super().convert(float(text), param, ctx)


class Size(click.ParamType[tuple[float, float]]):
    """Two lengths, such as 10x3."""

    name = "mm x mm"

    def __init__(self, first: Measure, second: Measure) -> None:
        self._measures = first, second

    def convert(
        self, value: object, param: click.Parameter | None, ctx: click.Context | None
    ) -> tuple[float, float]:
        lengths = re.split("[x*\N{MULTIPLICATION SIGN}]", str(value).lower())
        if len(lengths) != 2:
            self.fail(f"{value!r} is not two lengths with an x between them.", param, ctx)
        first, second = (
            measure.convert(length.strip(), param, ctx)
            for measure, length in zip(self._measures, lengths, strict=True)
        )
        return first, second


out_option = click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default=".",
    help="The folder to write to.",
)


@contextmanager
def writing_to(folder: Path) -> Iterator[None]:
    """Makes the folder, and turns a failure into one line."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        yield
    except (BoardctlError, OSError) as error:
        raise click.ClickException(str(error)) from None
