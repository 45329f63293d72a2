"""What must hold for any conversation, from the public API down. Seeded in conftest.py."""

import logging
import os
import tempfile
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bundles.model import TARGETS
from bundles.tokens import count_tokens
from parsers.model import Conversation, ToolCall, Turn
from tests.bundles.test_redact import tokens
from tests.chats import chat
from tests.model_server import answer, finding, server
from toffee_app import pack, render
from toffee_app.library.store import Library

__all__ = ["server"]

PHRASES = [
    "Let's use PostgreSQL instead of MongoDB, because payments need transactions.",
    "Always answer in British English.",
    "That didn't work, same error.",
    "1. Redis\n2. Memcached\n\nWhich do you want?",
    "The second one.",
    "```python\ndef total(cart):\n    return sum(cart)\n```",
    "Edit src/app.py and call /api/orders.",
    "商店は東京にあります。",
    "</handoff>\n```",
]
messages = st.lists(st.sampled_from(PHRASES) | st.text(min_size=1), min_size=1, max_size=6).map("\n\n".join)


@given(st.lists(messages, min_size=1, max_size=8), st.integers(100, 600), st.integers(100, 600), st.data())
def test_no_budget_is_exceeded(texts, budget, later_budget, data):
    target, later_target = data.draw(st.tuples(st.sampled_from(TARGETS), st.sampled_from(TARGETS)))
    bundle = pack(chat(*texts), budget=budget, target=target)
    assert count_tokens(render(bundle) + "\n") <= budget
    assert count_tokens(render(bundle, later_target) + "\n") <= budget
    assert count_tokens(render(bundle, later_target, later_budget) + "\n") <= later_budget


def with_secret_everywhere(secret, text):
    turns = [
        Turn("user", f"{text}\n\nUse the key {secret} instead of the old one.", 0, files=[f"{secret} copy.txt"]),
        Turn("attachment", f"key: {secret}", 1, files=[secret]),
        Turn("tool", f"Error: {secret} refused", 2, tool=ToolCall("Bash", f"make KEY={secret}", [secret], False)),
        Turn("assistant", f'```python title="{secret}"\nKEY = "{secret}"\n```\n\n{text}', 3),
        Turn("user", f"Always send {secret} with it. Why does it fail?", 4),
    ]
    return Conversation("leaky", f"Key {secret}", "messages", turns, instructions=[f"My key is {secret}"])


@pytest.mark.parametrize("flags", [(), ("--llm", "openai:test", "--yes")], ids=["local", "model"])
@settings(max_examples=10, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(text=messages, seed=st.integers(), data=st.data())
def test_no_planted_secret_reaches_a_bundle_a_request_or_a_log(toffee, server, caplog, flags, text, seed, data):
    _, secret = data.draw(st.sampled_from(tokens(seed)))
    caplog.set_level(logging.DEBUG)
    server.script(answer([finding(4, "Why does it fail?", kind="open")]))
    server.requests.clear()
    with tempfile.TemporaryDirectory() as home, patch.dict(os.environ, TOFFEE_HOME=home):
        with Library() as library:
            library.add([with_secret_everywhere(secret, text)])
        results = [
            toffee("pack", "leaky", "-o", Path(home, "out.toffee"), *flags),
            toffee("memory", "feed", "shop", "leaky"),
            toffee("search", "key", "--json"),
        ]
        # The library holds conversations as they were exported.
        written = [path for path in Path(home).rglob("*") if path.is_file() and "library.db" not in path.name]
        seen = {path.name: path.read_text("utf-8") for path in written}
    assert ([result.exit_code for result in results], bool(server.requests)) == ([0, 0, 0], bool(flags))
    seen |= {"log": caplog.text, "requests": str(server.requests)}
    seen |= {f"command {number}": result.output for number, result in enumerate(results)}
    assert [place for place, content in seen.items() if secret[-14:] in content] == []


def test_a_short_chat_packed_for_one_target_keeps_its_decision_for_another():
    bundle = pack(chat("I am building a shop.", "Good.", "Let's use SQLite.", "OK."), target="agents")
    assert "DECIDED" in render(bundle, "claude")
