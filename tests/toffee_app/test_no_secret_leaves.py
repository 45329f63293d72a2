"""A secret that is named once, or hidden by the person, is in nothing that Toffee gives out."""

import json
import random

import pytest

from benchmarks.secrets_set import filled
from parsers.model import Conversation, ToolCall, Turn
from tests.model_server import answer, server  # noqa: F401
from toffee_app.agents.mcp_server import Tools
from toffee_app.library.store import Library

NAMINGS = [
    "My .env has DB_PASSWORD=‹pw› and the host is db.internal.",
    'conn = pymysql.connect("db.internal", "shop", "‹strong›", "orders")',
    "here is the key:⏎```⏎‹hex›⏎```",
    "my app password is ‹app› and it fails",
    "I pasted ‹key› into the box.",
    "The gate opens to ‹word› as ever.",  # no rule finds this one, so the person hides it
]
REPEATS = [
    ("Let's use {} for the staging replica, because it is simpler.", "Done. The staging replica uses {} now."),
    ("What do I type at the replica prompt?", "At the replica prompt, type {} exactly, with no quotes."),
    ("Write the replica script.", "Here is `replica.py`:\n\n```python\ndef start():\n    return run('{}')\n```"),
    ("Always put {} first in the replica notes.", "I will."),
    ("I tried {} on the replica and it failed.", "Then `{}` is not the replica's value."),
]


def conversation_with(naming, seed):
    """The secret is named in one turn, and repeated bare in turns far before and after it, and in every other part."""
    (named,), (secret,) = filled(naming, seed)
    chance = random.Random(seed)
    exchanges = [[text.format(secret) for text in pair] for pair in REPEATS]
    exchanges.append([named, "Check that the user exists. " + "Read the server's log as well. " * 150])
    chance.shuffle(exchanges)
    turns = []
    for prompt, reply in exchanges:
        turns.append(Turn("user", prompt, len(turns)))
        turns.append(Turn("assistant", reply, len(turns)))
    turns[0].files = [f"{secret}.png"]
    turns.append(
        Turn("tool", f"ok {secret}", len(turns), tool=ToolCall("shell", f"make {secret}", [f"{secret}.py"], True))
    )
    turns.append(Turn("assistant", "The replica runs.", len(turns)))
    return Conversation("chat", f"Replica {secret}", "chatgpt", turns, instructions=[f"Know {secret}"]), secret


@pytest.mark.parametrize(("seed", "naming"), list(enumerate(NAMINGS)))
def test_no_output_holds_the_secret(toffee, tmp_path, server, seed, naming):  # noqa: F811
    conversation, secret = conversation_with(naming, seed)
    with Library() as library:
        library.add([conversation])
        if "‹word›" in naming:
            # What was drawn from the conversation before the correction must not keep the value either.
            assert secret in toffee("search", "replica").output
            toffee("memory", "feed", "shop", "chat")
            library.hide("chat", secret)
    bundle, transcript, context = (tmp_path / name for name in ("out.toffee", "transcript.md", "AGENTS.md"))
    outputs = {}
    for command in (
        ("pack", "chat", "-o", bundle, "--transcript", transcript),
        ("pack", "chat", "--budget", "400", "--into", context),
        ("inject", bundle, "--budget", "100%"),
        ("verify", bundle),
        ("check", bundle),
        ("turns", "chat", "0:14"),
        ("search", "replica"),
        ("search", "replica", "--json", "--mode", "verbatim"),
        ("distil", "chat"),
        ("distil", "chat", "--json"),
        ("rooms", "--all"),
        ("memory", "feed", "shop", "chat"),
        ("memory", "show", "shop"),
    ):
        result = toffee(*command)
        assert result.exit_code == 0, (command, result.output)
        outputs[command] = result.output
    server.script(answer([]))
    for command in (("pack", "chat"), ("check", bundle), ("distil", "chat"), ("memory", "feed", "depot", "chat")):
        server.requests.clear()
        model = f"openai:{command[0]}"  # one each, or a cached reply would stand in for the request
        outputs[*command, "--llm"] = toffee(*command, "--llm", model, "--yes").output
        assert server.requests, (command, outputs[*command, "--llm"])
        outputs[command[0], "requests"] = json.dumps([request.body for request in server.requests])
    tools = Tools(tmp_path)
    outputs["mcp search"], outputs["mcp bundle"] = tools.search("replica", 20), tools.get_bundle("chat")
    outputs |= {path.name: path.read_text(encoding="utf-8") for path in (bundle, transcript, context)}
    pieces = [secret[start : start + 8].lower() for start in range(len(secret) - 7)]
    assert [way for way, text in outputs.items() if any(piece in text.lower() for piece in pieces)] == []
    for way in ("mcp search", "mcp bundle", "out.toffee", "transcript.md", ("search", "replica"), ("pack", "requests")):
        assert "[REDACTED:" in outputs[way], way
