"""Commands for the Lichess game on the board."""

from pathlib import Path

import click

from boardctl.cli.client import ask
from boardctl.cli.common import data_option, json_option
from boardctl.cli.giving import give
from boardctl.core import commands as do
from boardctl.daemon.requests import GetStatus


@click.command()
@click.argument("move")
@data_option
@json_option
def send_move(move: str, data: Path, as_json: bool) -> None:
    """Send your move, as UCI, whatever the switches show."""
    game = ask(data, GetStatus()).game
    give(data, as_json, do.SendMove(game.plies + 1 if game else 1, move))


@click.command()
@data_option
@json_option
def decline(data: Path, as_json: bool) -> None:
    """Decline the opponent's offer of a draw or a takeback."""
    give(data, as_json, do.DeclineOffer())


@click.command()
@data_option
@json_option
def abort(data: Path, as_json: bool) -> None:
    """Call off the game, before both sides have moved."""
    give(data, as_json, do.Abort())


@click.command()
@data_option
@json_option
def claim_win(data: Path, as_json: bool) -> None:
    """Claim the win from an opponent who has left."""
    give(data, as_json, do.ClaimWin())
