"""Several chats in one hand-off: the newer wins, and the text says which that is."""

import pytest

from bundles.render import render
from parsers.fences import fenced
from pipeline.run import extract
from pipeline.stages.bundle import assemble
from tests.chats import chat

pytestmark = pytest.mark.usefixtures("even_scores")

CART = "def total(cart):\n    prices = [line.price for line in cart.lines]\n    return sum(prices) * {}"


def merged(older, newer):
    """The newer is given first."""
    chats = chat(*newer, id="new", title="New", updated=2), chat(*older, id="old", title="Old", updated=1)
    return assemble(list(map(extract, chats)))


def decided(bundle):
    return [line for line in render(bundle).split("\n") if "DECIDED" in line]


def test_the_text_says_which_is_newer_and_stops_where_that_one_did():
    text = render(merged(["Which flour?"], ["Which oven?", "A stone oven."]))
    assert "(chats oldest first, and the later wins: A: Old; B: New)" in text
    assert "## Conversation\n[A0] Me: Which flour?\n## Where we stopped\n[B0] Me: Which oven?" in text
    assert "owed" not in text


def test_a_newer_decision_supersedes_the_one_that_it_turns_down():
    bundle = merged(["Let's use MongoDB.", "OK."], ["Let's use PostgreSQL instead of MongoDB.", "OK."])
    assert decided(bundle) == ["[B0] DECIDED: Let's use PostgreSQL instead of MongoDB, REJECTED: MongoDB"]
    assert [item.text for item in bundle.items if item.status == "superseded"] == ["Let's use MongoDB."]


def test_a_decision_that_a_newer_chat_reopens_is_no_longer_stated():
    assert decided(merged(["Let's use MongoDB.", "OK."], ["MongoDB keeps losing orders.", "Oh."])) == []


def test_a_repeat_is_stated_once():
    assert decided(merged(*[["Let's use MongoDB.", "OK."]] * 2)) == ["[B0] DECIDED: Let's use MongoDB."]


def test_a_broken_file_gives_way_to_its_fix():
    old, new = (f"Here is cart.py:\n\n{fenced(CART.format(rate), 'python')}" for rate in (1.18, 1.25))
    bundle = merged(["Write it.", old, "That doesn't work.", "Sorry."], ["Fix it.", new])
    assert [(item.label, item.text) for item in bundle.items if item.kind == "code"] == [("cart.py", CART.format(1.25))]
