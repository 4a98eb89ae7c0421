"""Commands that give a result, or correct a game."""

from pathlib import Path

import click

from boardctl import paths
from boardctl.cli.client import ask
from boardctl.cli.common import data_option, json_option
from boardctl.cli.giving import game_option, give, seat_of
from boardctl.core import commands as do
from boardctl.daemon.requests import GetStatus
from boardctl.errors import InvalidInputError
from boardctl.model.game import Result
from boardctl.model.seats import folded

_RESULT_WORDS: dict[str, Result] = {
    **dict.fromkeys(("1-0", "white"), "1-0"),
    **dict.fromkeys(("0-1", "black"), "0-1"),
    **dict.fromkeys(("1/2-1/2", "1/2", "½-½", "draw", "drawn"), "1/2-1/2"),
    **dict.fromkeys(("*", "unknown"), "*"),
}


@click.command()
@click.argument("outcome")
@game_option
@data_option
@json_option
def result(outcome: str, game: int | None, data: Path, as_json: bool) -> None:
    """Give or correct a result.

    OUTCOME is the winner's name, 1-0, 0-1, draw, or * for unknown. A game in play is ended.
    """
    from boardctl.storage.archive import Archive

    names = ask(data, GetStatus()).match.players
    if game is not None:
        with Archive(paths.database(data)) as archive:
            names = archive.game(game)[1].players
    word, winner = folded(outcome), seat_of(outcome, names)
    if winner is not None:
        give(data, as_json, do.GiveWin(winner, game))
    elif word in _RESULT_WORDS:
        give(data, as_json, do.GiveResult(_RESULT_WORDS[word], game))
    else:
        raise InvalidInputError(f"{outcome!r} is not {names[0]}, {names[1]}, 1-0, 0-1, draw or *")


@click.command()
@data_option
@json_option
def undo(data: Path, as_json: bool) -> None:
    """Undo the last result or discard, until the next game has a move."""
    give(data, as_json, do.UndoResult())


@click.command()
@game_option
@data_option
@json_option
def swap_names(game: int | None, data: Path, as_json: bool) -> None:
    """Say that the other player had White. The win moves too."""
    give(data, as_json, do.SwapNames(game))


@click.command()
@game_option
@data_option
@json_option
def discard(game: int | None, data: Path, as_json: bool) -> None:
    """Take a game out of the score and the archive."""
    give(data, as_json, do.Discard(game))


@click.command()
@click.argument("ply", type=click.IntRange(1))
@click.argument("moves", nargs=-1, required=True)
@game_option
@data_option
@json_option
def amend(ply: int, moves: tuple[str, ...], game: int | None, data: Path, as_json: bool) -> None:
    """Settle a doubt or change a promotion.

    Puts the moves, as UCI, in place from PLY on. `boardctl game ID` lists the choices.
    """
    give(data, as_json, do.Amend(ply, moves, game))


@click.command()
@click.argument("number", type=click.IntRange(1))
@game_option
@data_option
@json_option
def adopt_line(number: int, game: int | None, data: Path, as_json: bool) -> None:
    """Make a line that was taken back the game.

    `boardctl game ID` numbers the lines.
    """
    give(data, as_json, do.AdoptLine(number, game))


@click.command()
@click.argument("number", type=click.IntRange(0, 9))
@game_option
@data_option
@json_option
def ending(number: int, game: int | None, data: Path, as_json: bool) -> None:
    """Say where play stopped and analysis began.

    `boardctl game ID` numbers the endings; 0 is the one recorded.
    """
    give(data, as_json, do.ChooseEnding(number, game))


@click.command()
@game_option
@data_option
@json_option
def analyse(game: int | None, data: Path, as_json: bool) -> None:
    """Step through a game with the board's buttons."""
    give(data, as_json, do.Analyse(game))
