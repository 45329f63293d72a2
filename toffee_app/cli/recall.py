"""`toffee recall`."""

import re
from datetime import datetime

import click

from toffee_app.agents.output.observations import Observation, ObservationStore
from toffee_app.cli.console import note, show
from toffee_app.cli.json_lines import json_option, show_json
from toffee_app.errors import ToffeeError
from toffee_app.system.locations import data_dir
from toffee_app.system.plural import counted


def _line_range(_context: click.Context, _option: click.Parameter, text: str | None) -> slice | None:
    if text is None:
        return None
    match = re.fullmatch(r"([1-9]\d{0,8})(?:([-:,])(\d{0,9}))?", text.strip())
    if not match or (match[3] and int(match[3]) < int(match[1])):
        raise click.BadParameter("give lines as 40-80, 40- or 40")
    first = int(match[1])
    return slice(first - 1, int(match[3]) if match[3] else None if match[2] else first)


@click.command("recall")
@click.argument("observation_id", metavar="[ID]", required=False)
@click.option("--lines", metavar="FROM-TO", callback=_line_range, help="Print only these lines of ID.")
@click.option("--search", "query", metavar="WORDS", default="", help="Find stored output, or lines of ID.")
@click.option(
    "--limit", metavar="N", type=click.IntRange(min=1), default=20, show_default=True, help="How many to list."
)
@json_option
@click.option("--clear", is_flag=True, help="Delete all stored output.")
def recall_command(
    observation_id: str | None, lines: slice | None, query: str, limit: int, as_json: bool, clear: bool
) -> None:
    """Print the full output behind an observation, with secrets redacted. Without ID, list the latest."""
    if clear and (observation_id or query):
        raise click.UsageError("--clear deletes everything, and takes no ID or --search.")
    if lines and (query or not observation_id):
        raise click.UsageError("--lines needs an ID, and no --search.")
    if as_json and observation_id:
        raise click.UsageError("--json is for the list: leave out the ID.")
    store = ObservationStore.within(data_dir())
    if clear:
        note(f"Deleted {counted(store.clear(), 'observation')}.")
    elif observation_id is None:
        found = store.search(query, limit=limit)
        for entry in found:
            _list(entry, query, as_json)
        if not found:
            note("No stored output matches." if query else "No output is stored yet.")
    elif observation := store.get(observation_id):
        _print_stored(observation, lines, query)
    else:
        raise ToffeeError(f"No observation {observation_id!r}; old ones are pruned. `toffee recall` lists the latest.")


def _print_stored(observation: Observation, lines: slice | None, query: str) -> None:
    if query:
        chosen = [f"{number}: {line}" for number, line in observation.matching_lines(query)]
    else:
        chosen = observation.lines()[lines or slice(None)]
    if not chosen:
        raise ToffeeError(f"No such line among the {len(observation.lines())} of {observation.id}.")
    show("\n".join(chosen))


def _list(observation: Observation, query: str, as_json: bool) -> None:
    from toffee_app.agents.output.squeeze.text import clip

    hits = [(number, clip(line.strip())) for number, line in observation.matching_lines(query)[:3]] if query else []
    if as_json:
        record = {
            "id": observation.id,
            "created": observation.created,
            "command": observation.command,
            "exit_code": observation.exit_code,
            "directory": observation.directory,
            "matches": [{"line": number, "text": line} for number, line in hits],
        }
        show_json(record)
        return
    status = "" if observation.exit_code is None else f"exit {observation.exit_code}  "
    command = clip(" ".join(observation.command.split()), 80) or "(squeezed)"
    show(f"{observation.id}  {datetime.fromtimestamp(observation.created):%Y-%m-%d %H:%M}  {status}{command}")
    for number, line in hits:
        show(f"  {number}: {line}")
