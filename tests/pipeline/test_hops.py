"""A bundle pasted into a later chat is read back, and survives being packed again."""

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
        if item.selected and item.status == "active" and item.kind != "entity"
    }


def carried(conversation):
    return [item for item in extract(conversation).items if item.origin == "carried"]


@pytest.mark.parametrize("target", TARGETS)
def test_five_hops_lose_no_active_item(target):
    bundle = first = bundle_of(chat(*BAKERY), target)
    names = [item.text for item in first.items if item.kind == "entity" and is_named_in(item.text, render(first))]
    assert {kind for kind, *_ in held(first)} >= set(KINDS) - {"entity", "fact"}
    for hop in range(5):
        before = {entry[1:] for entry in held(bundle)}
        prompt = f"{render(bundle)}\n\nWhat does shop {hop} sell?"
        bundle = bundle_of(chat(prompt, f"Shop {hop} sells {hop + 20} kinds of bread.", id=f"hop{hop}"), target)
        assert before <= {entry[1:] for entry in held(bundle)}
    text = render(bundle)
    assert {entry for entry in held(first) if entry[0] not in ("goal", "open")} <= held(bundle)
    assert [name for name in names if not is_named_in(name, text)] == []
    assert all(f"{UNVERIFIED}, {UNVERIFIED}" not in line for line in text.splitlines())


@pytest.mark.parametrize("target", TARGETS)
def test_a_bundle_packed_again_with_nothing_new_stops_changing(target):
    texts = [packed(chat(*BAKERY), target=target)]
    for _ in range(4):
        texts.append(packed(chat(texts[-1], "OK."), target=target))
    assert sorted(texts[-1].split()) == sorted(texts[-2].split())


@pytest.mark.parametrize("target", TARGETS)
def test_a_later_decision_supersedes_a_carried_one(target):
    conversation = chat(packed(chat(*BAKERY), target=target), "OK.", "Let's use RQ instead of Celery.", "OK.")
    [old] = found("decision", conversation, "superseded")
    assert ("Celery" in old.text, old.origin) == (True, "carried")
    decided = [line for line in packed(conversation).splitlines() if "DECIDED" in line]
    assert [UNVERIFIED in line for line in decided if "Celery" in line] == [False]
    assert [UNVERIFIED in line for line in decided if "PostgreSQL" in line] == [True]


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


def test_only_the_newest_request_is_called_the_last():
    text = packed(chat(packed(chat(*BAKERY)), "Here it is.", "Write the refund page."))
    assert ["refund page" in line for line in text.splitlines() if "(last request" in line] == [True]
