"""What is played, reported, denied at its end or later undone is not stated."""

import pytest

from tests.chats import chat
from tests.pipeline.reading import found

pytestmark = pytest.mark.usefixtures("even_scores")

CHOICE = ("Which dashboard?", "Try Grafana or Metabase.", "Let's go with Grafana.", "OK.")
ASIDE = ("Write a tagline for the page.", "Charts, done.")


def stated(*messages):
    conversation = chat(*messages)
    return [item.text for kind in ("goal", "decision", "preference") for item in found(kind, conversation)]


@pytest.mark.parametrize(
    "later",
    [
        ("Bad news, my manager vetoed it. What else is there?", "A few."),
        ("The installer came round today and talked us into paper reports.", "Fine."),
        ("Can we do plain reports instead?", "Yes."),
        ("Is there anything simpler?", "A spreadsheet.", "Sounds good.", "OK."),
        ("Can a spreadsheet do the job?", "Yes.", "Nice, convert everything to that.", "OK."),
        (*ASIDE, "Licence check came back bad.", "Oh."),
        (*ASIDE, "Rewrite the panels for Metabase.", "Done."),
        (*ASIDE, "Please forget what I said at the start of this long afternoon.", "OK."),
    ],
)
def test_a_reversal_need_not_name_the_choice(later):
    assert stated(*CHOICE, *later) == []


def test_questions_orders_and_background_leave_a_choice_standing():
    later = (*ASIDE, "We have forty sensors. How do I group them?", "By room.", "That didn't work.", "Try tags.")
    assert stated(*CHOICE, *later) == ["Let's go with Grafana."]


def test_a_choice_that_its_answer_speaks_against_is_not_stated():
    assert stated("Which store?", "OK.", "Let's go with SQLite.", "That will lock. Postgres is safer.") == []


def test_a_choice_left_in_doubt_waits_for_review_whatever_the_scorer_says(monkeypatch):
    monkeypatch.setattr("pipeline.stages.decisions.stage.likeliest", lambda draft, kind: {})
    conversation = chat(*CHOICE, "Invoices come from a nightly job.", "OK.")
    assert [item.text for item in found("decision", conversation, likely=True)] == ["Let's go with Grafana."]


def test_a_game_ends_the_claims_and_leaves_those_before_it():
    game = ("Let's play a scene at an inn.", "Which road?", "We'll take the northern pass. Never say elf.", "Aye.")
    assert stated("Always use metric units.", "OK.", *ASIDE, *game) == ["Always use metric units."]


@pytest.mark.parametrize(
    "said",
    [
        "MongoDBに決めたわけではありません。",
        "Firebaseを採用しません。",
        "Vueにしようと思ったけどやめました。",
        "隣のチームはAWSに決めたそうです。",
        "今後は敬語を使ってほしいというわけではないです。",
        "Vue로 하자는 의견은 채택되지 않았습니다.",
        "老板说我们决定用 Oracle。",
        "My old lead used to say always use semicolons.",
        "Here's his message:\n\nWe'll go with Oracle.",
        "Meeting notes\n\nWe decided to use Jira.",
        "Is this sentence natural?\nWe have decided to use Docker.",
        "Let's go with the lease for the sake of argument.",
        "Let's use Bun. Or not, I don't really care.",
    ],
)
def test_what_is_denied_reported_or_supposed_is_not_stated(said):
    assert stated("Hello.", "Hello.", said, "OK.") == []


@pytest.mark.parametrize(
    "said", ["Terraformを採用しました。", "Notion으로 결정했어요.", "今後は必ず日本語で答えてください。"]
)
def test_a_polite_ending_leaves_the_verb_affirmed(said):
    assert stated("Hello.", "Hello.", said, "OK.") == [said]


@pytest.mark.parametrize(
    ("later", "stands"),
    [
        ("English please, this is too hard.", False),
        ("You can stop doing that.", False),
        ("I changed my mind. Send texts instead of email.", True),
    ],
)
def test_a_rule_is_lifted_unless_the_change_names_something_else(later, stands):
    assert ("Always reply in Spanish." in stated("Always reply in Spanish.", "OK.", *ASIDE, later, "OK.")) == stands


def test_a_goal_that_is_called_off_is_not_stated():
    opening = "I'm planning a marathon training block for spring."
    assert stated(opening, "OK.", "The spring marathon training block is off.", "No spring marathon training.") == []
