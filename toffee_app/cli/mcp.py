"""`toffee mcp`."""

from importlib.util import find_spec
from pathlib import Path

import click

from toffee_app.errors import ToffeeError


@click.command("mcp")
def mcp_command() -> None:
    """Serve Toffee to an agent over MCP, on stdin and stdout.

    The tools are search, get_bundle, recall, remember, start_focus, complete_focus and hand_off. The project is the
    current directory. `toffee connect AGENT` registers the server.
    """
    if find_spec("mcp") is None:
        raise ToffeeError("The MCP server needs the `mcp` extra. Install Toffee again, as toffee[mcp].")
    from toffee_app.agents.mcp_server import create_server

    create_server(Path.cwd()).run()
