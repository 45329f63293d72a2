"""Dropped means gone: from the text, the bundle file, the transcript and what a model is sent."""

import msgspec
import pytest

from bundles.model import Passage
from parsers.fences import fenced
from tests.chats import chat
from tests.pipeline.conftest import even_scores
from toffee_app.errors import ToffeeError
from toffee_app.handoff.packing import Packing
from toffee_app.library.edits import Anchor, Edit
from toffee_app.library.store import Library

__all__ = ["even_scores"]
pytestmark = pytest.mark.usefixtures("even_scores")

PRIVATE = "My patient Zorbatha Quillfeather is listed in ward_seven.csv for epilepsy."
CODE = "def remind(visit):\n    note = 'ring Ottoline Marsh on Monday'\n    return send(visit, note, retries={})"
TALK = [
    f"{PRIVATE} I am building a booking site for my clinic.",
    f"You wrote: **{PRIVATE.lower()}** Bookings need transactions.",
    "Let's go with Postmark because Vexley is leaving.",
    f"Here is remind.py:\n\n{fenced(CODE.format(1), 'python')}",
    "Retry more often.",
    f"Here is remind.py:\n\n{fenced(CODE.format(3), 'python')}",
]


class Listener:
    """A model that reports nothing, and keeps what it would have been sent."""

    name = "listener"

    def items(self, draft):
        self.heard = repr(draft.sendable())
        return []


@pytest.fixture
def library():
    with Library() as opened:
        opened.add([chat(*TALK, title="My patient Zorbatha Quillfea…")])
        yield opened


def all_that_leaves(library):
    packing, listener = Packing.open(library, ["chat"]), Listener()
    handoff = packing.handoff()
    Packing.open(library, ["chat"], model=listener)
    parts = [handoff.text, msgspec.json.encode(handoff.bundle).decode(), packing.transcript(), listener.heard]
    return "\n".join([*parts, *handoff.notes]).lower()


@pytest.mark.parametrize(
    ("is_it", "words"),
    [
        (lambda item: item.excerpt and item.text == PRIVATE, ["zorbatha", "quillfea", "ward_seven", "epilepsy"]),
        (lambda item: item.kind == "decision" and "Postmark" in item.text, ["postmark", "vexley"]),
        (lambda item: item.kind == "entity" and item.text == "ward_seven.csv", ["ward_seven"]),
        (lambda item: item.kind == "code" and item.status == "active", ["ottoline"]),
    ],
    ids=["sentence", "decision", "name", "code"],
)
def test_a_drop_takes_its_words_from_everything_until_it_is_restored(library, is_it, words):
    review = Packing.open(library, ["chat"]).review
    item = next(filter(is_it, review.items))
    review.drop(item.id)
    left = all_that_leaves(library)
    assert ([word for word in words if word in left], "bookings need transactions" in left) == ([], True)
    review.restore(item.id)
    assert all(word in all_that_leaves(library) for word in words)


def test_a_part_of_a_piece_of_work_can_be_dropped(library):
    start = TALK[5].index("ring Ottoline")
    Packing.open(library, ["chat"]).review.change_passage("drop", Passage(5, start, start + 19))
    assert "ottoline" not in all_that_leaves(library)


def test_a_drop_saved_by_the_first_release_takes_every_sentence_of_its_note(library):
    quote, text = "Bookings need transactions.", f"Bookings need transactions. {PRIVATE}"
    turn = library.get("chat").turns[1]
    library.edits.add(
        Edit("drop", "chat", Anchor("fact", text, turn.key, quote=quote, start=turn.content.index(quote)))
    )
    left = all_that_leaves(library)
    assert ("epilepsy" in left, "need transactions" in left, "booking site" in left) == (False, False, True)


def test_a_drop_outlives_a_change_to_its_message(library):
    review = Packing.open(library, ["chat"]).review
    review.drop(next(item.id for item in review.items if item.excerpt and item.text == PRIVATE))
    changed = chat(f"Hello. {TALK[0]}", *TALK[1:])
    handoff = Packing([changed], library).handoff()
    assert "epilepsy" not in f"{handoff.text} {handoff.notes}"


def test_edits_that_cannot_be_read_stop_the_hand_off(library):
    with library.database.write() as connection:
        connection.execute("INSERT INTO edits (conversation, turn, json) VALUES ('chat', '', '{\"action\": ')")
    with pytest.raises(ToffeeError, match="edits cannot be read"):
        Packing.open(library, ["chat"])


def sentence(review, words, source="chat"):
    return next(item.id for item in review.items if item.excerpt and words in item.text and item.source == source)


def test_a_short_sentence_goes_from_its_echo_too():
    packing = Packing([chat("I have HIV. Plan a menu.", "You said: I have HIV. Here it is.")], None)
    packing.review.drop(sentence(packing.review, "HIV"))
    assert "HIV" not in packing.handoff().text + packing.transcript()


def test_a_drop_reaches_the_transcript_of_a_chat_that_is_packed_with_it():
    packing = Packing([chat(*TALK), chat(f"Again: {PRIVATE}", "OK.", id="other")], None)
    packing.review.drop(sentence(packing.review, PRIVATE))
    assert "epilepsy" not in packing.handoff().text + packing.transcript()


def test_a_carried_decision_takes_its_reason_with_it():
    packing = Packing([chat(Packing([chat(*TALK)], None).handoff().text, "OK.")], None)
    packing.review.drop(next(item.id for item in packing.review.items if item.kind == "decision" and not item.likely))
    assert "Vexley" not in packing.handoff().text + packing.transcript()


@pytest.mark.parametrize("action", ["pin", "confirm", "restore"])
def test_one_undo_drops_again_what_was_brought_back(library, action):
    review = Packing.open(library, ["chat"]).review
    decision = next(item.id for item in review.items if item.kind == "decision" and "Postmark" in item.text)
    review.drop(sentence(review, "Postmark"))
    getattr(review, action)(decision)
    assert "vexley" in all_that_leaves(library)
    review.undo()
    assert (len(review.edits), "vexley" in all_that_leaves(library)) == (1, False)


def test_a_lifted_pin_no_longer_vouches():
    packing = Packing([chat("Hello.", "Hello.", "Maybe let's use Redis.", "OK.")], None)
    candidate = next(item.id for item in packing.review.items if item.kind == "decision" and "Redis" in item.text)
    packing.review.pin(candidate)
    assert "DECIDED" in packing.handoff().text
    packing.review.pin(candidate, False)
    assert "DECIDED" not in packing.handoff().text
