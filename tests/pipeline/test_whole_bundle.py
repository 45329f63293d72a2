"""What holds of a bundle as a whole: its size, its focus, its provenance, and that it is the same every time."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from bundles.model import TARGETS, Bundle
from bundles.render import render
from bundles.tokens import count_tokens
from pipeline.run import extract
from pipeline.stages.bundle import assemble
from pipeline.text.words import words_of
from tests.chats import chat
from tests.pipeline.bakery import BAKERY
from tests.pipeline.reading import after, found, last_request, packed, picked, session

SUPPLIES = ["flour", "butter", "yeast", "sugar", "almonds", "raisins", "cocoa", "honey", "vanilla", "cinnamon"]
PRICES = [f"Lot{at} of {name} costs {at}7 euros at depot{at}." for at, name in enumerate(SUPPLIES)]


@pytest.mark.usefixtures("even_scores")
@pytest.mark.parametrize("supply", ["butter", "cocoa", "cinnamon"])
def test_focus_brings_its_subject_into_a_tight_budget(supply):
    conversation = after(*(message for fact in PRICES for message in (fact, "Go on.")))
    text = packed(conversation, budget=130, focus=f"the price of {supply}")
    assert PRICES[SUPPLIES.index(supply)] in text
    assert sum(fact in text for fact in PRICES) < len(PRICES) / 2


def test_focus_only_tilts():
    plain, focused = (
        {item.id: item.score for item in extract(chat(*BAKERY), focus=focus).items if item.kind == "decision"}
        for focus in ("", "Celery")
    )
    assert plain.keys() == focused.keys()
    assert {(focused[key] > plain[key], focused[key] == plain[key]) for key in plain} == {(True, False), (False, True)}


def test_a_focus_that_matches_nothing_changes_nothing():
    assert packed(chat(*BAKERY), focus="zeppelin") == packed(chat(*BAKERY))


@pytest.mark.usefixtures("even_scores")
@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("messages", [("What do supplies cost?", "\n".join(PRICES)), BAKERY], ids=["facts", "choices"])
def test_a_short_chat_is_never_longer_than_itself_plus_the_header(messages, target):
    header = count_tokens(render(Bundle(title="A chat"), target))
    assert count_tokens(packed(chat(*messages), 4000, target)) <= header + sum(map(count_tokens, messages))


def test_room_is_never_filled_with_pleasantries_or_repeats():
    chatter = ("Thanks!", "You're welcome! I hope this helps. Backups run nightly at 02:00 on host db1.")
    text = packed(chat(*BAKERY, "Done.", *chatter * 40), budget=8000)
    assert not {"thanks", "welcome", "hope"} & set(words_of(text))
    assert text.count("Backups run nightly") <= 1


def test_more_room_than_is_needed_changes_nothing():
    assert packed(chat(*BAKERY), budget=3000) == packed(chat(*BAKERY), budget=100_000)


@pytest.mark.parametrize("messages", [(), ("",), (" \n", "\n"), ("👍", "👍"), ("```\n```", "---")])
def test_a_chat_with_no_words_gives_the_bare_header(messages):
    assert packed(chat(*messages)) == render(Bundle(title="A chat"))


def test_the_same_items_whatever_the_hash_seed():
    script = (
        "from msgspec import json; from pipeline.stages.bundle import assemble; from pipeline.run import extract\n"
        "from tests.chats import chat; from tests.pipeline.bakery import BAKERY; import sys\n"
        "bundle = assemble([extract(chat(*BAKERY), focus='refund queue')], budget=300)\n"
        "sys.stdout.buffer.write(json.encode(bundle.items))"
    )
    outputs = {
        subprocess.check_output(
            [sys.executable, "-c", script], cwd=Path(__file__).parents[2], env={**os.environ, "PYTHONHASHSEED": seed}
        )
        for seed in ("0", "1", "77")
    }
    assert len(outputs) == 1
    assert len(json.loads(outputs.pop())) > 5


@pytest.mark.usefixtures("even_scores")
def test_every_items_passages_hold_its_words():
    draft = extract(chat(*BAKERY))
    assert len({item.kind for item in draft.items}) == 8
    for item in draft.items:
        cited = " ".join(BAKERY[at.turn][at.start : at.end] for at in item.passages)
        own = " ".join([item.text, item.reason])
        for connective in ("TRIED:", "RESULT:", "I said:"):
            own = own.replace(connective, "")
        assert set(words_of(own)) <= set(words_of(cited)), item
        assert item.turns == sorted({at.turn for at in item.passages})


def test_assembling_leaves_the_draft_as_it_was():
    draft = extract(chat(*BAKERY))
    assemble([draft], budget=100)
    assert draft.items == extract(chat(*BAKERY)).items


@pytest.mark.parametrize(
    ("goal", "lead", "aside", "question"),
    [
        (
            "Fırınım için bir sipariş servisi yazıyorum.",
            "İki seçenek var:",
            "Bu işlev sepetteki bütün ürünlerin fiyatlarını toplar ve sonuca vergiyi ekler.",
            "Faturaları nasıl yedeklerim?",
        ),
        (
            "मैं अपनी बेकरी के लिए ऑर्डर सेवा बना रहा हूँ।",
            "दो विकल्प हैं:",
            "यह फ़ंक्शन टोकरी की सभी चीज़ों के दाम जोड़ता है और फिर उस पर कर लगाता है।",
            "बिलों का बैकअप कैसे लूँ?",
        ),
    ],
    ids=["Turkish", "Hindi"],
)
@pytest.mark.usefixtures("even_scores")
def test_structure_alone_serves_a_language_without_cues(goal, lead, aside, question):
    code = "# cart.py\ndef total(cart):\n    prices = [line.price for line in cart]\n    return sum(prices) * {}"
    old, new = (f"{aside}\n\n```python\n{code.format(rate)}\n```" for rate in (1.18, 1.25))
    conversation = chat(goal, f"{lead}\n\nA) PostgreSQL\nB) SQLite", "B", old, "1.25", new, question)
    [decision] = picked(conversation)
    assert (decision.text, decision.rejected) == ("SQLite", ["PostgreSQL"])
    assert (last_request(conversation).text, last_request(conversation).kind) == (question, "open")
    assert [item.label for item in found("code", conversation)] == ["cart.py"]
    text = packed(conversation)
    assert (goal in text, code.format(1.25) in text, "* 1.18" in text) == (True, True, False)


def test_a_short_chat_keeps_or_names_its_latest_code():
    old, new = (f"```python\n# cart.py\ndef total(cart):\n    return sum(cart) * {rate}\n```" for rate in (1.18, 1.25))
    goal, question = "Fırınım için bir sipariş servisi yazıyorum.", "Faturaları nasıl yedeklerim?"
    text = packed(chat(goal, "İki seçenek var:\n\nA) PostgreSQL\nB) SQLite", "B", old, "1.25", new, question))
    assert "## Latest work" in text


def test_a_short_chat_names_its_upload():
    conversation = session(("user", "What is in this picture?", {"files": ["shop front.png"]}), ("assistant", "Bread."))
    assert "[attach again] shop front.png" in packed(conversation, budget=200)


def test_a_one_question_chat_keeps_its_answer():
    answer = "Canberra has been the capital of Australia since 1913, not Sydney."
    assert "Canberra" in packed(chat("What is the capital of Australia?", answer))
