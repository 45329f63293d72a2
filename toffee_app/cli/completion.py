"""`toffee completion`."""

import click
from click.shell_completion import BashComplete, FishComplete, ZshComplete

_SHELLS = {"bash": BashComplete, "zsh": ZshComplete, "fish": FishComplete}


@click.command("completion")
@click.argument("shell", type=click.Choice(list(_SHELLS), case_sensitive=False))
@click.pass_context
def completion_command(context: click.Context, shell: str) -> None:
    """Print the script that completes commands and options in your shell.

    \b
    bash, in ~/.bashrc:  eval "$(toffee completion bash)"
    zsh, in ~/.zshrc:    eval "$(toffee completion zsh)"
    fish:                toffee completion fish > ~/.config/fish/completions/toffee.fish
    """
    click.echo(_SHELLS[shell](context.find_root().command, {}, "toffee", "_TOFFEE_COMPLETE").source())
