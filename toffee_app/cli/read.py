"""`toffee read`: what Toffee finds in a source, before any stage runs."""

import sys
from datetime import UTC, datetime

import click
import msgspec

from parsers.model import Conversation, Turn
from toffee_app.cli.console import show
from toffee_app.sources import read

# JSON allows these unescaped, but many programs would take them for the end of the line.
_LINE_BREAKS = [(chr(code).encode(), b"\\u%04x" % code) for code in (0x85, 0x2028, 0x2029)]


@click.command()
@click.argument("source")
@click.option("--json", "as_json", is_flag=True, help="Print each conversation in full, as one line of JSON.")
def read_command(source: str, as_json: bool) -> None:
    """Show the conversations in SOURCE: a file, a zip, a folder, - for stdin, or an id in the library."""
    for conversation in read(source):
        if as_json:
            sys.stdout.buffer.write(_json_line(conversation))
        else:
            show(_listing(conversation))
    sys.stdout.flush()


def _json_line(conversation: Conversation) -> bytes:
    fields = msgspec.structs.asdict(conversation)
    fields["turns"] = [_turn_fields(turn) for turn in conversation.turns]
    line = msgspec.json.encode(fields)
    for character, escape in _LINE_BREAKS:
        line = line.replace(character, escape)
    return line + b"\n"


def _turn_fields(turn: Turn) -> dict[str, object]:
    fields = msgspec.structs.asdict(turn)
    fields["code_blocks"] = [
        {"language": block.language, "title": block.title, "purpose": block.purpose, "code": block.code}
        for block in turn.code_blocks
    ]
    return fields


def _listing(conversation: Conversation) -> str:
    when = conversation.updated or conversation.created
    day = f"{datetime.fromtimestamp(when, UTC):%Y-%m-%d}" if when else "no date"
    turns = f"{len(conversation.turns)} turn{'s' * (len(conversation.turns) != 1)}"
    return f"{conversation.title}\n  {conversation.platform}, {day}, {turns}, id {conversation.id}"
