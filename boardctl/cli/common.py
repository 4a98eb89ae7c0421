"""Options and output that the commands share."""

import json
import sys
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TextIO, TypeVar, cast

import click
import msgspec

from boardctl import paths
from boardctl.errors import BoardctlError

Item = TypeVar("Item")

PROGRESS_FROM = 20  # items; less is over before a bar could be read

data_option = click.option(
    "--data",
    type=click.Path(file_okay=False, resolve_path=True, readable=False, path_type=Path),
    default=paths.default_data,
    envvar="BOARDCTL_DATA",
    show_envvar=True,
    help="The folder with the games.  [default: the service's, or ~/.local/share/boardctl]",
)
settings_option = click.option(
    "--config",
    "--settings",
    "settings_file",
    type=click.Path(readable=False, path_type=Path),
    default=paths.default_settings,
    envvar="BOARDCTL_CONFIG",
    show_envvar=True,
    help="The settings file.  [default: ~/.config/boardctl/ or /etc/boardctl/settings.toml]",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def complain(error: object) -> None:
    click.echo(f"boardctl: {error}", err=True)


def print_json(value: object) -> None:
    sys.stdout.write(json_line(value))


def json_line(value: object) -> str:
    # Through json, which writes ASCII and so suits any terminal.
    return json.dumps(msgspec.to_builtins(value)) + "\n"


def print_table(rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(_columns, column)) for column in zip(*rows, strict=True)]
    lines = []
    for row in rows:
        cells = (
            cell + " " * (width - _columns(cell)) for cell, width in zip(row, widths, strict=True)
        )
        lines.append("  ".join(cells).rstrip() + "\n")
    click.echo("".join(lines), nl=False)


def _columns(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in text)


def with_progress(
    items: Iterable[Item], length: int | None, label: str, *, printing: bool = True
) -> Iterator[Item]:
    """Shows a bar on a terminal, unless the results themselves are scrolling by on it."""
    hidden = (
        (length is not None and length < PROGRESS_FROM)
        or not sys.stderr.isatty()
        or (printing and sys.stdout.isatty())
    )
    with click.progressbar(
        items, length, label, hidden=hidden, show_pos=True, file=sys.stderr
    ) as bar:
        yield from bar


def open_text(name: str) -> TextIO:
    """A file, or standard input for "-"."""
    try:
        return cast(TextIO, click.open_file(name, encoding="utf-8-sig", errors="replace"))
    except OSError as error:
        raise BoardctlError(f"{name}: {error.strerror}") from None
