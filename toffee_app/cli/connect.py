"""`toffee connect`."""

import sys
from importlib.util import find_spec
from pathlib import Path

import click

from toffee_app.agents.connect.agents import AGENTS, COMMAND, setup_of
from toffee_app.cli.console import note, show
from toffee_app.errors import ToffeeError


@click.command("connect")
@click.argument("agent", type=click.Choice(AGENTS, case_sensitive=False))
@click.option("--project", "here", is_flag=True, help="For this directory only, not for all your projects.")
@click.option("--run-hint", is_flag=True, help="Also add a line that asks the agent to use `toffee run`.")
@click.option("--undo", is_flag=True, help="Remove what was installed.")
@click.option("--dry-run", is_flag=True, help="Only show the change.")
@click.option("--yes", "-y", is_flag=True, help="Make the change without asking.")
def connect_command(agent: str, here: bool, run_hint: bool, undo: bool, dry_run: bool, yes: bool) -> None:
    """Install Toffee's hooks, MCP server and /toffee-handoff command in a coding agent.

    The change is shown first. Your other settings stay as they are, and no permission is granted.
    """
    from toffee_app.agents.connect.install import plan

    project, server = Path.cwd() if here else None, find_spec("mcp") is not None
    changes = plan(agent, project=project, server=server, run_hint=run_hint, undo=undo)
    if not server and not undo:
        note("The MCP server is left out: install Toffee with its `mcp` extra, and connect again.")
    if not changes:
        scope = "for this project" if here else "for all projects"
        note(f"{agent} is {'not' if undo else 'already'} connected {scope}; there is nothing to change.")
        return
    for change in changes:
        show(change.diff())
    for warning in filter(None, (change.warning for change in changes)):
        note(warning)
    if dry_run:
        return
    if not yes and not _confirmed():
        raise ToffeeError("Nothing was changed. Answer y, or add --yes, to make this change.")
    for change in changes:
        change.apply()
    if undo:
        note(f"Disconnected {agent}. The library and the stored output are untouched.")
    else:
        note(f"Connected {agent}. {setup_of(agent, project).next_step}")
        if server:
            note(f"To hand a session over, type {'$' if agent == 'codex' else '/'}{COMMAND} in it.")
        note(f"To undo it: toffee connect {agent}{' --project' * here} --undo")


def _confirmed() -> bool:
    try:
        return sys.stdin is not None and click.confirm("Make this change?", err=True)
    except click.Abort:
        note("")
        return False
