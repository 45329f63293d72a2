"""Review against a scripted engine, so that these tests hold however extraction changes."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bundles.model import Item, Passage, item_id
from bundles.redact import redact
from bundles.render import render
from pipeline.run import extract
from tests.chats import chat
from tests.toffee_app.library.exports import gemini
from toffee_app.errors import ToffeeError
from toffee_app.library.store import Library
from toffee_app.review.session import Review

SECRET = "ghp_" + "a1B2c3D4e5F6g7H8i9J0" + "k1L2m3N4o5P6q7R8s9T0"[:16]
TALK = ["Use MongoDB for orders.", "Done.", "Switch to PostgreSQL because of payments. It runs on Debian.", "Fine."]


class Engine:
    """Finds each (kind, quote, text) whose quote the conversation holds. A decision supersedes the one before."""

    def __init__(self):
        self.runs = 0
        self.findings = [
            ("decision", "Use MongoDB for orders.", "Use MongoDB"),
            ("decision", "Switch to PostgreSQL because of payments.", "Use PostgreSQL"),
            ("fact", "It runs on Debian.", "It runs on Debian"),
        ]

    def __call__(self, conversation, **options):
        self.runs += 1
        draft = extract(conversation, **options)
        draft.items = []
        for kind, quote, text in self.findings:
            for turn in draft.conversation.turns:
                if turn.index in draft.turns and (start := turn.content.find(quote)) >= 0:
                    item = Item(id=item_id(draft.source.id, kind, text), kind=kind, text=text, source=draft.source.id)
                    item.turns, item.passages = [turn.index], [Passage(turn.index, start, start + len(quote))]
                    item.score = 1 / len(text)
                    draft.items.append(item)
                    break
        decisions = [item for item in draft.items if item.kind == "decision"]
        for old, new in zip(decisions, decisions[1:], strict=False):  # noqa: RUF007
            old.status, old.superseded_by = "superseded", new.id
        return draft


@pytest.fixture
def engine(monkeypatch):
    monkeypatch.setattr("toffee_app.review.reading.extract", scripted := Engine())
    return scripted


@pytest.fixture
def library(engine):
    with Library() as opened:
        opened.add([chat(*TALK)])
        yield opened


@pytest.fixture
def review(library):
    return Review.open(library, ["chat"])


def id_of(review, text):
    return next(item.id for item in review.items + review.dropped if text in item.text)


def printed(review, budget=1000):
    return render(review.bundle(budget))


def test_decisions_come_first_with_what_they_replaced(review):
    assert {kind: [item.text for item in items] for kind, items in review.by_kind().items()} == {
        "decision": ["Use PostgreSQL"],
        "fact": ["It runs on Debian"],
    }
    assert [item.text for item in review.replaced_by(id_of(review, "PostgreSQL"))] == ["Use MongoDB"]


def test_edits_survive_a_restart_and_a_continued_export_without_extracting_again(review, library, engine):
    review.edit(id_of(review, "PostgreSQL"), "Use PostgreSQL 16", rejected=["MySQL", " "], reason="JSONB")
    review.drop(id_of(review, "Debian"))
    review.add(Passage(1, 0, 5), "open", text="Check the backups")
    before = printed(review)
    assert engine.runs == 1
    assert all(words in before for words in ("PostgreSQL 16", "MySQL", "JSONB", "Check the backups"))
    assert "Debian" not in before
    library.add([chat("Hello", "Hi", *TALK, "More", "Yes")])
    again = Review.open(library, ["chat"])
    assert [item.text for item in again.items] == [item.text for item in review.items]
    assert (again.items[-1].turns, again.unmatched) == ([3], [])


def test_an_edit_follows_its_passage_to_a_reworded_item(review, library, engine):
    review.drop(id_of(review, "Debian"))
    engine.findings[2] = ("preference", "It runs on Debian", "The server runs Debian")
    assert [item.text for item in Review.open(library, ["chat"]).dropped] == ["The server runs Debian"]


def test_an_edit_never_passes_to_a_neighbour_and_waits_for_its_item(library, engine):
    engine.findings.append(("preference", "It runs on Debian.", "Prefers Debian"))
    review = Review.open(library, ["chat"])
    review.dismiss(id_of(review, "runs on Debian"))
    lost = engine.findings.pop(2)
    again = Review.open(library, ["chat"])
    assert "Prefers Debian" in printed(again)
    engine.findings.append(lost)
    assert "It runs on Debian" not in printed(Review.open(library, ["chat"]))
    again.discard(again.edits[0])
    assert "It runs on Debian" in printed(Review.open(library, ["chat"]))


def test_what_was_pinned_outlives_the_engines_interest(review, library, engine):
    review.pin(id_of(review, "Debian"))
    review.pin(id_of(review, "PostgreSQL"))
    engine.findings.clear()
    again = Review.open(library, ["chat"])
    assert [(item.text, item.turns, item.pinned) for item in again.items] == [
        ("It runs on Debian", [2], True),
        ("Use PostgreSQL", [2], True),
    ]
    again.drop(id_of(again, "Debian"))
    assert [item.text for item in Review.open(library, ["chat"]).items] == ["Use PostgreSQL"]


def test_a_dropped_decision_is_not_written_and_does_not_revive_the_old_one(review):
    review.drop(id_of(review, "PostgreSQL"))
    assert [item.text for item in review.bundle(1000).items] == ["It runs on Debian"]


def test_a_superseded_decision_can_be_reinstated(review):
    old = id_of(review, "MongoDB")
    with pytest.raises(ToffeeError, match="Reinstate"):
        review.pin(old)
    review.reinstate(old)
    review.drop(id_of(review, "PostgreSQL"))
    assert "DECIDED: Use MongoDB" in printed(review)


def test_pinning_pulls_in_what_did_not_fit(library, engine):
    engine.findings[1:] = [("fact", "Done.", "alpha " * 150), ("fact", "Fine.", "omega " * 151)]
    library.add([chat(*TALK, "Go on.", "Words. " * 400)])
    review = Review.open(library, ["chat"])
    assert "omega" not in printed(review, 320)
    review.pin(id_of(review, "omega"))
    assert "omega" in printed(review, 320)
    assert "alpha" not in printed(review, 320)


def test_undo_reaches_back_past_a_restart(review, library):
    review.change_kind(id_of(review, "Debian"), "preference")
    again = Review.open(library, ["chat"])
    assert "preference" in again.by_kind()
    assert again.undo().action == "change kind"
    assert again.undo() is None
    assert "fact" in Review.open(library, ["chat"]).by_kind()


def test_undoing_any_edits_restores_each_earlier_state(engine):
    actions = [
        Review.drop,
        Review.restore,
        Review.reinstate,
        lambda review, each: review.pin(each, False),
        lambda review, each: review.edit(each, "changed"),
        lambda review, each: review.change_kind(each, "open"),
        lambda review, each: review.add(Passage(0, 0, 3)),
    ]
    review = Review([chat(*TALK)])
    ids = [item.id for item in review.items]

    @given(st.lists(st.tuples(st.sampled_from(actions), st.sampled_from(ids)), max_size=8))
    def check(steps):
        states = []
        for action, each in steps:
            states.append(repr(review.items))
            action(review, each)
        for state in reversed(states):
            review.undo()
            assert repr(review.items) == state

    check()


def test_an_added_item_can_be_edited_and_names_the_right_one_of_two_equal_messages(library):
    library.add([chat("go go", "a", "go go", "b", id="twice")])
    review = Review.open(library, ["twice"])
    review.edit(review.add(Passage(2, 3, 5)).id, "went")
    assert [(item.text, item.passages) for item in Review.open(library, ["twice"]).items] == [
        ("went", [Passage(2, 3, 5)])
    ]


def test_secrets_stay_out_of_edits_whether_or_not_redaction_is_on(library, engine):
    message = f"The deploy token for staging is {SECRET} now"
    library.add([chat(message, "ok", id="keys")])
    review = Review.open(library, ["keys"])
    added = review.add(Passage(0, 0, len(redact(message)[0])))
    review.edit(added.id, f"Token: {SECRET}")
    assert SECRET not in repr(review.bundle(1000)) + repr(library.edits.of(library.get("keys")))
    assert Review.open(library, ["keys"], redact=False).unmatched == []


def test_edits_to_other_turns_are_neither_applied_nor_reported(review, library):
    review.add(Passage(0, 0, 3))
    review.pin(id_of(review, "Debian"))
    part = Review.open(library, ["chat"], turns=range(1, 2))
    assert (part.items, part.unmatched) == ([], [])


def test_edits_follow_a_split_and_apply_to_the_whole_export(library):
    library.add([whole := gemini("g", 1, 2)])
    Review.open(library, ["g"]).add(Passage(2, 0, 4))
    head, tail = library.split("g", 2)
    assert Review.open(library, [head]).edits == []
    assert [item.turns for item in Review.open(library, [tail]).items] == [[0]]
    assert [item.turns for item in Review([whole], library).items] == [[2]]


@pytest.mark.parametrize("edited", ["chat", "other"])
def test_a_drop_holds_when_another_conversation_repeats_the_item(library, edited):
    library.add([chat("It runs on Debian.", "ok", id="other")])
    alone = Review.open(library, [edited])
    alone.drop(id_of(alone, "Debian"))
    both = Review.open(library, ["chat", "other"])
    assert "Debian" not in printed(both)
    assert both.unmatched == []


def test_an_edit_that_cannot_be_saved_is_not_shown_as_made(review, library):
    library.delete(["chat"])
    with pytest.raises(ToffeeError, match="not in the library"):
        review.drop(id_of(review, "Debian"))
    assert review.dropped == []


def test_bad_edits_are_refused(review):
    for attempt in (
        lambda: review.edit(id_of(review, "Debian"), "  "),
        lambda: review.change_kind(id_of(review, "Debian"), "rumour"),
        lambda: review.drop("nothing"),
        lambda: review.add(Passage(9, 0, 4)),
        lambda: review.add(Passage(0, 3, 4)),
    ):
        with pytest.raises(ToffeeError):
            attempt()
    assert review.edits == []
