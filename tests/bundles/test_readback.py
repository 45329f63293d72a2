"""Printed bundles, read back as items."""

import pytest

from bundles.labels import label_of
from bundles.model import TARGETS, Bundle, Item
from bundles.readback import find_bundles
from bundles.render import render
from bundles.wording import END, LEFT_OUT

ITEMS = [
    Item(kind="goal", text="Sell bread online"),
    Item(kind="decision", text="Use Redis", rejected=["Mongo", "files"], reason="speed", label="it worked"),
    Item(kind="open", text="Refunds"),
    Item(kind="entity", text="app.py", label="file"),
    Item(kind="code", text="def total():\n\n    return 1", label="cart.py", language="python"),
]
TEXT = render(Bundle(title="Shop", items=ITEMS))


def essence(items):
    return [(item.kind, item.text, item.rejected, item.reason, label_of(item), item.language) for item in items]


def read(text):
    return [item for pasted in find_bundles(text) for item, _, _ in pasted.items]


@pytest.mark.parametrize("target", TARGETS)
def test_a_bundle_is_found_among_the_persons_own_words(target):
    text = render(Bundle(title="Shop", items=ITEMS), target)
    prompt = f"From last time: {text}\n\nNow add tax."
    [pasted] = find_bundles(prompt)
    assert prompt[pasted.start : pasted.end] == text
    assert essence(item for item, _, _ in pasted.items) == essence(ITEMS)
    assert all(item.origin == "carried" and item.text in prompt[start:end] for item, start, end in pasted.items)


def test_headings_that_lost_their_marks_in_a_copy():
    assert essence(read(TEXT.replace("## ", "").replace("# ", ""))) == essence(ITEMS)


def test_windows_line_ends():
    items = read(TEXT.replace("\n", "\r\n"))
    assert [item.text.replace("\r", "") for item in items] == [item.text for item in ITEMS]


def test_a_cut_paste_ends_where_the_person_speaks():
    prompt = TEXT.partition("## Open")[0] + "Now add tax.\n[1] is a footnote"
    [pasted] = find_bundles(prompt)
    assert (len(pasted.items), prompt[pasted.end :].strip()) == (2, "Now add tax.\n[1] is a footnote")


def test_two_bundles_in_one_prompt():
    assert essence(read(f"{TEXT}\n\nAnd another:\n{TEXT}")) == essence(ITEMS) * 2


def test_a_bundle_inside_code_is_only_code():
    work = Item(kind="code", text=TEXT, label="fixture.md")
    assert essence(read(render(Bundle(title="Shop", items=[work])))) == essence([work])


def test_an_outline_comes_back_as_a_note_and_not_as_code():
    work = Item(kind="code", text="x = 1", label="cart.py", outline="9 lines; total", abridged=True)
    [note] = read(render(Bundle(title="Shop", items=[work])))
    assert (note.kind, note.text) == ("fact", f"cart.py ({LEFT_OUT}): 9 lines; total")


def test_talk_of_a_bundle_is_no_bundle():
    assert read(f"What is a Toffee hand-off: a file?\n## Decisions\n[1] DECIDED: Use Redis\n{END}") == []
