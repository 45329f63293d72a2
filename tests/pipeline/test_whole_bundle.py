"""What holds of a hand-off as a whole: its size, its parts, its provenance, and that it is the same every time."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from bundles.budget import CONTEXT_FILE_BYTES, DEFAULT_CEILING
from bundles.fit import item_cost
from bundles.model import TARGETS, Bundle
from bundles.render import render
from bundles.tokens import count_tokens
from bundles.wording import CUT, LEFT_OUT
from pipeline.run import extract
from pipeline.stages.bundle import assemble
from pipeline.text.words import words_of
from tests.chats import chat
from tests.pipeline.bakery import BAKERY
from tests.pipeline.reading import after, found, packed, session, textbook

SUPPLIES = ["flour", "butter", "yeast", "sugar", "almonds", "raisins", "cocoa", "honey", "vanilla", "cinnamon"]
PRICES = [f"Lot{at} of {name} costs {at}7 euros at depot{at}." for at, name in enumerate(SUPPLIES)]


def size(conversation):
    return sum(count_tokens(turn.content) for turn in conversation.turns)


def part(text, heading):
    return text.partition(f"\n## {heading}\n")[2].partition("\n## ")[0]


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize(
    "messages", [BAKERY, list(textbook(9)), ["Yes?", "No."] * 300], ids=["choices", "prose", "terse"]
)
def test_a_short_chat_goes_whole(messages, target):
    text = packed(chat(*messages), target=target)
    assert [line for message in messages for line in message.split("\n") if line not in text] == []
    assert f" {CUT}" not in text.split("\n", 2)[2]


@pytest.mark.usefixtures("even_scores")
@pytest.mark.parametrize("exchanges", [30, 200])
def test_a_longer_chat_gets_half_its_size_up_to_the_ceiling_and_keeps_every_prompt(exchanges):
    conversation = chat(*textbook(exchanges))
    text, room = packed(conversation), min(size(conversation) // 2, DEFAULT_CEILING)
    assert 0.97 * room < count_tokens(text) <= room
    assert all(f"[{2 * number}] Me: How does oven{number} work?" in text for number in range(exchanges))


def test_the_default_for_a_context_file_stays_within_its_size_limit():
    bundle = assemble([extract(chat(*textbook(200)))], target="agents")
    assert 0.9 * CONTEXT_FILE_BYTES < len(render(bundle).encode()) <= CONTEXT_FILE_BYTES


def test_room_is_not_filled_with_repeats():
    repeated = ("Thanks!", "Backups run nightly at 02:00 on the host db1, and are kept for thirty days in the cellar.")
    conversation = chat(*BAKERY, "Done.", *repeated * 300)
    text = packed(conversation)
    assert (text.count("Backups run nightly"), count_tokens(text) < size(conversation) * 0.45) == (1, True)


def test_work_is_not_said_to_be_left_out_while_there_is_room():
    code = "\n".join(f"def step_{number}(order):\n    return order.total * {number}" for number in range(40))
    conversation = after(*list(textbook(20))[1:], "Write steps.py.", f"Here is steps.py:\n\n```python\n{code}\n```")
    for budget in range(300, 1500, 100):
        text = packed(conversation, budget)
        assert LEFT_OUT not in text or count_tokens(text) + count_tokens(code) > budget
    assert code in text


def test_the_file_holds_no_more_than_twice_the_budget():
    bundle = assemble([extract(chat(*textbook(100)))], budget=1000)
    assert 1200 < sum(map(item_cost, bundle.items)) <= 2000


@pytest.mark.usefixtures("even_scores")
@pytest.mark.parametrize("option", ["emphasis", "next_step"])
@pytest.mark.parametrize("supply", ["butter", "cocoa"])
def test_what_the_person_wants_steers_the_cuts(supply, option):
    conversation = after(*(message for fact in PRICES for message in (fact, "And?")))
    text = packed(conversation, budget=190, **{option: f"the price of {supply}"})
    assert PRICES[SUPPLIES.index(supply)] in text
    assert sum(fact in text for fact in PRICES) < len(PRICES) / 2
    assert text.endswith(f"Next: the price of {supply}") == (option == "next_step")


def test_a_typed_list_of_rules_keeps_every_rule():
    rules = [f"{number}. Every {name} label shows its weight." for number, name in enumerate(SUPPLIES, 1)]
    text = packed(chat("Follow these rules:\n" + "\n".join(rules), "OK.", *textbook(30)), "25%")
    assert "\n".join(rules) in text


@pytest.mark.usefixtures("even_scores")
def test_in_a_very_long_chat_old_answers_give_way_and_old_prompts_stay():
    messages = list(textbook(200))
    text = packed(chat(*messages), 6000)
    assert all(prompt in text for prompt in messages[::2])
    answered = [number for number in range(200) if f"part{number}x" in text]
    assert min(answered) > 60


def test_a_turn_that_would_only_point_at_the_work_is_printed_only_after_its_prompt():
    code = "```python\n# till.py\ndef total(cart):\n    return sum(line.price for line in cart)\n```"
    bundle = assemble([extract(after("A till.", "Write it.", code, "Thanks.", "Enjoy."))])
    assert "[2] Me: Write it.\n[3] AI: (see Latest work)" in render(bundle)
    for item in bundle.items:
        item.selected &= item.turns != [2]
    assert "[1] AI: A till.\n## Latest work\n[3] till.py" in render(bundle)


@pytest.mark.parametrize("budget", [150, "10%", None])
def test_the_last_exchange_is_never_missing(budget):
    stop = part(
        packed(chat(*textbook(30), "Which flour is best?", "Rye flour keeps its moisture longest."), budget),
        "Where we stopped",
    )
    assert stop.startswith("[60] Me: Which flour is best?\n[61] AI: Rye flour keeps its moisture longest.")


def test_an_unanswered_yes_is_owed_and_has_its_offer():
    text = packed(chat(*textbook(30), "Fix it.", "It is fixed. Want me to add tests?", "Yes"), 200)
    assert "Want me to add tests?" in text
    assert part(text, "Where we stopped").startswith("[62] Me: Yes\n[62] My last message was not answered")


def test_an_answer_that_broke_off_is_owed():
    assert "cut off: the rest is still owed" in packed(
        after("Here it is:\n\n```python\ndef total(cart):\n    return su")
    )
    assert "owed" not in packed(after("Here it is:\n\n```python\ndef total(cart):\n    return 1\n```"))


def test_what_the_importer_missed_and_what_to_attach_again_are_said():
    conversation = session(
        ("user", "What is this?", {"files": ["shop front.png"]}), ("assistant", "Bread."), missing=["2 images"]
    )
    text = packed(conversation, budget=200)
    assert ("[attach again] shop front.png" in text, "Missing from this record: 2 images." in text) == (True, True)


@pytest.mark.parametrize("messages", [(), ("",), (" \n", "\n")])
def test_a_chat_with_no_words_gives_the_bare_header(messages):
    assert packed(chat(*messages)) == render(Bundle(title="A chat"))


def test_the_same_items_whatever_the_hash_seed():
    script = (
        "from msgspec import json; from pipeline.stages.bundle import assemble; from pipeline.run import extract\n"
        "from tests.chats import chat; from tests.pipeline.bakery import BAKERY; import sys\n"
        "bundle = assemble([extract(chat(*BAKERY))], budget=300, emphasis='refund queue')\n"
        "sys.stdout.buffer.write(json.encode(bundle.items))"
    )
    outputs = {
        subprocess.check_output(
            [sys.executable, "-c", script], cwd=Path(__file__).parents[2], env={**os.environ, "PYTHONHASHSEED": seed}
        )
        for seed in ("0", "77")
    }
    assert len(outputs) == 1
    assert len(json.loads(outputs.pop())) > 5


@pytest.mark.usefixtures("even_scores")
def test_every_items_passages_hold_its_words():
    draft = extract(chat(*BAKERY))
    assert len({item.kind for item in draft.items if not item.likely}) == 8
    for item in (item for item in draft.items if item.origin != "tool"):
        cited = " ".join(BAKERY[at.turn][at.start : at.end] for at in item.passages)
        assert set(words_of(f"{item.text} {item.reason}")) <= set(words_of(cited)), item
        assert item.turns == sorted({at.turn for at in item.passages})


def test_assembling_leaves_the_draft_as_it_was():
    draft = extract(chat(*BAKERY))
    assemble([draft], budget=100)
    assert draft.items == extract(chat(*BAKERY)).items


def test_a_bundle_holds_no_candidate_and_labels_its_items_for_programs():
    items = assemble([extract(chat(*BAKERY))]).items
    assert not any(item.likely for item in items)
    assert {item.label for item in items if item.kind == "code"} == {"worker.py"}


@pytest.mark.usefixtures("even_scores")
def test_structure_alone_serves_a_language_without_cues():
    code = "# cart.py\ndef total(cart):\n    prices = [line.price for line in cart]\n    return sum(prices) * {}"
    old, new = (f"Bu işlev vergiyi ekler.\n\n```python\n{code.format(rate)}\n```" for rate in (1.18, 1.25))
    conversation = chat("Sipariş servisi yazıyorum.", "İki seçenek:\n\nA) PostgreSQL\nB) SQLite", "B", old, "1.25", new)
    assert "SQLite" in [item.text for item in found("decision", conversation, likely=True)]
    assert [(item.name, item.text) for item in found("code", conversation)] == [("cart.py", code.format(1.25))]


@pytest.mark.parametrize("error_at", [0, 20, 40])
def test_of_a_long_pasted_trace_the_line_that_names_the_error_is_kept(error_at):
    error = "TypeError: Cannot read properties of undefined (reading 'loaf')"
    lines = [f"    at step{number} (/srv/bakery/lib/part{number}.js:{number + 7}:12)" for number in range(40)]
    lines.insert(error_at, error)
    text = packed(after("OK.", "\n".join(lines), "Check the tray.", *textbook(8)), budget=800)
    assert error in text
    assert text.count("/srv/bakery") < 20
