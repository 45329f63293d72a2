import asyncio
import json
import os

import pytest

from tests.parsers.agents.logs import assistant, claude, lines, user
from toffee_app.agents.connect.agents import server_entry
from toffee_app.agents.hooks.context import session_context
from toffee_app.agents.output.observations import ObservationStore

mcp = pytest.importorskip("mcp")


def test_every_tool_through_the_real_client_over_stdio(project, toffee, toffee_home):
    key = "sk-ant-" + "api03-" + "Zx9Qw3Er" * 6
    for number in range(7):
        prompt = user(f"Let's use PostgreSQL instead of MongoDB for shop {number}. The key is {key}")
        (project / f"{number}.jsonl").write_text(lines(claude(prompt, assistant("Done."), session=f"shop{number}")))
    assert toffee("import", project).exit_code == 0
    assert toffee("pack", "shop3", "-o", "shop.toffee").exit_code == 0
    (project / "changed.toffee").write_text(
        (project / "shop.toffee").read_text("utf-8").replace("Post", "Mock"), "utf-8"
    )
    output = "\n".join(f"row {number} of the build" for number in range(1, 4001))
    observation = ObservationStore(toffee_home / "observations").add(output, command="make", directory=str(project))

    async def use(client):
        async def call(tool, fails=False, **arguments):
            result = await client.call_tool(tool, arguments)
            assert result.is_error == fails, result.content
            assert key not in result.content[0].text
            return result.content[0].text

        tools = {tool.name: tool.annotations.read_only_hint for tool in (await client.list_tools()).tools}
        reading, writing = ["search", "get_bundle", "recall"], ["remember", "start_focus", "complete_focus", "hand_off"]
        assert tools == dict.fromkeys(reading, True) | dict.fromkeys(writing, False)

        hits = [json.loads(line) for line in (await call("search", query='postgresql "(')).splitlines()]
        assert len(hits) == 5
        assert len((await call("search", query="postgresql", limit=2)).splitlines()) == 2
        assert "PostgreSQL" in await call("get_bundle", conversation=hits[0]["conversation"])
        assert "PostgreSQL" in await call("get_bundle", conversation="shop.toffee")
        assert "changed" in await call("get_bundle", fails=True, conversation="changed.toffee")
        assert "~" not in await call("get_bundle", fails=True, conversation="~/absent.toffee")
        assert "No conversation" in await call("get_bundle", fails=True, conversation="nothing like it")

        assert observation.id in await call("recall", query="build")
        first, _, last_line = (await call("recall", id=observation.id)).rpartition("\n")
        rest = await call("recall", id=observation.id, from_line=int(last_line.strip("]").partition("=")[2]))
        assert output.startswith(f"{first}\n{rest[:20]}")
        assert await call("recall", id=observation.id, query="3999") == "3999: row 3999 of the build"
        assert "No observation" in await call("recall", fails=True, id="../keys")

        await call("remember", text="Deploys go through staging", kind="decision")
        await call("start_focus", topic="The slow checkout")
        await call("complete_focus", learned="The index on orders is missing", tried="A bigger pool")
        assert "empty" in await call("complete_focus", fails=True, learned=" ")

    async def session():
        server = mcp.StdioServerParameters(**server_entry() | {"env": dict(os.environ), "cwd": project})
        async with mcp.Client(server, read_timeout_seconds=120) as client:
            await use(client)

    asyncio.run(session())
    context = session_context(project)
    assert all(text in context for text in ("through staging", "slow checkout", "index on orders"))
