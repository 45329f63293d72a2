"""The `toffee` command. Hooks run after every tool call of an agent, so they skip every dependency."""

import sys


def main() -> None:
    if sys.argv[1:2] == ["hook"]:
        from toffee_app.agents.hooks.main import main as hook

        hook(sys.argv[2:])
        return
    from toffee_app.cli.main import cli

    cli(prog_name="toffee")
