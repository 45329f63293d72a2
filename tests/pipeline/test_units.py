"""Stage 1 splits each turn into sentences, list items, headings, rows and blocks."""

from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.run import extract
from pipeline.text.words import words_of
from tests.chats import chat


def units(text, turn=1):
    return [unit for unit in extract(chat(*["Hello."][:turn], text)).units if unit.turn == turn]


@pytest.mark.parametrize(
    "sentences",
    [
        ["It runs.", "Does it scale?", "Yes!"],
        ["Yes, but at most 3.", "For the queue let's use Celery."],
        ["Pick a cache, e.g. Redis, and ask Dr. Smith.", "Then deploy."],
        ["Python 3.12 reads app.py from example.com.", "Then it exits."],
        ["Two things: 1. speed 2. cost"],
        ["Run `echo done. now` first.", "Then stop."],
        ["订单已保存。", "要发邮件吗？"],
    ],
    ids=lambda sentences: sentences[0],
)
def test_sentences(sentences):
    assert [unit.text for unit in units(" ".join(sentences), turn=0)] == sentences


def test_text_without_full_stops_is_cut_between_words_and_none_is_lost():
    text = " ".join(f"loaf{number}" for number in range(400))
    pieces = [unit.text for unit in units(text)]
    assert (len(pieces) > 1, " ".join(pieces)) == (True, text)


@pytest.mark.parametrize(
    ("marked", "plain"),
    [
        ("This is **very** *simple*   indeed.", "This is very simple indeed."),
        ("Read [the guide](https://example.com/a).", "Read the guide (https://example.com/a)."),
        ("Look ![chart](chart.png) here.", "Look here."),
        ("Edit `src/app.py` now.", "Edit src/app.py now."),
        ("Pass `**kwargs` and `a * b` to __init__ here.", "Pass `**kwargs` and `a * b` to __init__ here."),
        ("It costs 2 * 3 * 4 euros.", "It costs 2 * 3 * 4 euros."),
    ],
)
def test_markup_goes_and_identifiers_stay_exact(marked, plain):
    assert [unit.text for unit in units(marked)] == [plain]


def test_each_form_knows_what_it_stands_under():
    text = "## Caches\n\n1. **Redis**: fast\n   - needs memory\n\n---\n\n| Name | Cost |\n|---|---|\n| Redis | 5 |"
    heading, item, detail, head, row, lead, code = units(f"{text}\n\nRun this:\n```sh\nredis-server\n```")
    assert [unit.form for unit in (heading, item, detail, head, row)] == ["heading", "item", "item", "row", "row"]
    assert (item.marker, item.text, row.text) == ("1", "Redis: fast", "Redis | 5")
    assert (item.lead, detail.lead, row.lead, code.lead) == (heading, item, head, lead)
    assert (code.form, code.block.language, code.text) == ("code", "sh", "redis-server")


@pytest.mark.parametrize(
    ("pasted", "form"),
    [
        ("import os\n\ndef main():\n    print(os.getcwd())", "code"),
        ("const total = 3;\nconsole.log(total);", "code"),
        ('Traceback (most recent call last):\n  File "app.py", line 3\nKeyError: 7', "log"),
        ("$ make\nerror: missing separator", "log"),
    ],
)
def test_code_and_output_pasted_without_fences(pasted, form):
    _, block, _ = units(f"Look at this one.\n{pasted}\nWhat do I have to change to make it run?", turn=0)
    assert (block.form, block.speaker, block.text) == (form, "pasted", pasted)


def test_a_sentence_wrapped_by_a_mail_program_is_one():
    lines = ["The supplier delivers flour to each of the three shops on every second", "weekday before six."]
    assert [unit.text for unit in units("\n".join(lines), turn=0)] == [" ".join(lines)]


def test_a_letter_can_end_a_sentence():
    assert [unit.text for unit in extract(chat("Use plan B. It is cheaper.")).units] == [
        "Use plan B.",
        "It is cheaper.",
    ]


def test_a_list_items_label_stands_alone():
    label, explanation = units("1. **Redis**: keeps everything in memory, so it answers within a millisecond.")
    assert (label.text, explanation.lead) == ("Redis:", label)


PIECES = [
    "\n",
    "\n\n",
    "- ",
    "1. ",
    "> ",
    "## ",
    "| a | b |",
    "|---|---|",
    "---",
    "\n```\n",
    "    ",
    "x = f(1);",
    "}",
    "word " * 30,
    "Yes. ",
    "**",
    "商店。",
    "👍",
]


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join), st.integers(0, 1))
def test_units_are_in_order_and_lose_no_word(text, turn):
    found = units(text, turn)
    assert all(one.end <= other.start for one, other in pairwise(found))
    assert "".join(words_of("".join(text[unit.start : unit.end] for unit in found))) == "".join(words_of(text))
