"""The public API, as docs/api.md shows it."""

import io

import pytest

import toffee_app
from bundles.model import TARGETS
from bundles.tokens import count_tokens
from tests.chats import chat
from toffee_app import Bundle, Item, ToffeeError, pack, read, render

CHATS = [chat("Which wood?", "Larch.", id="a"), chat("Which nails?", "Copper.", id="b")]


def test_dir_lists_the_public_names():
    assert dir(toffee_app) == sorted(toffee_app.__all__)


@pytest.mark.parametrize("collection", [list, tuple, iter, read])
def test_any_iterable_of_conversations_is_a_source(collection):
    assert [source.id for source in pack(collection(CHATS), conversation="b").sources] == ["b"]


@pytest.mark.parametrize(
    ("source", "advice"),
    [(io.StringIO("You: hi"), "binary stream"), (b"You: hi", "binary stream"), (["a.json"], "one by one")],
)
def test_a_source_of_the_wrong_type_gets_advice(source, advice):
    with pytest.raises(TypeError, match=advice):
        pack(source)


def test_a_model_can_be_named():
    with pytest.raises(ToffeeError, match="ollama"):
        pack(CHATS[0], model="nobody:nothing")


@pytest.mark.parametrize("target", TARGETS)
def test_render_keeps_to_a_new_budget(target):
    items = [Item(kind="decision", text=f"Keep table {n} in region {n * 7}", score=1 / n) for n in range(1, 41)]
    bundle = Bundle(title="Tables", items=items)
    assert count_tokens(render(bundle, target, budget=150)) <= 150 < count_tokens(render(bundle, target))


def test_render_refuses_an_unknown_target():
    with pytest.raises(ToffeeError, match="one of"):
        render(Bundle(title="Tables"), "chat-gpt")


def test_show_prints_the_json_that_read_does(used_home, toffee):
    assert toffee("show", "session", "--json").stdout == toffee("read", "session", "--json").stdout != ""


def test_turns_of_the_wrong_type_get_advice():
    with pytest.raises(TypeError, match="range or a slice"):
        pack(io.BytesIO(b"You: hi\n\nAI: Hello."), turns=(0, 1))
