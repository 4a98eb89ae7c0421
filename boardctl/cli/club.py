"""The command that runs a club's broker."""

import os
from ipaddress import IPv4Address
from pathlib import Path

import click

from boardctl import paths
from boardctl.cli.common import data_option, settings_option


@click.command()
@click.option(
    "--address", type=IPv4Address, default="0.0.0.0", show_default=True, help="Where to listen."
)
@settings_option
@data_option
def broker(address: IPv4Address, settings_file: Path | None, data: Path) -> None:
    """Run mosquitto, for a club's boards to meet at.

    It takes its port and its password from [club] in the settings, and runs until it is stopped.
    """
    from boardctl.club.broker import prepare
    from boardctl.settings import load_settings

    command = prepare(paths.broker(data), load_settings(settings_file).club, str(address))
    os.chdir(paths.broker(data))
    os.execv(command[0], command)
