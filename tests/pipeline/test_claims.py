"""The brief states only what the person's wording leaves in no doubt. The rest waits for review."""

import pytest

from tests.chats import chat
from tests.pipeline.reading import after, found, packed

pytestmark = pytest.mark.usefixtures("even_scores")

VENUES = "There are three options:\n\n1. Low Wood: by the lake\n2. Rudding Park: has a spa\n3. Middle Hall: has a barn"


def decided(*messages):
    return [(item.text, item.rejected, item.reason) for item in found("decision", after(*messages))]


@pytest.mark.parametrize(
    ("said", "text", "rejected", "reason"),
    [
        ("OK, let's go with PostgreSQL.", "let's go with PostgreSQL.", [], ""),
        ("We decided on Celery because it retries.", "We decided on Celery", [], "it retries"),
        ("We decided that refunds are manual.", "We decided that refunds are manual.", [], ""),
        ("Let's send texts instead of email.", "Let's send texts instead of email.", ["email"], ""),
        (
            "We'll use Redis, not Memcached, since we have it.",
            "We'll use Redis, not Memcached",
            ["Memcached"],
            "we have it",
        ),
    ],
)
def test_a_choice_in_so_many_words_is_decided_with_only_the_grounds_that_were_given(said, text, rejected, reason):
    assert decided("OK.", said, "OK.") == [(text, rejected, reason)]


@pytest.mark.parametrize(
    "said",
    [
        "Add a header row.",
        "Use the screenshot as the reference.",
        "Go ahead and implement these refinements directly.",
        "Shall we go with PostgreSQL?",
        "Maybe let's use Redis.",
        "If it is free, let's use Redis.",
        "Let's use that.",
        "We decided that.",
        "We decided that it should be blue.",
        "Let's use Redis or Memcached.",
        "Let's use Redis, but only for now.",
        "Let's use Redis. Actually, scrap that.",
        "Let's go with the following:",
    ],
)
def test_an_order_a_doubt_or_a_bare_pointer_is_only_a_candidate(said):
    conversation = after("OK.", said, "OK.")
    assert found("decision", conversation) == []
    assert any(item.turns == [2] for item in found("decision", conversation, likely=True))
    text = packed(conversation)
    assert ("DECIDED" in text, said in text) == (False, True)


def test_a_plain_question_is_no_candidate_and_an_outright_choice_comes_first():
    conversation = after(VENUES, "Where is the hall? Add a coach.", "OK.", "Maybe let's go with a train.", "OK.")
    candidates = sorted(found("decision", conversation, likely=True), key=lambda item: -item.score)
    assert ("train" in candidates[0].text, any("Where is" in item.text for item in candidates)) == (True, False)


def test_a_sure_pick_states_its_option_and_rejects_none_of_the_others():
    assert decided(VENUES, "Let's go with option 2.", "OK.") == [("Rudding Park: has a spa", [], "")]
    assert decided(VENUES, "The third one, because we need the room.", "OK.") == [
        ("Middle Hall: has a barn", [], "we need the room")
    ]


@pytest.mark.parametrize(
    ("answer", "reply"),
    [
        ("Which planet is largest?\n\nA) Mars\nB) Jupiter", "B"),
        ("Would you like me to:\n\n1. Add tests\n2. Write the README", "Let's go with option 1."),
    ],
)
def test_a_quiz_answer_or_a_next_step_is_no_standing_decision(answer, reply):
    assert decided(answer, reply, "OK.") == []


def test_changing_part_of_a_pick_keeps_the_rest():
    [candidate] = [
        i for i in found("decision", after(VENUES, "Option 2 but without dinner.", "OK."), likely=True) if 2 in i.turns
    ]
    assert ("without dinner" in candidate.text, "Rudding Park: has a spa" in candidate.text) == (True, True)


@pytest.mark.parametrize(
    "later",
    [
        ("I rang Rudding Park and they are fully booked.", "I see."),
        ("How far is Middle Hall?", "An hour."),
        ("It will have to be the one in York.", "Middle Hall is a fine place."),
        ("Remove Rudding Park from the invitation.", "Done."),
        ("Is Rudding Park not too dear?", "Perhaps."),
    ],
)
def test_a_subject_that_a_later_turn_reopens_is_not_decided(later):
    assert decided(VENUES, "Let's go with option 2.", "OK.", *later) == []


@pytest.mark.parametrize(
    ("later", "answer"),
    [
        ("Let's use Memcached.", "OK."),
        ("Let's use Memcached.", "Swapping Redis for Memcached."),
        ("Let's use Memcached for the cache.", "OK."),
    ],
)
def test_a_new_choice_unsettles_one_that_it_does_not_name(later, answer):
    assert decided("OK.", "Let's use Redis for the cache.", "OK.", later, answer) == [(later, [], "")]


@pytest.mark.parametrize(
    "said",
    [
        "Imagine we've decided to use Kafka.",
        "My boss said we'll go with Oracle.",
        'She wrote: "We have decided to use Oracle."',
        "I never said we'll go with Oracle.",
        "Last year we decided to use Angular.",
        "Write an email saying we have decided on Acme.",
        "Translate this into French.\n\nWe have decided to close the Leeds office.",
        "Pretend you are my landlord. I've decided to move out in March.",
        "He told me: from now on use tabs.",
        "Option 2 is bad because it has no parking.",
        "My sister would go with option 2 because it is near.",
        "Let's go with Redis. No wait, Memcached.",
    ],
)
def test_what_is_supposed_reported_or_denied_is_not_claimed(said):
    conversation = after(VENUES, said, "OK.")
    assert found("decision", conversation) + found("preference", conversation) == []


