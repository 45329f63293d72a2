"""What waits, what conflicts, and how lines are dated, printed and withdrawn."""

from datetime import datetime

import pytest

from bundles.model import Bundle, Item, Source
from tests.chats import chat
from toffee_app.errors import ToffeeError
from toffee_app.library.store import Library
from toffee_app.memory import feeding, profile, projects, recall, store
from toffee_app.review.session import Review


def say(text, day=1, kind="decision", **fields):
    source = Source(
        id=f"chat{day}", platform="messages", title=f"Chat {day}", updated=datetime(2025, 3, day).timestamp()
    )
    item = Item(kind=kind, text=text, source=source.id, turns=[0], **fields)
    return feeding.merge("shop", Bundle(title="", sources=[source], items=[item]))


def shown():
    return recall.recalled(projects.get("shop"), "", 1500, "markdown").text


def test_a_suggestion_is_not_printed_until_it_is_accepted(toffee):
    [item] = say("Use Stripe for payments", likely=True).suggested
    assert shown() == ""
    assert item.id in toffee("memory", "list", "shop", "--suggested").stdout
    assert toffee("memory", "accept", "shop", item.id[:4]).exit_code == 0
    assert "- [2025-03-01, Chat 1] DECIDED: Use Stripe for payments" in shown()
    assert say("Use Stripe for payments", likely=True) == ([], [], [])
    assert "Stripe" in shown()


def test_a_dismissed_suggestion_is_not_made_again(toffee):
    say("Use Stripe for payments", likely=True)
    assert "Dismissed 1" in toffee("memory", "dismiss", "shop", "--all").stderr
    assert say("Use Stripe for payments", likely=True) == ([], [], [])
    assert "Stripe" not in store.memory_path().read_text(encoding="utf-8")


def test_only_a_suggestion_can_be_dismissed():
    [item] = say("Use Stripe for payments").added
    with pytest.raises(ToffeeError, match="no suggestion"):
        projects.dismiss("shop", [item.id])


def test_what_a_continued_conversation_has_reopened_waits_again():
    say("Use Stripe for payments")
    assert say("Use Stripe for payments", likely=True).suggested
    assert shown() == ""


def test_a_doubtful_change_of_mind_shows_as_a_conflict_until_it_is_settled():
    say("Use Stripe for payments")
    [later] = say("Use Paddle for payments", day=9, likely=True).suggested
    assert '(CONFLICT with the newer [2025-03-09, Chat 9] "Use Paddle for payments")' in shown()
    projects.accept("shop", [later.id])
    assert ("Stripe" in shown(), "DECIDED: Use Paddle" in shown()) == (False, True)


@pytest.mark.parametrize(("winner", "left"), [(0, ["Use Postgres"]), (1, ["Use SQLite"])])
def test_either_side_can_win_a_conflict(winner, left):
    sides = [say("Use Postgres").added[0], say("Use SQLite", day=2).added[0]]
    projects.accept("shop", [sides[winner].id])
    assert [item.text for item in projects.get("shop").active] == left


def test_both_sides_of_a_conflict_can_stand():
    say("Use Postgres")
    projects.restore("shop", say("Use SQLite", day=2).added[0].id)
    assert ("Postgres" in shown(), "SQLite" in shown(), "CONFLICT" in shown()) == (True, True, False)


def test_a_line_has_the_date_of_its_message_or_says_when_it_was_fed():
    dated = chat("Let's use Stripe for payments.", "Fine.", id="a", updated=datetime(2025, 6, 1).timestamp())
    dated.turns[0].timestamp = datetime(2025, 2, 3, 12).timestamp()
    feeding.feed("shop", [dated, chat("Always use British spelling.", "Fine.", id="b")])
    assert "[2025-02-03, A chat]" in shown()
    assert f"[fed {datetime.now().date()}, A chat]" in shown()


def test_a_standing_rule_is_offered_for_the_profile_the_first_time():
    say("Always put migrations in db/migrate", kind="preference")
    say("Always use an Oxford comma", day=2, kind="preference", likely=True)
    [offer] = profile.offers()
    profile.accept(offer.item.id)
    assert "[2025-03-02, Chat 2] Always use an Oxford comma" in recall.for_directory("/")
    assert profile.offers() == []


def test_into_keeps_one_block_beside_the_files_own_text(toffee, tmp_path):
    (path := tmp_path / "AGENTS.md").write_text("# Ours\n")
    say("Use Stripe for payments")
    toffee("memory", "show", "shop", "--into", path)
    say("Use Paddle instead of Stripe", day=2)
    assert toffee("memory", "show", "shop", "--into", path).stdout == ""
    text = path.read_text(encoding="utf-8")
    assert (text.startswith("# Ours\n"), text.count("## Memory of shop"), "Use Stripe" in text) == (True, 1, False)


def test_memory_says_when_it_redacted(toffee):
    added = toffee("memory", "add", "shop", "The staging login is DB_PASSWORD=Harbor7xq_2291")
    assert "1 secret redacted" in added.stderr
    assert "1 secret redacted" in toffee("memory", "show", "shop").stderr


def test_a_session_with_nothing_lasting_starts_no_memory():
    feeding.feed_reviews(lambda: "shop", [Review([chat("Hello?", "Hello.")])])
    assert projects.all_projects() == []


def test_words_dropped_or_hidden_after_a_feed_leave_memory():
    conversation = chat("Let's use Zanzibar Pay for payments.", "Fine.", "Always deploy to Quokkahost.", "Fine.")
    with Library() as library:
        library.add([conversation])
        review = Review([conversation], library)
        feeding.feed_reviews("shop", [review])
        before = store.memory_path().read_text(encoding="utf-8")
        assert ("Zanzibar" in before, "Quokkahost" in before) == (True, True)
        review.drop(next(item.id for item in review.items if item.kind == "decision" and "Zanzibar" in item.text))
        library.hide("chat", "Quokkahost")
        review.reread()
        feeding.withdraw(review)
        after = store.memory_path().read_text(encoding="utf-8")
        assert ("Zanzibar" in after, "Quokkahost" in after) == (False, False)
        feeding.feed_reviews("shop", [review])
        assert "Zanzibar" not in store.memory_path().read_text(encoding="utf-8")


def test_a_passing_remark_that_overturns_a_line_is_not_missed():
    say("Use Heroku for hosting")
    later = chat(
        "Always use type hints. Add a page, and note that we switched from Heroku to Hetzner.", "Fine.", id="b"
    )
    feeding.feed("shop", [later])
    assert "Use Heroku for hosting (CONFLICT" in shown()
