import msgspec

from parsers.model import Conversation, ToolCall, Turn
from pipeline.redacted import Corrections, redacted

SECRET = "Harbor7" + "xq_2291"
MARK = "[REDACTED:password]"


def talk(*texts):
    return Conversation("chat", "Chat", "chatgpt", [Turn("user", text, index) for index, text in enumerate(texts)])


def contents(view):
    return [turn.content for turn in view.conversation.turns]


def test_a_secret_named_once_goes_from_every_part():
    tool = ToolCall("shell", f"login {SECRET}", [f"{SECRET}.log"])
    turns = [
        Turn("user", f"DB_PASSWORD={SECRET}", 0, files=[f"{SECRET}.png"]),
        Turn("tool", f"ok {SECRET}", 1, tool=tool),
    ]
    view = redacted(Conversation("chat", f"Why {SECRET}", "codex", turns, None, None, [f"Use {SECRET}"], f"/{SECRET}"))
    assert SECRET.encode() not in msgspec.json.encode(view.conversation)
    assert SECRET not in repr(view)
    assert {spot.part for spot in view.redactions} == {
        "title",
        "instructions",
        "directory",
        "content",
        "file",
        "command",
    }
    assert view.clean(f"type {SECRET}") == f"type {MARK}"


def test_each_redaction_knows_its_place_and_value():
    view = redacted(talk("hello", f"my password is {SECRET}, yes {SECRET}?"))
    assert [(contents(view)[spot.turn][spot.start : spot.end], spot.value) for spot in view.redactions] == [
        (MARK, SECRET)
    ] * 2
    second = view.redactions[1]
    assert view.value_at(1, second.start - 4, second.start + 3) == f"yes {SECRET}"
    assert view.value_at(1, second.end, second.end + 1) == "?"


def test_a_restored_value_comes_back_everywhere_and_stays_in_later_text():
    chat = talk(f"DB_PASSWORD={SECRET}", f"type {SECRET}", f"PASSWORD={SECRET}9")
    view = redacted(chat, Corrections().restoring(SECRET))
    assert contents(view) == [f"DB_PASSWORD={SECRET}", f"type {SECRET}", f"PASSWORD={MARK}"]
    assert view.clean(f"DB_PASSWORD={SECRET}") == f"DB_PASSWORD={SECRET}"


def test_a_hidden_value_goes_everywhere_but_a_short_one_spares_longer_words():
    view = redacted(
        talk("Ann's Annual report", "ask Ann, -pswordfish"), Corrections().hiding("Ann").hiding("swordfish")
    )
    assert contents(view) == ["[REDACTED:hidden]'s Annual report", "ask [REDACTED:hidden], -p[REDACTED:hidden]"]


def test_repeats_go_however_many_secrets_there_are():
    secrets = [f"{SECRET}x{number}q" for number in range(300)]
    view = redacted(talk("\n".join(f"PASSWORD={each}" for each in secrets), " ".join(secrets)))
    assert contents(view)[1] == " ".join([MARK] * 300)
