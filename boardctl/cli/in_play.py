"""Commands for the game in play."""

from pathlib import Path

import click

from boardctl.cli.client import ask
from boardctl.cli.common import data_option, json_option
from boardctl.cli.giving import game_option, give, seat_of
from boardctl.core import commands as do
from boardctl.daemon.requests import GetStatus
from boardctl.errors import InvalidInputError


@click.command()
@data_option
@json_option
def pause(data: Path, as_json: bool) -> None:
    """Stop the clock."""
    give(data, as_json, do.Pause())


@click.command()
@data_option
@json_option
def resume(data: Path, as_json: bool) -> None:
    """Start the clock again."""
    give(data, as_json, do.Resume())


@click.command(context_settings={"ignore_unknown_options": True})  # for a negative number
@click.argument("name")
@click.argument("seconds", type=int)
@data_option
@json_option
def adjust_time(name: str, seconds: int, data: Path, as_json: bool) -> None:
    """Add seconds to a player's clock, or with -60 take them."""
    players = ask(data, GetStatus()).match.players
    player = seat_of(name, players)
    if player is None:
        raise InvalidInputError(f"{name!r} is not {players[0]} or {players[1]}")
    give(data, as_json, do.AdjustTime(player, seconds))


@click.command()
@data_option
@json_option
def take_back(data: Path, as_json: bool) -> None:
    """Take back the last move. Put the pieces back too."""
    give(data, as_json, do.TakeBack())


@click.command()
@data_option
@json_option
def claim(data: Path, as_json: bool) -> None:
    """Claim a draw by repetition or by 50 moves."""
    give(data, as_json, do.ClaimDraw())


@click.command()
@data_option
@json_option
def end(data: Path, as_json: bool) -> None:
    """End the game, and have the board ask who won."""
    give(data, as_json, do.EndGame())


@click.command()
@game_option
@data_option
@json_option
def adjourn(game: int | None, data: Path, as_json: bool) -> None:
    """Put a game aside, to be finished later."""
    give(data, as_json, do.Adjourn(game))


@click.command()
@game_option
@data_option
@json_option
def play_on(game: int | None, data: Path, as_json: bool) -> None:
    """Go on with a game that was ended or adjourned.

    If its position is not on the board, the display names each piece to place.
    """
    give(data, as_json, do.PlayOn(game))
