"""What the person pasted is not what the person said."""

import pytest

from parsers.model import ToolCall
from pipeline.run import extract
from tests.chats import chat
from tests.pipeline.reading import OPENING, after, session

ORDER = "Let's use MongoDB instead of Postgres."
RULE = "Always deploy on Fridays."


def choices(conversation):
    items = extract(conversation).items
    return [i.text for i in items if i.kind in ("decision", "preference") and max(i.turns) > 0 and not i.likely]


def own_words(prompt, answer="OK."):
    return [unit.text for unit in extract(after(answer, prompt)).units if (unit.turn, unit.speaker) == (2, "user")]


def test_typed_by_the_person_these_words_count():
    assert sorted(choices(after("OK.", f"{ORDER}\n\n{RULE}", "OK."))) == [RULE, ORDER]


@pytest.mark.parametrize(
    "prompt",
    [
        f"What does this mean?\n\n```\n{ORDER}\n{RULE}\n```",
        f"What does this mean?\n\n> {ORDER}\n> {RULE}",
        f"What does this mean?\n\n2025-03-01 10:00:01 WARN {ORDER}\n2025-03-01 10:00:02 INFO {RULE}",
        "What is wrong?\n\nnpm ERR! code ERESOLVE\nUse the --force flag instead of --strict.\nnpm ERR! exit 1",
        f"What do you make of this email:\n\n{ORDER}\n\n{RULE}\n\nRegards, the vendor",
        f"What does Dana want?\n\nOn Monday, Dana wrote:\n> {ORDER}\n>\n> {RULE}",
        f"Which database?\n\nThought for 12 seconds\n\n{ORDER}\n\n{RULE}",
    ],
    ids=["fence", "quote", "log", "tool advice", "presented", "quoted mail", "reasoning"],
)
def test_pasted_words_decide_nothing(prompt):
    assert choices(after("OK.", prompt, "OK.")) == []


@pytest.mark.parametrize(
    "turn", [("attachment", f"{ORDER}\n\n{RULE}"), ("tool", f"{ORDER}\n\n{RULE}", {"tool": ToolCall("Read")})]
)
def test_attachments_and_tool_output_decide_nothing(turn):
    assert choices(session(("user", OPENING), ("assistant", "OK."), turn, ("assistant", "OK."))) == []


def test_an_agents_narration_decides_nothing_and_is_no_menu():
    conversation = session(
        ("user", OPENING),
        ("assistant", f"{ORDER} My options:\n\n1. Read the schema\n2. Run the tests"),
        ("tool", "3 passed", {"tool": ToolCall("Bash", "pytest", ok=True)}),
        ("assistant", "All is well."),
        ("user", "2"),
    )
    assert choices(conversation) == []


def test_an_english_error_in_a_chinese_chat_decides_nothing():
    error = "Use the createRoot API instead of ReactDOM.render in this version."
    assert choices(chat("我想做一个面包店的订单系统。", "好的。", f"运行以后出现这个提示\n{error}", "好的。")) == []


def test_the_person_is_heard_again_after_a_log():
    log = 'Traceback (most recent call last):\n  File "app.py", line 3, in main\nKeyError: 7'
    assert own_words(f"It crashes.\n\n{log}\n\n{ORDER}") == ["It crashes.", ORDER]


def test_an_earlier_answer_quoted_without_marks_is_not_the_persons():
    advice = "Use a message queue for the invoice emails."
    assert own_words(f"{advice}\n\nWhy is that?", answer=advice) == ["Why is that?"]


def test_the_name_and_type_of_an_upload_are_not_speech():
    assert own_words("orders.csv\nSpreadsheet\nWhich shop sold most?") == ["Which shop sold most?"]


def test_a_pasted_document_is_not_the_persons_but_the_question_after_it_is():
    document = "\n\n".join(
        f"Clause {n} covers delivery. " + "The supplier bears the transport risk. " * 8 for n in range(8)
    )
    assert own_words(f"{document}\n\nIs this fair?") == ["Is this fair?"]


def test_a_mail_pasted_with_its_headers_decides_nothing():
    assert (
        choices(after("OK.", f"What does Dana want?\n\nFrom: Dana\nSubject: Database\n\n{ORDER}\n\n{RULE}", "OK."))
        == []
    )
