"""The command line. Commands import what they need as they run, so that `status` starts quickly."""

from typing import Any

import click
from click.shell_completion import get_completion_class

from boardctl import __version__
from boardctl.cli import backup, doctor, phones, records, remote, run, traces
from boardctl.cli.common import complain
from boardctl.errors import BoardctlError

SECTIONS: dict[str, list[click.Command]] = {
    "Run the board": [run.run, run.demo],
    "Talk to the running board": [*remote.COMMANDS, phones.phones],
    "Read the records": [records.games, records.score, records.export],
    "Move to another Pi": [backup.backup, backup.restore],
    "Check the hardware": [doctor.doctor, doctor.calibrate],
    "Work with traces": [traces.replay, traces.simulate],
}


class _Boardctl(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly on this one
        except BoardctlError as error:
            complain(error)
        except OSError as error:
            complain(f"{error.filename}: {error.strerror}" if error.filename else error)
        raise click.exceptions.Exit(1)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, commands in {**SECTIONS, "Shell": [completion]}.items():
            with formatter.section(title):
                formatter.write_dl([(c.name or "", c.get_short_help_str(62)) for c in commands])


@click.group(cls=_Boardctl, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="boardctl", message="%(prog)s %(version)s")
def main() -> None:
    """A reed-switch chess board, clock and match scorewriter.

    To see it work without a board, run `boardctl demo`. The exit status is 0 for success, 1 for a
    failure and 2 for wrong usage.
    """


@main.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
def completion(shell: str) -> None:
    """Print the script for tab completion.

    For example: eval "$(boardctl completion bash)"
    """
    kind = get_completion_class(shell)
    assert kind
    click.echo(kind(main, {}, "boardctl", "_BOARDCTL_COMPLETE").source())


for section in SECTIONS.values():
    for command in section:
        main.add_command(command)
