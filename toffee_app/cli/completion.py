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
    script = _SHELLS[shell](context.find_root().command, {}, "toffee", "_TOFFEE_COMPLETE").source()
    click.echo(script.encode())  # as text it would get CRLF on Windows, which no shell takes
