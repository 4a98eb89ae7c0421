"""Commands for the Lichess broadcast."""

from pathlib import Path

import click

from boardctl.cli.client import ask
from boardctl.cli.common import data_option
from boardctl.cli.signing_in import sign_in_from_input, sign_out_of
from boardctl.daemon.lichess_requests import SetRound
from boardctl.daemon.requests import SendBroadcast


@click.group()
def broadcast() -> None:
    """Send the games to a round on Lichess."""


@broadcast.command()
@data_option
def send(data: Path) -> None:
    """Push every game of the round again, now."""
    ask(data, SendBroadcast())
    click.echo("Sending. `boardctl status` will show any trouble.")


@broadcast.command()
@click.argument("round")
@data_option
def start(round: str, data: Path) -> None:
    """Send games from now on to ROUND, which is its address or its id."""
    ask(data, SetRound(round))
    click.echo("Broadcasting. `boardctl status` will show any trouble.")


@broadcast.command()
@data_option
def stop(data: Path) -> None:
    """Send no more games."""
    ask(data, SetRound(""))
    click.echo("Stopped.")


@broadcast.command()
@data_option
def sign_in(data: Path) -> None:
    """Sign in, with a token from standard input that has the scope study:write."""
    sign_in_from_input(data, None)


@broadcast.command()
@data_option
def sign_out(data: Path) -> None:
    """Sign out, and revoke the token."""
    sign_out_of(data, None)
