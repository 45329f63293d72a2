import pytest

from parsers.model import Conversation, Turn
from pipeline.redacted import Corrections
from toffee_app.errors import ToffeeError

SECRET = "Harbor7" + "xq_2291"


def chat(*texts, updated=1.0):
    turns = [Turn(("user", "assistant")[n % 2], text, n, timestamp=100.0 + n) for n, text in enumerate(texts)]
    return Conversation("chat", "Chat", "gemini", turns, 1.0, updated)


def shown(library, name="chat"):
    return " ".join(turn.content for turn in library.view(name).conversation.turns)


def test_corrections_are_kept_and_can_be_taken_back(library):
    library.add([chat(f"PASSWORD={SECRET} swordfish", "swordfish?")])
    library.hide("chat", "swordfish")
    library.restore("chat", SECRET)
    assert shown(library) == f"PASSWORD={SECRET} [REDACTED:hidden] [REDACTED:hidden]?"
    library.uncorrect("chat", "swordfish")
    assert library.uncorrect("chat", SECRET) == Corrections()
    assert shown(library) == "PASSWORD=[REDACTED:password] swordfish swordfish?"


def test_the_library_keeps_no_value_that_the_transcript_lacks(library):
    library.add([chat("hi", "hello", "swordfish", "ok")])
    with pytest.raises(ToffeeError, match="does not hold"):
        library.hide("chat", SECRET)
    library.hide("chat", "swordfish")
    library.delete(["chat"])
    assert b"swordfish" not in library.database.path.read_bytes()


def test_a_hidden_value_stays_hidden_through_import_split_and_join(library):
    library.add([chat("swordfish", "ok")])
    library.hide("chat", "swordfish")
    library.add([chat("swordfish", "ok", "again swordfish", "fine", updated=2.0)])
    parts = library.split("chat", 2)
    assert not any("swordfish" in shown(library, part) for part in parts)
    assert "swordfish" not in shown(library, library.join(parts))


def test_a_list_of_titles_in_an_error_is_redacted(library):
    library.add([Conversation(name, f"my password is {SECRET}", "claude", chat(name).turns) for name in "ab"])
    with pytest.raises(ToffeeError, match=r"my password is \[REDACTED:password\]"):
        library.find("my password")
