"""Standing preferences and constraints."""

import pytest

from pipeline.stages.preferences import FROM_INSTRUCTIONS
from tests.chats import chat
from tests.pipeline.reading import OPENING, after, found, packed


@pytest.mark.parametrize(
    "said",
    [
        "Always answer in British English.",
        "From now on, give me whole files.",
        "Never touch the migrations folder.",
        "I prefer tabs over spaces.",
        "Keep answers short.",
        "I'm allergic to walnuts.",
    ],
)
def test_a_standing_preference_is_kept_word_for_word(said):
    conversation = after("OK.", said, "OK.")
    [preference] = found("preference", conversation)
    assert (preference.text, preference.turns, found("decision", conversation)) == (said, [2], [])


def test_a_preference_keeps_what_it_is_against():
    [preference] = found("preference", after("OK.", "Always use pathlib instead of os.path.", "OK."))
    assert preference.rejected == ["os.path"]


def test_a_preference_is_parted_from_the_decision_beside_it():
    conversation = after("OK.", "Let's use Postgres. From now on, give me whole files.", "OK.")
    assert [item.text for item in found("decision", conversation)] == ["Let's use Postgres."]
    assert [item.text for item in found("preference", conversation)] == ["From now on, give me whole files."]


@pytest.mark.usefixtures("even_scores")
@pytest.mark.parametrize("said", ["The export must finish within 10 minutes.", "The summary has at most 200 words."])
def test_a_constraint(said):
    assert [item.text for item in found("preference", after("OK.", said, "OK."))] == [said]


@pytest.mark.usefixtures("even_scores")
@pytest.mark.parametrize(
    "said",
    [
        "The import always crashes at night.",
        "I have never seen this warning.",
        "Must the export finish within 10 minutes?",
        "Maybe the export must finish sooner.",
    ],
)
def test_what_only_sounds_like_a_rule(said):
    assert found("preference", after("OK.", said, "OK.")) == []


def test_the_assistants_rules_are_not_the_persons():
    preferences = found("preference", after("Always validate input. Never use eval."))
    assert [item for item in preferences if 1 in item.turns] == []


def test_custom_instructions_are_preferences():
    conversation = chat(OPENING, "OK.", instructions=["# About me\nI run a bakery. I use Linux.\n\nNo emoji."])
    given = {item.text for item in found("preference", conversation) if item.label == FROM_INSTRUCTIONS}
    assert given == {"I run a bakery. I use Linux.", "No emoji."}
    assert "[-] (custom instructions) No emoji." in packed(conversation)


@pytest.mark.usefixtures("even_scores")
@pytest.mark.parametrize("said", ["I must have mistyped the password.", "Always the same error."])
def test_a_guess_or_a_complaint_is_no_rule(said):
    assert found("preference", after("OK.", said, "OK.")) == []
