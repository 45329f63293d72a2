"""The command group. A command's module is imported only when it runs, so `--help` starts at once."""

from importlib import import_module
from typing import Any

import click

from toffee_app.cli.failures import explained, prepare_streams

# heading -> command -> (its module in toffee_app.cli, summary). The module defines `<command>_command`.
SECTIONS = {
    "Hand over": {
        "pack": ("pack", "Turn a conversation into the text to paste"),
        "ask": ("ask", "Print the request that gets a summary from the old chat"),
        "turns": ("turns", "Print turns that a hand-off cut"),
        "inject": ("inject", "Verify a bundle and print its text"),
        "verify": ("verify", "Check a bundle's signature"),
        "check": ("check", "Check a bundle against its conversation"),
        "rate": ("rate", "Record whether the next chat understood"),
        "read": ("read", "Show the conversations in an export"),
        "ui": ("ui", "Open the terminal app (the default)"),
    },
    "History": {
        "import": ("library", "Add exports to the library"),
        "list": ("library", "List the library"),
        "show": ("library", "Print one conversation"),
        "delete": ("library", "Remove conversations from the library"),
        "search": ("search", "Search the library"),
        "rooms": ("search", "Browse the library by topic"),
        "distil": ("distil", "Reduce each exchange to its core"),
        "memory": ("memory", "Keep what lasts, by project"),
    },
    "Coding agents": {
        "connect": ("connect", "Install hooks and the MCP server in an agent"),
        "run": ("observe", "Run a command and shorten its output"),
        "squeeze": ("observe", "Shorten tool output from stdin"),
        "recall": ("recall", "Print the full output behind an observation"),
        "mcp": ("mcp", "Serve Toffee over MCP"),
    },
    "Set-up": {
        "bookmarklet": ("bookmarklet", "Get the bookmark that saves an open chat in one click"),
        "keys": ("keys", "Export, import and rotate signing keys"),
        "completion": ("completion", "Print the shell completion script"),
    },
}
COMMANDS = {name: entry for section in SECTIONS.values() for name, entry in section.items()}


class ToffeeGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = import_module(f"toffee_app.cli.{COMMANDS[cmd_name][0]}")
        command: click.Command = getattr(module, f"{cmd_name}_command")
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not ctx.resilient_parsing and (not args or self._is_source(ctx, args[0])):
            args = ["ui", *args]
        prepare_streams()
        with explained():  # --help prints from here
            return super().parse_args(ctx, args)

    def _is_source(self, ctx: click.Context, word: str) -> bool:
        if word in COMMANDS or (word.startswith("-") and word != "-"):
            return False
        from difflib import get_close_matches
        from pathlib import Path

        if (meant := get_close_matches(word, COMMANDS, n=1, cutoff=0.75)) and not Path(word).exists():
            ctx.fail(f"No such command {word!r}. Did you mean {meant[0]!r}?")
        return True

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, section in SECTIONS.items():
            with formatter.section(heading):
                formatter.write_dl([(name, summary) for name, (_, summary) in section.items()])

    def invoke(self, ctx: click.Context) -> Any:
        with explained():
            return super().invoke(ctx)


@click.group(cls=ToffeeGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="toffee")
def cli() -> None:
    """Carry an AI conversation into the next chat.

    With no command, or with only a SOURCE (an export, a saved chat or a library id), opens the terminal app.
    """