@pytest.mark.parametrize(
    "said",
    ["Final decision: Lisbon.", "I asked Sam and we've decided on Lisbon.", "For the trip we'll go with Lisbon."],
)
def test_a_choice_may_have_a_lead_in(said):
    assert decided("OK.", said, "OK.", "Add the flights.", "OK.") == [(said, [], "")]


@pytest.mark.parametrize(
    "later",
    [
        ("Scratch that.", "OK."),
        ("Make it Thursday.", "OK."),
        ("Never mind, forget what I said.", "OK."),
        ("They rang back and the hall has a wedding on that day.", "Sorry that Tuesday fell through."),
    ],
)
def test_a_choice_can_be_undone_without_being_named(later):
    assert decided("OK.", "Let's go with Tuesday.", "OK.", *later) == []


def test_a_choice_that_its_answer_rules_out_is_not_decided():
    assert decided("OK.", "Let's use Redis.", "Redis is not offered there. Try files.", "OK, do that.", "OK.") == []


def test_a_pick_is_a_candidate_even_if_the_scorer_passes_it_over(monkeypatch):
    monkeypatch.setattr("pipeline.stages.decisions.stage.likeliest", lambda draft, kind: {})
    [candidate] = found("decision", after(VENUES, "The second one.", "OK."), likely=True)
    assert candidate.text == "Rudding Park: has a spa"


def test_a_doubt_in_a_later_question_does_not_touch_the_choice():
    assert len(decided("OK.", "I will go with Flask. Can you show me a server? Maybe a small one?", "OK.")) == 1


def test_building_on_a_decision_does_not_reopen_it():
    later = ("How do I back up PostgreSQL?", "With pg_dump.", "Add an index in PostgreSQL.", "Done.")
    assert len(decided("OK.", "Let's go with PostgreSQL.", "OK.", *later)) == 1


@pytest.mark.parametrize(
    ("said", "is_sure"),
    [
        ("From now on, answer in British English.", True),
        ("Never put secrets in the repository.", True),
        ("Make it shorter.", False),
        ("The link should expire 7 days from now.", False),
        ("The page should always open this way.", False),
        ("Do you always use tabs?", False),
    ],
)
def test_a_preference_is_sure_only_if_it_is_meant_to_last(said, is_sure):
    assert [item.text for item in found("preference", after("OK.", said, "OK."))] == [said] * is_sure


def test_nothing_is_stated_from_the_middle_of_a_long_paste():
    notes = [f"Slide {number}" for number in range(15)]
    prompt = "\n".join([*notes, "We will use Omega to test the scale.", *notes, "Let's go with Quizlet."])
    assert [text for text, _, _ in decided("OK.", prompt, "OK.")] == ["Let's go with Quizlet."]


def test_a_preference_that_was_taken_back_is_not_stated():
    assert found("preference", after("OK.", "Always use tabs.", "OK.", "Actually, forget the tabs.", "OK.")) == []


def test_custom_instructions_are_preferences():
    text = packed(chat("Hello.", "Hello.", instructions=["Be brief.\nUse metric units."]))
    assert "[-] (custom instructions) Be brief.\n[-] (custom instructions) Use metric units." in text


@pytest.mark.parametrize(
    ("opening", "closing", "is_goal"),
    [
        ("I am building an orders service for a bakery.", "The bakery's orders service is ready.", True),
        ("I am building an orders service for a bakery.", "Lisbon is sunny in May.", False),
        ("Sam says I am building an orders service.", "Sam says the orders service is building.", False),
        ("how the heck do printers even work", "Printers work with toner.", False),
    ],
)
def test_a_goal_is_stated_and_still_the_subject_at_the_end(opening, closing, is_goal):
    conversation = chat(opening, "OK.", "And then?", "OK.", "Go on.", closing)
    assert [item.text for item in found("goal", conversation)] == [opening] * is_goal


def test_what_failed_and_what_is_open_are_stated_in_the_persons_words():
    failed, undecided = (
        "I tried raising the SMTP timeout and it didn't work.",
        "We haven't decided on the refund policy for cakes.",
    )
    conversation = after("OK.", failed, "Hm.", undecided, "OK.")
    assert [item.text for kind in ("dead_end", "open") for item in found(kind, conversation)] == [failed, undecided]


def test_names_are_typed_identifiers():
    code = "```python\nimport httpx\n\ndef fetch_orders():\n    return httpx.get(API_URL)\n```"
    answer = f"Exactly! Create GET /orders/new in src/app.py, as https://example.com/guide says.\n\n{code}"
    names = found("entity", after(answer, "Again, please.", answer))
    assert {(item.type, item.text) for item in names} == {
        ("api", "/orders/new"),
        ("file", "src/app.py"),
        ("url", "https://example.com/guide"),
        ("library", "httpx"),
        ("function", "fetch_orders"),
        ("config", "API_URL"),
    }
