"""Gives one of the core's commands to the running board. None of them prompts."""

from pathlib import Path

import click

from boardctl.cli.client import ask
from boardctl.cli.status import print_status
from boardctl.core.commands import UserCommand
from boardctl.daemon.command_request import GiveCommand
from boardctl.model.seats import SeatIndex, folded

game_option = click.option(
    "--game", type=click.IntRange(1), help="An earlier game's id.  [default: the latest game]"
)


def give(data: Path, as_json: bool, command: UserCommand) -> None:
    """Prints what else it changed, and then the status."""
    answer = ask(data, GiveCommand(command))
    if answer.said and not as_json:
        click.echo(answer.said)
    print_status(answer, as_json)


def seat_of(name: str, players: tuple[str, str]) -> SeatIndex | None:
    return next((seat for seat, each in enumerate(players) if folded(each) == folded(name)), None)
