from hypothesis import given
from hypothesis import strategies as st

from bundles.tokens import count_tokens
from parsers.model import ToolCall, Turn
from pipeline.distil.keywords import keywords
from pipeline.distil.local import clip, distil
from pipeline.distil.reading import read_exchange
from pipeline.distil.vectors import embed
from tests.chats import chat


def distilled(*messages, title=""):
    return distil(title, [read_exchange(chat(*messages).turns)])[0]


def test_the_four_fields():
    result = distilled(
        "Hi! The Postgres migration in db/migrate.py hangs on the orders table. It ends with LockTimeoutError.",
        "Great question! Create the index concurrently to avoid locking writes. Let me know if you need more help.",
        title="Postgres migration",
    )
    asked, done = result.core.split(" → ")
    assert asked.startswith("The Postgres migration")
    assert done.startswith("Create the index concurrently")
    assert "LockTimeoutError" in result.detail
    assert result.rooms[0] == "databases"
    assert "postgres" in result.rooms
    assert result.files == ["db/migrate.py"]
    assert count_tokens(result.text) <= 45


def test_files_are_those_an_agent_changed_and_not_libraries_or_addresses():
    turns = [Turn("user", "Fix a.py", 0), Turn("tool", "", 1, tool=ToolCall("Edit", changed=["src/b.py"], ok=True))]
    assert distil("", [read_exchange(turns)])[0].files == ["src/b.py"]
    assert distilled("Is Node.js fine? See https://example.com/page.html", "Call response.json() there.").files == []


def test_keywords_leave_out_grammar_in_any_script():
    assert keywords("What is the user_id of Zoë?") == ["user", "id", "zoë"]
    assert keywords("我的数据库") == ["数据", "据库"]
    assert keywords("認証はＪＷＴです") == ["認証", "jwt"]


def test_related_texts_have_nearer_vectors():
    assert embed("puppy") @ embed("dog") > embed("puppy") @ embed("invoice") + 0.3


@given(st.text(), st.text())
def test_any_exchange_gives_one_to_three_rooms_and_an_exact_detail(prompt, answer):
    result = distilled(prompt, answer)
    assert 1 <= len(result.rooms) <= 3
    assert result.detail in prompt or result.detail in answer


@given(st.text(), st.integers(1, 20))
def test_clipping_only_shortens(text, tokens):
    assert text.startswith(clip(text, tokens))
