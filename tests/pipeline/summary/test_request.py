import pytest

from pipeline.summary.request import closing_summary, is_request, request, without_request
from tests.chats import chat
from tests.pipeline.summary.shop import MESSAGES
from tests.toffee_app.shop import save_chat
from toffee_app.handoff.packing import pack

GOAL, OPEN = "## Goal\n- A bicycle shop.", "## Open\n- Hosting on Vercel."
ASKED = request()


def test_the_request_keeps_the_words_by_which_it_is_found():
    assert is_request(ASKED)
    assert not without_request(ASKED)


@pytest.mark.parametrize(
    ("ending", "text"),
    [
        ((ASKED, GOAL), GOAL),
        ((f"Please do this:\r\n\r\n{ASKED.upper()}", GOAL), GOAL),
        ((ASKED, GOAL, "continue", OPEN), f"{GOAL}\n{OPEN}"),
        ((ASKED, GOAL, "Thanks!", "You are welcome."), GOAL),
        ((ASKED, OPEN, ASKED, GOAL), GOAL),
        ((ASKED, GOAL, ASKED), GOAL),
        ((ASKED,), ""),
    ],
)
def test_the_answer_is_found_at_the_end_of_the_chat(ending, text):
    conversation = chat(*MESSAGES, *ending)
    assert closing_summary(conversation, range(len(conversation.turns))) == (range(len(MESSAGES)), text)


@pytest.mark.parametrize("later", ["Now add vouchers to the cart.", "Great, switch to MongoDB", "Thanks. Use Caddy."])
def test_a_summary_that_the_chat_went_on_from_is_not_used(later):
    conversation = chat(*MESSAGES, ASKED, GOAL, later, "Done.")
    assert closing_summary(conversation, range(len(conversation.turns))) is None


def test_a_closing_summary_is_used_unasked_and_cannot_vouch_for_itself():
    bundle = pack(chat(*MESSAGES, ASKED, f"{GOAL}\n{OPEN}"))
    assert bundle.engine == "summary"
    assert [item.unsupported for item in bundle.items if item.kind == "open"] == [["Vercel"]]
    assert not any("Toffee summary" in item.text for item in bundle.items)


def test_from_the_request_to_the_hand_off_on_the_command_line(toffee, tmp_path):
    asked = toffee("ask")
    assert (asked.stdout.strip(), "--paste-summary" in asked.stderr) == (ASKED, True)
    source = save_chat(tmp_path / "chat.json", MESSAGES)
    packed = toffee("pack", source, "--summary", "-", stdin=f"{GOAL}\n{OPEN}")
    assert "(not in the chat: Vercel) Hosting on Vercel." in packed.stdout
    assert 'Not in the conversation: Vercel (in "Hosting on Vercel.")' in packed.stderr


def test_the_summary_of_another_chat_is_pointed_out(caplog):
    pack(chat(*MESSAGES), summary=f"{GOAL}\n{OPEN}\n- Is Caddy needed?")
    assert "another one" not in caplog.text
    pack(chat(*MESSAGES), summary="- We fly to Lisbon.\n- Rooms cost 90 euros.\n- Ask Okafor.")
    assert "another one" in caplog.text
