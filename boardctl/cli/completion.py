"""Tab completion."""

import click
from click.shell_completion import get_completion_class


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
def completion(shell: str) -> None:
    """Print the script for tab completion.

    For example: eval "$(boardctl completion bash)"
    """
    kind = get_completion_class(shell)
    assert kind
    main = click.get_current_context().find_root().command
    click.echo(kind(main, {}, "boardctl", "_BOARDCTL_COMPLETE").source())
