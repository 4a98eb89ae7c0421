"""Signs a player in or out of Lichess, or with None the broadcast."""

import sys
from pathlib import Path

import click

from boardctl.cli.client import ask
from boardctl.daemon.lichess_requests import SignInWithToken, SignOut

PATIENCE_SECONDS = 60  # the daemon may have two requests to make, each behind another
MAX_INPUT_BYTES = 4096


def sign_in_from_input(data: Path, player: str | None) -> None:
    """Never from an argument, which other users and the shell's history would see."""
    if sys.stdin.isatty():
        token = click.prompt("Token", hide_input=True, err=True)
    else:
        token = sys.stdin.buffer.read(MAX_INPUT_BYTES).decode(errors="replace")
    signed_in = ask(data, SignInWithToken(player, token), PATIENCE_SECONDS)
    click.echo(f"{signed_in.player or 'The broadcast'} is signed in as {signed_in.username}.")


def sign_out_of(data: Path, player: str | None) -> None:
    if ask(data, SignOut(player), PATIENCE_SECONDS).revoked:
        click.echo("Signed out.")
    else:
        click.echo("Signed out. The token will be revoked once Lichess can be reached.")
