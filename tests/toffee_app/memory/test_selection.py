import pytest

from bundles.model import Item
from parsers.model import Conversation, ToolCall, Turn
from tests.chats import chat
from toffee_app.memory.commands import working_commands
from toffee_app.memory.schemas import schemas_in
from toffee_app.memory.selection import lasting
from toffee_app.review.session import Review

KEPT, SUGGESTED, LEFT = [False], [True], []


@pytest.mark.parametrize(
    ("kind", "text", "fields", "fate"),
    [
        ("goal", "Build an invoicing tool for small dental clinics", {}, SUGGESTED),
        ("goal", "Build an invoicing tool for small dental clinics", {"confirmed": True}, KEPT),
        ("goal", "What tech stack does a big chat app use?", {}, LEFT),
        ("goal", "I want you to act as a senior cloud architect for webshops", {}, LEFT),
        ("decision", "Use PostgreSQL for the ledger", {}, KEPT),
        ("decision", "Use PostgreSQL for the ledger", {"likely": True}, SUGGESTED),
        ("decision", "Use PostgreSQL for the ledger", {"origin": "carried"}, SUGGESTED),
        ("decision", "The ledger is append-only", {"origin": "model"}, KEPT),
        ("decision", "Go ahead and implement these refinements directly", {}, LEFT),
        ("decision", "Make the button blue", {}, LEFT),
        ("decision", "Make the button blue", {"pinned": True}, KEPT),
        ("decision", "I've added the tests and committed", {"origin": "assistant"}, LEFT),
        ("preference", "Always use British spelling", {}, KEPT),
        ("fact", "Invoices must be kept for ten years", {}, KEPT),
        ("fact", "Invoices must be kept for ten years", {"excerpt": True}, LEFT),
        ("fact", "We run Ubuntu 22.04 on the servers", {}, KEPT),
        ("fact", "Must invoices be kept for ten years?", {}, LEFT),
        ("fact", "I get TypeError: keys must be str", {}, LEFT),
        ("fact", "An index must be kept up to date", {"origin": "assistant"}, LEFT),
        ("fact", "Thanks, that looks great", {}, LEFT),
        ("open", "Should we add refunds?", {}, LEFT),
        ("code", "print('hello')", {}, LEFT),
    ],
)
def test_only_what_is_sure_and_lasts_goes_in(kind, text, fields, fate):
    assert [item.likely for item in lasting([Item(kind=kind, text=text, **fields)])] == fate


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
    assert [(item.text, item.likely) for item in lasting([step, task])] == [(task.text, True)]


@pytest.mark.parametrize(
    ("prompts", "sure"),
    [
        (["Looks good. ALWAYS use an Oxford comma!"], ["ALWAYS use an Oxford comma!"]),
        (
            ["Design it. The shop has about 40 orders a day. It is local to one region: eu-west-1."],
            ["The shop has about 40 orders a day. It is local to one region: eu-west-1."],
        ),
        (
            ["We run Debian 12 on the tills.", "We run Debian 12 on the tills, don't we?"],
            ["We run Debian 12 on the tills."],
        ),
        (["We run Ubuntu 22.04 on the tills.", "Actually, the tills run Ubuntu 24.04."], []),
        (["Act as a pirate. Never speak plain English."], []),
        (["The solution must minimize costs."], []),
        (["I'm using a small trick."], []),
    ],
)
def test_a_rule_or_set_up_that_is_stated_outright_goes_in(prompts, sure):
    review = Review([chat(*(message for prompt in prompts for message in (prompt, "Fine.")))])
    assert [item.text for item in lasting(review.items) if not item.likely] == sure


def test_what_a_model_could_not_support_waits():
    item = Item(kind="fact", text="The shop has 900 customers", origin="model", unsupported=["900"])
    assert [each.likely for each in lasting([item])] == SUGGESTED


@pytest.mark.parametrize(
    ("reply", "fate"), [("Great, let's go with that schema.", KEPT), ("Name a colour.", SUGGESTED)]
)
def test_a_proposed_schema_goes_in_once_it_is_taken_up(reply, fate):
    schema = (
        "Here is `schema.sql`:\n\n```sql\nCREATE TABLE loans (\n  id INT PRIMARY KEY,\n  due DATE NOT NULL\n);\n```"
    )
    review = Review([chat("Design a table for lent books.", schema, reply, "Fine.")])
    assert [item.likely for item in lasting(review.items) if item.kind == "code"] == fate
