"""Exact names and their types. Which of them matter most is for the learned scorer, which is left out here."""

import pytest

from bundles.wording import ATTACHMENT
from tests.chats import chat
from tests.pipeline.bakery import CHATTER
from tests.pipeline.reading import found, packed, session

pytestmark = pytest.mark.usefixtures("even_scores")


def types(*messages):
    return {item.text: item.label for item in found("entity", chat(*messages))}


@pytest.mark.parametrize(
    ("name", "label"),
    [
        ("src/shop/app.py", "file"),
        ("Dockerfile", "file"),
        (".env.local", "file"),
        ("~/shop/logs", "file"),
        ("https://example.com/docs?page=2", "url"),
        ("/api/orders", "api"),
        ("DATABASE_URL", "config"),
        ("--dry-run", "config"),
        ("Amazon Textract", "concept"),
        ("PostgreSQL", "concept"),
    ],
)
def test_a_name_is_exact_and_typed(name, label):
    assert types(f"We should look at {name}.", "OK.").get(name) == label


def test_names_in_code():
    code = "import pandas\n\ndef load_orders(db):\n    return db.run(QUERY)"
    schema = "CREATE TABLE order_lines (id integer);"
    named = types("Why does parse_date() fail?", f"```python\n{code}\n```\n\n```sql\n{schema}\n```")
    expected = {"pandas": "library", "load_orders": "function", "order_lines": "table", "parse_date": "function"}
    assert {name: named.get(name) for name in expected} == expected


def test_ordinary_words_are_no_names():
    answer = "## Storage\n\nPerhaps an open-source tool and/or more storage helps. Nothing else does."
    assert types("what helps here?", answer) == {}


def test_a_name_cites_its_first_and_last_mention_once():
    conversation = chat("Open app.py.", "I read app.py.", "Thanks.", "Now app.py runs.")
    assert [(item.turns, item.origin) for item in found("entity", conversation) if item.text == "app.py"] == [
        ([0, 3], "user")
    ]


def test_a_numbered_series_is_cut_short_unless_the_person_typed_it():
    series = ", ".join(f"asset{number}" for number in range(1, 7))
    assert (len(types("what is there?", f"there are {series}.")), len(types(f"i have {series}.", "fine."))) == (2, 6)


def test_an_upload_is_named_so_that_it_can_be_attached_again():
    question = ("user", "What is in this picture?", {"files": ["shop front.png"]})
    conversation = session(question, ("assistant", f"Bread.{CHATTER}"))
    assert f"[{ATTACHMENT}] shop front.png" in packed(conversation, budget=200)


@pytest.mark.usefixtures("even_scores")
def test_a_table_named_inside_a_string():
    conversation = chat("Why?", "```python\ndef load(db):\n    return db.run('SELECT id FROM order_lines')\n```")
    assert {item.text: item.label for item in found("entity", conversation)}["order_lines"] == "table"
