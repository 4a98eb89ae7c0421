"""Commands that read and make traces."""

import sys
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import click
from msgspec.structs import asdict

from boardctl.cli.common import complain, open_text, print_json, with_progress
from boardctl.errors import BoardctlError
from boardctl.formats.answers import ReplayedGame

if TYPE_CHECKING:
    from boardctl.formats.pgn_reader import PgnGame

hands_option = click.option(
    "--hands",
    type=click.Choice(["tidy", "club", "blitz"]),
    default="tidy",
    show_default=True,
    help="How the pieces are handled.",
)
seed_option = click.option("--seed", default=1, show_default=True, help="For the hands' whims.")


@click.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(readable=False))
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for every game.")
def replay(files: tuple[str, ...], as_json: bool) -> None:
    """Read the games in traces, and print them as PGN.

    A file of - is standard input. A bad file does not stop the others, but the exit status is 1.
    """
    from boardctl.formats.pgn_writer import game_pgn
    from boardctl.formats.reports import game_report
    from boardctl.formats.trace import read_trace
    from boardctl.replay import replay

    failed = False
    for name in with_progress(files, len(files), "Replaying"):
        try:
            with open_text(name) as text:
                for game, match in replay(read_trace(text, name)):
                    if as_json:
                        print_json(ReplayedGame(**asdict(game_report(game, match)), file=name))
                    else:
                        sys.stdout.buffer.write(game_pgn(game, match).encode())
        except BoardctlError as error:
            complain(error)
            failed = True
    sys.stdout.flush()
    sys.exit(failed)


def games_in(files: Sequence[str], errors: list[BoardctlError]) -> Iterator["PgnGame"]:
    """The good games. Each bad game or file is reported, and added to `errors`."""
    from boardctl.formats.pgn_reader import read_games

    def found_in(name: str) -> Iterator["PgnGame | BoardctlError"]:
        try:
            with open_text(name) as text:
                yield from read_games(text, name)
        except BoardctlError as error:
            yield error

    for name in files:
        for found in found_in(name):
            if isinstance(found, BoardctlError):
                complain(found)
                errors.append(found)
            else:
                yield found


@click.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(readable=False), metavar="PGN...")
@hands_option
@seed_option
@click.option("--limit", type=click.IntRange(1), help="Stop after this many games.")
def simulate(files: tuple[str, ...], hands: str, seed: int, limit: int | None) -> None:
    """Play PGN on the simulated board, and print the trace.

    The real scanner reads simulated pins, but as fast as it can. For example:

    boardctl simulate games.pgn --hands club | boardctl replay -
    """
    from itertools import islice

    from boardctl.formats.trace import TRACE_HEADING, trace_line
    from boardctl.simulator.evening import HANDS, evening
    from boardctl.simulator.rig import scanned

    errors: list[BoardctlError] = []
    games = with_progress(islice(games_in(files, errors), limit), limit, "Playing")
    sys.stdout.write(TRACE_HEADING)
    sys.stdout.writelines(map(trace_line, scanned(evening(games, HANDS[hands], seed))))
    sys.stdout.flush()
    sys.exit(bool(errors))
