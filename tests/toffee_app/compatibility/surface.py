"""What programs and scripts can rely on, as one fact a line. surface.txt holds the facts that have been released.

Before a release, add the new ones:  python -m tests.toffee_app.compatibility.surface
"""

import asyncio
import inspect
import json
import os
import tempfile
from pathlib import Path

import click
import msgspec
from click.testing import CliRunner

import toffee_app
from bundles.schema import json_schema
from docs.make_commands import commands
from tests.toffee_app.released import copy_home
from toffee_app.cli.main import cli

RELEASED = Path(__file__).with_name("surface.txt")

# Run on the first release's data folder, these show every field of every --json output.
JSON_EXAMPLES = {
    "read": [["cafe"], ["session"]],
    "show": [["cafe"], ["session"]],
    "list": [[]],
    "search": [["sign", "--kind", "fact"], ["receipt"]],
    "rooms": [[]],
    "distil": [["session"]],
    "memory list": [[], ["shop", "--history"]],
    "recall": [["--search", "receipt"]],
}


def api():
    for name in toffee_app.__all__:
        value = getattr(toffee_app, name)
        yield f"api {name}"
        if inspect.isfunction(value):
            yield from _signature(name, value)
        elif isinstance(value, tuple):
            yield from (f"api {name} holds {member.__name__}" for member in value)
        elif issubclass(value, Exception):
            yield from (f"api {name} extends {base.__name__}" for base in value.__mro__[1:-2])
        elif issubclass(value, msgspec.Struct):
            yield from _signature(name, value)
            yield from _members(name, value)
        else:
            yield from _signature(name, value)
            yield from _members(name, value())


def _members(owner, value):
    for name in dir(value):
        if not name.startswith("_"):
            yield f"api {owner}.{name}"
            if inspect.isroutine(member := getattr(value, name)):
                yield from _signature(f"{owner}.{name}", member)


def _signature(name, function):
    required = []
    for place, parameter in enumerate(inspect.signature(function).parameters.values()):
        if parameter.kind is parameter.VAR_POSITIONAL:
            yield f"api {name}(*{parameter.name})"
            continue
        if parameter.default is parameter.empty:
            required.append(parameter.name)
            yield f"api {name}({parameter.name})"
        else:
            yield f"api {name}({parameter.name}={parameter.default!r})"
        if parameter.kind is not parameter.KEYWORD_ONLY:
            yield f"api {name}({parameter.name}) in place {place}"
    yield f"api {name} requires only ({', '.join(required)})"


def flags():
    for name, context in commands():
        parameters = context.command.params
        yield f"command {name} requires only {sum(parameter.required for parameter in parameters)}"
        arguments = [parameter for parameter in parameters if isinstance(parameter, click.Argument)]
        for parameter in parameters:
            if parameter in arguments:
                subjects = [f"argument {arguments.index(parameter)}"]
            else:
                subjects = [f"{flag}{'' if parameter.is_flag else ' VALUE'}" for flag in parameter.opts]
            for subject in subjects:
                yield f"command {name} {subject}"
                if parameter.multiple or parameter.nargs == -1:
                    yield f"command {name} {subject} repeats"
                for choice in getattr(parameter.type, "choices", ()):
                    yield f"command {name} {subject} may be {choice}"


def json_fields():
    """Needs a copy of the first release's data folder as TOFFEE_HOME."""
    for name, examples in JSON_EXAMPLES.items():
        for number, arguments in enumerate(examples):
            result = CliRunner().invoke(cli, [*name.split(), *arguments, "--json"], catch_exceptions=False)
            for line in result.stdout.splitlines():
                yield from _fields(f"json {name} #{number} ", json.loads(line))


def _fields(path, value):
    if value is not None:
        yield f"{path}: {'number' if type(value) in (int, float) else type(value).__name__}"
    if isinstance(value, dict):
        for key, member in value.items():
            yield from _fields(f"{path}.{key}", member)
    elif isinstance(value, list):
        for member in value:
            yield from _fields(f"{path}[]", member)


def bundle_fields():
    for name, definition in json_schema()["$defs"].items():
        yield from _properties(f"bundle {name}", definition)


def mcp_tools():
    from toffee_app.agents.mcp_server import create_server

    for tool in asyncio.run(create_server(Path.cwd()).list_tools()):
        yield from _properties(f"mcp {tool.name}", tool.input_schema)


def _properties(owner, schema):
    yield f"{owner} requires only ({', '.join(sorted(schema.get('required', ())))})"
    for name, field in schema["properties"].items():
        yield f"{owner}.{name}: {field.get('type', 'any')}"
        yield from (f"{owner}.{name} may be {choice}" for choice in field.get("enum", ()))


PARTS = {"api": api, "command": flags, "json": json_fields, "bundle": bundle_fields, "mcp": mcp_tools}


def released():
    return set(RELEASED.read_text(encoding="utf-8").splitlines())


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["TOFFEE_HOME"] = str(copy_home(Path(folder, "home")))
        facts = released().union(*(part() for part in PARTS.values()))
    RELEASED.write_text("".join(f"{fact}\n" for fact in sorted(facts)), encoding="utf-8")
