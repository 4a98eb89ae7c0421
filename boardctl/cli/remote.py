"""Commands that talk to the running daemon."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from boardctl.cli.client import ask
from boardctl.cli.common import data_option, json_option, print_json, standing
from boardctl.errors import BoardctlError

_RESULT_WORDS = {
    **dict.fromkeys(("1-0", "white"), "1-0"),
    **dict.fromkeys(("0-1", "black"), "0-1"),
    **dict.fromkeys(("1/2-1/2", "1/2", "½-½", "draw", "drawn"), "1/2-1/2"),
    **dict.fromkeys(("*", "unknown"), "*"),
}
_SCREENS = {
    "setup": "Waiting for the pieces to be set up",
    "ready": "Ready",
    "playing": "Playing",
    "asking": "Asking who won",
    "result": "Showing the result",
    "doctor": "Checking the board",
    "off": "Powering off",
}

game_option = click.option(
    "--game", type=click.IntRange(1), help="An earlier game's id.  [default: the latest game]"
)


def _show(status: dict[str, Any], as_json: bool) -> None:
    if as_json:
        print_json(status)
    else:
        click.echo("\n".join(_describe(status)))


def _describe(status: dict[str, Any]) -> Iterator[str]:
    game, clock, match = status["game"], status["clock"], status["match"]
    yield _SCREENS.get(status["screen"], "In the menu")
    yield f"Match {match['id']}: {standing(match)}"
    if game:
        state = game["result"] if game["over"] else "in play"
        moves = f", last move {status['last_move']}" if status["last_move"] else ""
        yield f"Game {game['id']}: {game['white']} - {game['black']}, {state}{moves}"
        if game["doubtful"]:
            yield f"Doubtful plies: {', '.join(map(str, game['doubtful']))}"
    if status["playing"] and clock:
        times = ", ".join(f"{status['seats'][end]} {text}" for end, text in clock["text"].items())
        running = f"running for {status['seats'][clock['turn']]}" if clock["running"] else "paused"
        yield f"Clock: {times}, {running}"
    if not status["playing"]:
        position = "" if status["position"] is None else f" {status['position']}"
        yield (
            f"Next game: {status['next_white']} has White, {status['variant']}{position},"
            f" clock {status['time_control']}"
        )
    lists = {
        "Fill": status["fill"],
        "Clear": status["clear"],
        "Stuck button": status["stuck_buttons"],
    }
    lists |= {f"{kind.title()} switch": squares for kind, squares in status["faults"].items()}
    yield from (f"{label}: {' '.join(words)}" for label, words in lists.items() if words)
    yield from filter(None, (status["disk"], status["scanner"]))


def _order(data: Path, as_json: bool, do: str, **fields: Any) -> None:
    _show(ask(data, "command", {"do": do, **fields}), as_json)


@click.command()
@data_option
@json_option
def status(data: Path, as_json: bool) -> None:
    """Show the game, the clocks and the standing."""
    _show(ask(data, "status"), as_json)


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
    _order(data, as_json, "players", first=first, second=second, rename=rename)


@click.group()
def match() -> None:
    """Start a new match, or resume an old one."""


@match.command("new")
@click.argument("names", nargs=2, required=False, metavar="[FIRST SECOND]")
@data_option
@json_option
def new_match(names: tuple[str, str] | None, data: Path, as_json: bool) -> None:
    """Start a match at 0-0, between the same players or two others."""
    _order(data, as_json, "new-match", players=names)


@match.command("resume")
@click.argument("id", type=click.IntRange(1))
@data_option
@json_option
def resume_match(id: int, data: Path, as_json: bool) -> None:
    """Go on with a match. `boardctl score --matches` lists them."""
    _order(data, as_json, "resume-match", match=id)


@click.command()
@click.argument("control", nargs=-1, required=True)
@click.option("--switch", type=click.Choice(["press", "move"]), help="What ends a turn.")
@data_option
@json_option
def clock(control: tuple[str, ...], switch: str | None, data: Path, as_json: bool) -> None:
    """Set the time control, from the next game on.

    \b
      5+3                 five minutes, and three seconds a move (Fischer)
      5 d3, 5 b3          simple delay, Bronstein
      40/90+30, 30+30     periods
      5+0 vs 2+0          time odds, for the first and the second player
      none                no clock
    """
    answer = ask(data, "command", {"do": "clock", "time_control": " ".join(control)})
    if switch:
        answer = ask(data, "command", {"do": "options", "switch_on_move": switch == "move"})
    _show(answer, as_json)


@click.command()
@click.argument("name")
@click.argument("position", type=click.IntRange(0, 959), required=False)
@data_option
@json_option
def variant(name: str, position: int | None, data: Path, as_json: bool) -> None:
    """Set the variant, from the next game on.

    NAME is standard, chess960, threecheck or kingofthehill. Chess960 draws a position for each
    game unless you give its number.
    """
    from boardctl.model.setup import variant_named

    _order(data, as_json, "variant", variant=variant_named(name), position=position)


@click.command()
@click.argument("outcome")
@game_option
@data_option
@json_option
def result(outcome: str, game: int | None, data: Path, as_json: bool) -> None:
    """Give or correct a result.

    OUTCOME is the winner's name, 1-0, 0-1, draw, or * for unknown. A game in play is ended.
    """
    from boardctl import paths
    from boardctl.model.seats import folded
    from boardctl.storage.archive import Archive

    names = ask(data, "status")["match"]["players"]
    if game is not None:
        with Archive(paths.database(data)) as archive:
            names = archive.game(game)[1].players
    word, known = folded(outcome), [folded(name) for name in names]
    if word in known:
        _order(data, as_json, "win", player=known.index(word), game=game)
    elif word in _RESULT_WORDS:
        _order(data, as_json, "result", result=_RESULT_WORDS[word], game=game)
    else:
        raise BoardctlError(f"{outcome!r} is not {names[0]}, {names[1]}, 1-0, 0-1, draw or *")


@click.command()
@data_option
@json_option
def undo(data: Path, as_json: bool) -> None:
    """Undo the last result, until the next game has a move."""
    _order(data, as_json, "undo")


COMMANDS: list[click.Command] = [status, players, match, clock, variant, result, undo]
