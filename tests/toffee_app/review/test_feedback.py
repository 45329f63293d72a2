import pytest

from bundles.model import Bundle, Item
from bundles.render import render
from tests.toffee_app.shop import MESSAGES, save_chat
from toffee_app.handoff.packing import pack
from toffee_app.keys import bundle_files
from toffee_app.library.store import Library
from toffee_app.review import feedback
from toffee_app.review.session import Review


def bundle_of(title="Shop"):
    facts = [Item(kind="fact", text=f"Fact {number}", score=0.1, selected=number == 0) for number in range(4)]
    return Bundle(title=title, items=[Item(kind="preference", text="Be brief", score=1), *facts])


@pytest.fixture
def review(tmp_path):
    with Library() as library:
        library.add(save_chat(tmp_path / "shop.json", [*MESSAGES, "Keep the settings in shop.toml.", "Done."]))
        yield Review.open(library, [library.entries()[0].id])


def first(review, kind):
    return review.by_kind()[kind][0].id


def test_nothing_is_learned_or_written_at_first(toffee, toffee_home):
    assert "x1.00" in toffee("rate").stdout
    assert (feedback.weights(), toffee_home.exists()) == ({}, False)


def test_a_bad_rating_raises_what_was_left_out_and_a_good_one_favours_what_was_kept():
    assert feedback.rate(bundle_of(), understood=False).weights["fact"] > 1
    assert feedback.weights().keys() == {"fact"}
    learned = feedback.rate(bundle_of(), understood=True)
    assert learned.ratings == 1
    assert learned.weights["fact"] < 1 < learned.weights["preference"]


def test_weights_are_bounded():
    for number in range(15):
        feedback.rate(bundle_of(str(number)), understood=False, missing=["code"])
    assert feedback.weights() == {"code": 2.0}


def test_edits_count_once_each_and_stop_counting_when_undone(review):
    entity = first(review, "entity")
    review.drop(entity)
    dropped = feedback.weights()
    review.drop(entity)
    assert feedback.weights() == dropped
    assert dropped["entity"] < 1
    review.pin(entity)
    assert feedback.weights()["entity"] > 1
    while review.edits[-1].action != "drop":
        review.undo()
    assert feedback.weights() == dropped


def test_dropping_a_decision_never_lowers_decisions(review):
    review.drop(first(review, "decision"))
    assert (feedback.learned().edits, feedback.weights()) == (1, {})


def test_reset_forgets_the_lesson_but_keeps_the_edit(toffee, review):
    review.pin(first(review, "entity"))
    feedback.rate(bundle_of(), understood=False)
    assert "Ratings: 0 (0 understood). Review edits: 0." in toffee("rate", "--reset").stdout
    with Library() as library:
        assert len(library.edits.of(review.drafts[0].conversation)) == 1
    review.pin(first(review, "decision"))
    assert feedback.weights().keys() == {"decision"}


def test_the_command_records_and_shows_but_stores_no_text(toffee, tmp_path):
    bundle_files.save(bundle_of(), path := tmp_path / "shop.toffee")
    assert toffee("rate", path).exit_code == 2
    assert "dead_end   x1.22" in toffee("rate", path, "no", "--missing", "dead_end").stdout
    assert "Ratings: 1 (1 understood)" in toffee("rate", path, "Yes").stdout
    assert "Shop" not in feedback.path().read_text()


@pytest.mark.parametrize(("content", "cause"), [("{", "damaged"), ('{"version": 2}', "newer")])
def test_an_unreadable_record_is_kept_and_does_not_stop_packing(toffee, tmp_path, caplog, content, cause):
    bundle_files.save(bundle_of(), path := tmp_path / "shop.toffee")
    feedback.path().write_text(content)
    assert feedback.weights() == {}
    assert cause in caplog.text
    assert cause in toffee("rate", path, "no").stderr
    assert feedback.path().read_text() == content


def test_a_wrong_answer_is_recorded_moves_no_weight_and_lists_the_claims(toffee, tmp_path):
    bundle_files.save(bundle_of(), path := tmp_path / "shop.toffee")
    result = toffee("rate", path, "--wrong")
    assert "Ratings: 1 (0 understood, 1 said something wrong)" in result.stdout
    assert ("Be brief" in result.stderr, "Fact 0" in result.stderr, feedback.weights()) == (True, False, {})
    assert toffee("rate", "--wrong").exit_code == 2


def test_a_missing_kind_changes_the_next_pack(tmp_path):
    messages = []
    for room in ("kitchen", "cellar", "attic", "porch", "garage", "studio", "pantry", "hallway"):
        answer = (
            f"The {room} faces a sheltered courtyard. Lime plaster suits {room} walls. "
            f"The peeling there was caused by damp behind the {room} boards. Warm colours brighten a {room}."
        )
        messages += [f"Tell me about painting the {room}.", answer]
    source = save_chat(tmp_path / "house.json", messages)
    before = pack(source, budget=280)
    feedback.rate(before, understood=False, missing=["dead_end"])
    assert render(pack(source, budget=280)).count("caused by") > render(before).count("caused by")
