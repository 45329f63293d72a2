"""The `toffee` command. Hooks run after every tool call of an agent, so they skip every dependency."""

import sys


def main() -> None:
    if sys.argv[1:2] == ["hook"]:
        from toffee_app.agents.hooks.main import main as hook

        hook(sys.argv[2:])
        return
    from toffee_app.cli.main import cli
    from toffee_app.system import host

    arguments = sys.argv[1:]
    if host.WINDOWS:
        from toffee_app.cli.windows_paths import expanded

        arguments = expanded(cli, arguments)
    # Given its arguments, click does not expand them itself, which on Windows it does to all, quoted or not.
    cli(arguments, prog_name="toffee")
