"""Commands that start the daemon."""

import logging
from pathlib import Path

import click

from boardctl import paths
from boardctl.cli.common import data_option, settings_option
from boardctl.cli.traces import games_in, hands_option, seed_option
from boardctl.errors import BoardctlError


@click.command()
@click.option("--simulate", is_flag=True, help="Use simulated pins, and need no Pi.")
@click.option("--play", metavar="PGN", help="With --simulate: have hands play these games.")
@hands_option
@seed_option
@settings_option
@data_option
def run(
    simulate: bool, play: str | None, hands: str, seed: int, settings_file: Path | None, data: Path
) -> None:
    """Run the board: scan, keep time and score, and record."""
    import asyncio

    from boardctl.daemon.board import running_board
    from boardctl.settings import load_settings
    from boardctl.simulator.defects import Defects

    if play and not simulate:
        raise click.UsageError("--play needs --simulate")
    if simulate and data == paths.SERVICE_DATA:
        raise BoardctlError("simulated games would join the real ones; give a folder with --data")
    settings = load_settings(settings_file)
    errors: list[BoardctlError] = []
    games = list(games_in([play], errors)) if play else []
    if errors and not games:
        raise click.exceptions.Exit(1)
    logging.basicConfig(format="boardctl: %(message)s", level=logging.INFO)

    async def serve() -> None:
        async with running_board(settings, data, Defects(seed=seed) if simulate else None) as board:
            logging.info(
                "scanning %s; games are in %s", "simulated pins" if simulate else "the board", data
            )
            if games:
                from boardctl.daemon.performer import perform
                from boardctl.simulator.evening import HANDS, evening

                await perform(board, evening(games, HANDS[hands], seed))
            await board.stop.wait()

    asyncio.run(serve())


@click.command()
def demo() -> None:
    """Watch simulated hands play a short match.

    It goes through the real scanner and daemon, and keeps nothing.
    """
    import asyncio

    from boardctl.cli.demo import play_demo

    asyncio.run(play_demo())
