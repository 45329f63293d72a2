"""The API, flags, JSON fields and MCP tools may grow. Nothing that was released may go or be renamed."""

import pytest

from docs.make_commands import commands
from tests.toffee_app.compatibility.surface import JSON_EXAMPLES, PARTS, released


@pytest.mark.parametrize("part", PARTS)
def test_nothing_released_is_gone(used_home, part):
    promised = {fact for fact in released() if fact.startswith(f"{part} ")}
    assert promised
    assert sorted(promised - set(PARTS[part]())) == []


def test_every_command_with_json_has_an_example():
    with_json = {name for name, context in commands() if any("--json" in each.opts for each in context.command.params)}
    assert with_json == {f"toffee {name}" for name in JSON_EXAMPLES}
