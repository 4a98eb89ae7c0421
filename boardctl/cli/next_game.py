"""Commands for the running board: the players, the match and the next game."""

from pathlib import Path

import click

from boardctl.cli.client import ask
from boardctl.cli.common import data_option, json_option
from boardctl.cli.giving import give
from boardctl.core import commands as do
from boardctl.daemon.command_request import GiveCommand, PreviewCommand
from boardctl.model.setup import variant_named


@click.command()
@click.argument("first")
@click.argument("second")
@click.option("--rename", is_flag=True, help="Correct the names, and keep the match and its score.")
@data_option
@json_option
def players(first: str, second: str, rename: bool, data: Path, as_json: bool) -> None:
    """Name the players.

    Once a match has named players and a game, other people get a new match. FIRST has White in a
    match's first game.
    """
    give(data, as_json, do.NamePlayers(first, second, rename))


@click.command()
@click.argument("challenger")
@data_option
@json_option
def winner_stays(challenger: str, data: Path, as_json: bool) -> None:
    """Let the last game's winner play someone else, who has White."""
    give(data, as_json, do.WinnerStaysOn(challenger))


@click.group()
def match() -> None:
    """Start a new match, or resume an old one."""


@match.command("new")
@click.argument("names", nargs=2, required=False, metavar="[FIRST SECOND]")
@data_option
@json_option
def new_match(names: tuple[str, str] | None, data: Path, as_json: bool) -> None:
    """Start a match at 0-0, between the same players or two others."""
    give(data, as_json, do.NewMatch(names))


@match.command("resume")
@click.argument("id", type=click.IntRange(1))
@data_option
@json_option
def resume_match(id: int, data: Path, as_json: bool) -> None:
    """Go on with a match. `boardctl score --matches` lists them."""
    give(data, as_json, do.ResumeMatch(id))


@click.command()
@click.argument("control", nargs=-1, required=True)
@click.option("--now", is_flag=True, help="For the game in play too, whose clocks start afresh.")
@click.option("--switch", type=click.Choice(["press", "move"]), help="What ends a turn.")
@data_option
@json_option
def clock(
    control: tuple[str, ...], now: bool, switch: str | None, data: Path, as_json: bool
) -> None:
    """Set the time control, from the next game on.

    \b
      5+3                 five minutes, and three seconds a move (Fischer)
      5 d3, 5 b3          simple delay, Bronstein
      40/90+30, 30+30     periods
      5+0 vs 2+0          time odds, for the first and the second player
      none                no clock
    """
    command = do.SetClock(" ".join(control), now)
    if switch:
        ask(data, PreviewCommand(command))  # so that a bad time control changes nothing
        ask(data, GiveCommand(do.SetOptions(switch_on_move=switch == "move")))
    give(data, as_json, command)


@click.command()
@click.argument("name")
@click.argument("position", type=click.IntRange(0, 959), required=False)
@click.option("--fen", metavar="FEN", help="Start from this position, with either side to move.")
@data_option
@json_option
def variant(name: str, position: int | None, fen: str | None, data: Path, as_json: bool) -> None:
    """Set the variant, from the next game on.

    NAME is standard, chess960, threecheck or kingofthehill. Chess960 draws a position for each
    game unless you give its number.
    """
    give(data, as_json, do.SetVariant(variant_named(name), position, fen))


@click.command()
@data_option
@json_option
def swap_colours(data: Path, as_json: bool) -> None:
    """Give the other player White in the next game."""
    give(data, as_json, do.SwapColours())


@click.command()
@click.option("--off", is_flag=True, help="Alternate the colours again.")
@data_option
@json_option
def keep_colours(off: bool, data: Path, as_json: bool) -> None:
    """Let the same player have White throughout this match."""
    give(data, as_json, do.KeepColours(not off))


@click.command()
@click.option("--no", is_flag=True, help="They are not: their switches are bad.")
@data_option
@json_option
def odds(no: bool, data: Path, as_json: bool) -> None:
    """Say that the empty start squares are odds."""
    give(data, as_json, do.DeclareOdds(not no))
