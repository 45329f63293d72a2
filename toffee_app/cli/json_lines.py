"""What --json prints: one value a line."""

import json
import sys

import click
import msgspec

from parsers.model import Conversation, Turn

# JSON allows these unescaped, but many programs would take them for the end of the line.
_LINE_BREAKS = [(chr(code).encode(), b"\\u%04x" % code) for code in (0x85, 0x2028, 0x2029)]

json_option = click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each.")


def show_json(value: object) -> None:
    """ASCII only, so that no character of a conversation can be taken for a line end or a terminal escape."""
    click.echo(json.dumps(msgspec.to_builtins(value)))


def show_conversation(conversation: Conversation) -> None:
    """With every field, and as UTF-8, which is several times faster for a whole export."""
    fields = msgspec.structs.asdict(conversation)
    fields["turns"] = [_turn_fields(turn) for turn in conversation.turns]
    line = msgspec.json.encode(fields)
    for character, escape in _LINE_BREAKS:
        line = line.replace(character, escape)
    sys.stdout.buffer.write(line + b"\n")


def _turn_fields(turn: Turn) -> dict[str, object]:
    fields = msgspec.structs.asdict(turn)
    fields["tool"] = turn.tool and msgspec.structs.asdict(turn.tool)
    fields["code_blocks"] = [
        {"language": block.language, "title": block.title, "purpose": block.purpose, "code": block.code}
        for block in turn.code_blocks
    ]
    return fields
