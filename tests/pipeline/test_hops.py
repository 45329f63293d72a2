"""A bundle pasted into a later chat is read back, and survives being packed again."""

import re

import pytest

from bundles.model import KINDS, TARGETS
from bundles.render import is_named_in, render
from bundles.wording import UNVERIFIED
from parsers.model import ToolCall
from pipeline.run import extract
from pipeline.stages.bundle import assemble
from tests.chats import chat
from tests.pipeline.bakery import BAKERY
from tests.pipeline.reading import OPENING, found, packed, session

pytestmark = pytest.mark.usefixtures("even_scores")


def bundle_of(conversation, target="markdown"):
    return assemble([extract(conversation)], target=target)


def held(bundle):
    return {
        (item.kind, item.text.rstrip("."), tuple(item.rejected), item.reason.rstrip("."))
        for item in bundle.items
        if item.selected and item.status == "active" and item.kind != "entity" and not item.excerpt and not item.role
    } | {("fact", line) for line in dialogue_lines(bundle)}


def dialogue_lines(bundle):
    """Without their turn numbers, which are those of the chat that they were pasted into."""
    text = render(bundle, "markdown")
    parts = re.findall(r"(?s)\n## (?:Earlier chats|Conversation|Where we stopped)\n(.*?)(?=\n## |\nEnd of)", text)
    return [
        re.sub(r"^\[\d+\] ", "", line) for part in parts for line in part.split("\n") if line and "owed" not in line
    ]


def carried(conversation):
    return [item for item in extract(conversation).items if item.origin == "carried"]


@pytest.mark.parametrize("target", TARGETS)
def test_five_hops_lose_no_active_item(target):
    bundle = first = bundle_of(chat(*BAKERY), target)
    names = [item.text for item in first.items if item.kind == "entity" and is_named_in(item.text, render(first))]
    assert {kind for kind, *_ in held(first)} == set(KINDS) - {"entity"}
    for hop in range(5):
        before = {entry[1:] for entry in held(bundle)}
        prompt = f"{render(bundle)}\n\nWhat does shop {hop} sell?"
        bundle = bundle_of(chat(prompt, f"Shop {hop} sells {hop + 20} kinds of bread.", id=f"hop{hop}"), target)
        assert before <= {entry[1:] for entry in held(bundle)}
    text = render(bundle)
    assert held(first) <= held(bundle)
    assert [name for name in names if not is_named_in(name, text)] == []
    assert all(f"{UNVERIFIED}, {UNVERIFIED}" not in line for line in text.splitlines())


@pytest.mark.parametrize("target", TARGETS)
def test_a_bundle_packed_again_grows_only_by_what_is_new(target):
    texts = [packed(chat(*BAKERY), target=target)]
    for _ in range(4):
        texts.append(packed(chat(texts[-1], "OK."), target=target))
    assert sorted(texts[-1].split()) == sorted([*texts[-2].split(), "[0]", "AI:", "OK."])


@pytest.mark.parametrize("target", TARGETS)
def test_a_later_decision_supersedes_a_carried_one(target):
    conversation = chat(packed(chat(*BAKERY), target=target), "OK.", "Let's use RQ instead of Celery.", "OK.")
    [old] = found("decision", conversation, "superseded")
    assert ("Celery" in old.text, old.origin) == (True, "carried")
    decided = [line for line in packed(conversation).splitlines() if "DECIDED" in line]
    assert [UNVERIFIED in line for line in decided if "Celery" in line] == [False]
    assert [UNVERIFIED in line for line in decided if "PostgreSQL" in line] == [True]


@pytest.mark.parametrize("target", ["markdown", "claude"])
@pytest.mark.parametrize(
    ("pattern", "replacement"),
    [(r"(?m)^#+ |^```.*\n", ""), (" ", "\xa0"), ("(?m)^", "> "), ("(?m)^", "    "), (r"[][#_]", r"\\\g<0>")],
    ids=["rendered", "no-break spaces", "quoted", "indented", "escaped"],
)
def test_a_paste_is_read_as_a_chat_page_returns_it(target, pattern, replacement):
    text = packed(chat(*BAKERY), target=target)
    returned = re.sub(pattern, replacement, text)
    assert [(i.kind, i.text) for i in carried(chat(returned))] == [(i.kind, i.text) for i in carried(chat(text))]


def test_a_no_break_space_in_the_work_survives_a_hop():
    text = packed(chat("Label it.", "```python\nplt.ylabel('Index, 1980\xa0=\xa0100')\n```"))
    assert "1980\xa0=\xa0100" in packed(chat(text, "OK."))


def test_a_paste_that_lost_its_tags_loses_no_words():
    text = packed(chat(re.sub(r"(?m)^</?\w+>\n", "", packed(chat(*BAKERY), target="claude")), "OK."))
    assert all(words in text for words in ("DECIDED: PostgreSQL", "mailer.deliver", "nightly report"))


def test_a_later_version_supersedes_carried_code():
    newer = BAKERY[5].replace("order.pdf", "order.pdf, retries=3")
    conversation = chat(packed(chat(*BAKERY)), newer)
    [old] = found("code", conversation, "superseded")
    [new] = [work for work in found("code", conversation) if work.language == "python"]
    assert (old.origin, old.superseded_by, "retries=3" in new.text) == ("carried", new.id, True)


def test_a_long_paste_that_arrives_as_an_attachment_is_read():
    text = packed(chat(*BAKERY))
    attached = carried(session(("attachment", text), ("user", "Carry on.")))
    assert {item.text for item in attached} == {item.text for item in carried(chat(text))} != set()


@pytest.mark.parametrize(("role", "fields"), [("assistant", {}), ("tool", {"tool": ToolCall("Read")})])
def test_a_bundle_in_an_answer_or_a_tool_result_is_not(role, fields):
    conversation = session(("user", OPENING), (role, packed(chat(*BAKERY)), fields))
    assert (carried(conversation), found("decision", conversation)) == ([], [])


def test_only_the_newest_chat_says_where_we_stopped():
    text = packed(chat(packed(chat(*BAKERY)), "Here it is.", "Write the refund page."))
    earlier, _, stop = text.partition("## Where we stopped")
    assert ("nightly report" in earlier, "owed" in earlier, "refund page" in stop) == (True, False, True)


def test_the_first_releases_text_is_read_back():
    text = """# Toffee hand-off: Shop
Excerpts from my earlier AI chat. Carry on as if you had been there. [n] is the turn; later turns win.
## Decisions
[1,2] (it worked) DECIDED: Use Redis, REJECTED: files, REASON: speed
[3] (suggested, then built on, partly changed in turn 5) Use a queue
## Notes
[4] AI: It is full. · It has 9 GB.
## Open
[6] (last request, answered) Clean it.
End of hand-off."""
    assert packed(chat(text, "OK.")).split("\n")[2:9] == [
        "## Decisions",
        "[0] (it worked, unverified) DECIDED: Use Redis, REJECTED: files, REASON: speed",
        "[0] (suggested, then built on, partly changed in turn 5, unverified) Use a queue",
        "## Notes",
        "[0] AI: (unverified) It is full. · (unverified) It has 9 GB.",
        "[0] (where an earlier chat stopped, unverified) Clean it.",
        "## Where we stopped",
    ]
