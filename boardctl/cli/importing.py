"""The command that brings in games from PGN files."""

import os
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, cast

import click

from boardctl.cli.common import complain, data_option, json_option, print_json, with_progress
from boardctl.formats.answers import ImportReport

if TYPE_CHECKING:
    from boardctl.importing.job import Filer, Import


def _known_encoding(_: click.Context, __: click.Parameter, name: str | None) -> str | None:
    try:
        " ".encode(name or "utf-8")
    except LookupError:
        raise click.BadParameter(f"{name!r} is no text encoding") from None
    return name


@click.command("import")
@click.argument("files", nargs=-1, required=True, metavar="FILE.pgn...")
@click.option(
    "--encoding",
    callback=_known_encoding,
    help="Such as cp1251.  [default: UTF-8, UTF-16 or Windows-1252]",
)
@data_option
@json_option
def import_(files: tuple[str, ...], encoding: str | None, data: Path, as_json: bool) -> None:
    """Add games from other boards and sites.

    The board may be running, and in a game. Games that it has already are left out, so an import
    that was cut short can be run again. A bad game is named and the others are still added; the
    exit status is then 1. Give - for standard input.
    """
    from boardctl.importing.job import importing

    with ExitStack() as stack:
        job = stack.enter_context(importing(data, _filer(data, stack), complain))
        try:
            for name in files:
                _read(job, name, encoding)
            job.report.finished = True
        finally:
            job.report.summary = _summary(job.report)
            print_json(job.report) if as_json else click.echo(job.report.summary)
    if job.report.failed:
        raise click.exceptions.Exit(1)


def _filer(data: Path, stack: ExitStack) -> "Filer":
    from boardctl.cli.client import NotRunningError, ask
    from boardctl.daemon.import_request import FileGames
    from boardctl.importing.direct import direct_filer

    try:
        ask(data, FileGames(), patience=None)
    except NotRunningError:
        return stack.enter_context(direct_filer(data))
    return lambda arrivals: ask(data, FileGames(tuple(arrivals)), patience=None)


def _read(job: "Import", name: str, encoding: str | None) -> None:
    from boardctl.formats.pgn_text import decoded
    from boardctl.importing.job import MAX_FILE_BYTES, TOO_LARGE

    try:
        file = cast(BinaryIO, click.open_file(name, "rb"))
    except OSError as error:
        job.fail(f"{name}: {error.strerror}")
        return
    with file:
        if name != "-" and os.fstat(file.fileno()).st_size > MAX_FILE_BYTES:
            job.fail(f"{name}: {TOO_LARGE}")
            return
        games = job.read(decoded(file, encoding), name)
        for _ in with_progress(games, None, "Importing", printing=False):
            pass


def _summary(report: ImportReport) -> str:
    others = {
        "already here": report.duplicates,
        "with neither moves nor a result": report.empty,
        "could not be read": report.failed,
        "with a name for which the roster has no room": report.without_player,
    }
    added = f"Imported {report.imported} game{'' if report.imported == 1 else 's'}"
    return "; ".join([added, *(f"{count} {what}" for what, count in others.items() if count)]) + "."
