"""Commands for the Lichess broadcast."""

from pathlib import Path

import click

from boardctl.cli.client import ask
from boardctl.cli.common import data_option
from boardctl.daemon.requests import SendBroadcast


@click.group()
def broadcast() -> None:
    """Send the Lichess round again."""


@broadcast.command()
@data_option
def send(data: Path) -> None:
    """Push every game of the round again, now."""
    ask(data, SendBroadcast())
    click.echo("Sending. `boardctl status` will show any trouble.")
