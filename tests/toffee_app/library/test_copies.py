"""Import never overwrites a different conversation, and never doubles the same one."""

import json
from itertools import permutations

import pytest

from tests.chats import chat
from tests.toffee_app.library.exports import contents, gemini, hits, write_export
from toffee_app.handoff.sources import select
from toffee_app.library.edits import Anchor, Edit

THREAD = "0123456789abcdef"
MIDNIGHT = 1_700_006_400.0


def numbered(*messages, form="{}", **fields):
    conversation = chat(*messages, **fields)
    for turn in conversation.turns:
        turn.id = form.format(turn.index + 1)
    return conversation


@pytest.mark.parametrize("form", ["", "{}", "msg_{:012}", "message-{}"])
@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({}, {}),
        ({"updated": 1.0}, {"updated": 2.0}),
        ({"created": 1.0, "updated": 2.0}, {"created": 3.0, "updated": 4.0}),
        ({"created": MIDNIGHT, "updated": MIDNIGHT + 5}, {"created": MIDNIGHT, "updated": MIDNIGHT + 9}),
    ],
)
def test_chats_with_one_opening_and_id_both_stay(library, form, first, second):
    said = [["hi", "Hello!", "Mortgage?", "Fixed."], ["hi", "Hello!", "Holiday?", "Lisbon.", "When?"]]
    chats = [
        numbered(*said[0], form=form, title="Loan", **first),
        numbered(*said[1], form=form, title="Trip", **second),
    ]
    for conversation in chats * 2:
        library.add([conversation])
    assert sorted(contents(library).values()) == sorted(said)
    assert len(select(chats)) == 2
    assert [select([chats], [each.title]) for each in chats] == [[each] for each in chats]


def test_a_short_chat_is_not_taken_for_the_start_of_another_days(library):
    library.add([chat("hi", "Hello!", created=1.0), chat("hi", "Hello!", "Holiday?", created=900_000.0)])
    assert len(library.entries()) == 2


def test_generated_message_ids_show_a_branch_of_one_chat(library):
    for conversation in (numbered("a", "b", "stale", updated=1.0), numbered("a", "b", "fresh", updated=2.0)):
        conversation.turns[0].id = "7f3a9c1e-52bd-4e08-a6d1-93c07be5f214"
        library.add([conversation])
    assert contents(library) == {"chat": ["a", "b", "fresh"]}


def test_edits_do_not_cross_to_another_chat_with_the_same_ids(library):
    mortgage, holiday = numbered("hi", "Hello!", "Mortgage?"), numbered("hi", "Hello!", "Holiday?")
    library.add([mortgage, holiday])
    library.edits.add(Edit("pin", "chat", Anchor("fact", "Mortgage?", turn="3")))
    assert [len(library.edits.of(each)) for each in (mortgage, holiday)] == [1, 0]


@pytest.mark.parametrize("order", list(permutations(range(3))))
@pytest.mark.parametrize("named", [True, False])
def test_takeouts_that_lack_the_oldest_prompts_give_one_thread(library, order, named):
    spans = [(1, 2, 3, 4), (3, 4, 5), (4, 5, 6, 7)]
    for number in order * 2:
        library.add([gemini(THREAD if named else f"from{spans[number][0]}", *spans[number])])
    (turns,) = contents(library).values()
    assert turns[::2] == [f"ask{minute}" for minute in range(1, 8)]
    assert [turn for _, turn in hits(library, "reply7")] == [12]


def test_a_named_thread_goes_on_when_all_of_it_has_expired(library):
    for minutes in ((1, 2), (8,)):
        library.add([gemini(THREAD, *minutes)])
    assert library.find("ask1").turns == 6
    _, tail = library.split(THREAD, 2)
    library.add([gemini(THREAD, 20)])
    assert contents(library)[tail][::2] == ["ask2", "ask8", "ask20"]


def test_the_branches_of_a_fork_stay_apart(library):
    for branch in (gemini("a", 1, 2), gemini("b", 1, 2, 3)):
        library.add([branch])
    assert len(library.entries()) == 2


def test_a_copy_that_lacks_the_first_turns_and_has_new_ones_is_joined_on(library):
    library.add([chat("a", "b", "c", "d"), chat("c", "d", "e", "f")])
    assert contents(library) == {"chat": list("abcdef")}


def test_what_is_missing_or_cut_off_is_stored(library):
    conversation = chat("a", "b", missing=["2 images"])
    conversation.turns[1].cut_off = "usage limit"
    library.add([conversation])
    assert library.get("chat") == conversation


def test_two_exports_in_one_folder_give_each_conversation_once(library, tmp_path):
    (folder := tmp_path / "exports").mkdir()
    newer = json.loads(write_export(folder / "april.json", 2).read_text())
    newer[0]["chat_messages"].append({"uuid": "later", "sender": "human", "text": "And then?"})
    newer[1]["chat_messages"] = [{"uuid": "1", "sender": "human", "text": "Another chat with that id"}]
    (folder / "may.json").write_text(json.dumps(newer))
    for _ in range(2):
        library.add(folder)
        assert {id: len(turns) for id, turns in contents(library).items()} == {"chat-0": 5, "chat-1": 4, "chat-1-2": 1}
