import pytest

from bundles.model import Item
from parsers.model import Conversation, ToolCall, Turn
from toffee_app.memory.commands import working_commands
from toffee_app.memory.schemas import schemas_in
from toffee_app.memory.selection import lasting


@pytest.mark.parametrize(
    ("kind", "text", "fields", "lasts"),
    [
        ("goal", "Build an invoicing tool for small dental clinics", {}, True),
        ("goal", "What tech stack does a big chat app use?", {}, False),
        ("decision", "Use PostgreSQL for the ledger", {}, True),
        ("decision", "Make the button blue", {}, False),
        ("decision", "Make the button blue", {"pinned": True}, True),
        ("decision", "I've added the tests and committed", {"origin": "assistant"}, False),
        ("decision", "Write a description using the manual", {}, False),
        ("preference", "Always use British spelling", {}, True),
        ("fact", "Invoices must be kept for ten years", {}, True),
        ("fact", "We run Ubuntu 22.04 on the servers", {}, True),
        ("fact", "Must invoices be kept for ten years?", {}, False),
        ("fact", "I get TypeError: keys must be str", {}, False),
        ("fact", "An index must be kept up to date", {"origin": "assistant"}, False),
        ("fact", "Thanks, that looks great", {}, False),
        ("open", "Should we add refunds?", {}, False),
        ("code", "print('hello')", {}, False),
    ],
)
def test_only_what_is_reusable_lasts(kind, text, fields, lasts):
    assert bool(lasting([Item(kind=kind, text=text, **fields)])) == lasts


def test_schemas_are_cut_out_of_other_code():
    table = 'CREATE TABLE IF NOT EXISTS "Orders" (\n  total NUMERIC(8, 2)\n);'
    model = "class User(models.Model):\n    name = models.TextField()"
    message = "message Ping {\n  int32 id = 1;\n}"
    code = f"{table}\nSELECT 1;\n{model}\n\n    def save(self): ...\n\nclass View(Thing):\n    x = 1\n{message}"
    assert dict(schemas_in(code)) == {"table orders": table, "model User": model, "message Ping": message}


def test_only_commands_that_were_seen_to_work_are_kept():
    runs = [
        ("cd /app && pytest -q 2>&1", True),
        ("pytest -q tests/test_one.py", True),
        ("npm run lint | tail -5", True),  # the status is tail's
        ("make build", True),
        ("make build", False),
        ("cargo test", None),
        ("cat test.log", True),
        ("git push", True),
        ('tracker create "Add a test"', True),
    ]
    turns = [Turn("tool", "", at, tool=ToolCall("Bash", command, ok=ok)) for at, (command, ok) in enumerate(runs)]
    session = Conversation("s", "", "claude-code", turns, directory="/app")
    assert [item.text for item in working_commands(session)] == ["`pytest -q`"]


def test_a_schema_with_fields_left_out_is_not_one():
    assert not list(schemas_in("class User(Base):\n    age = Column(Integer)\n    # ..."))


def test_a_conversation_gives_one_task():
    task = Item(kind="goal", text="Build an invoicing tool for dental clinics", turns=[0])
    step = Item(kind="goal", text="Add a route that opens the invoice page", turns=[8], score=1)
    assert lasting([step, task]) == [task]
