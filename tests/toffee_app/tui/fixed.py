"""Conversations and the items "found" in them, both fixed, so that these tests do not move with the engine."""

from datetime import datetime

from msgspec.structs import replace

from bundles.model import Item, Passage, item_id
from parsers.model import Conversation, Turn
from pipeline import run

SECRET = "sk-ant-" + "api03-" + "Zq8vT2mK9xW4rB7n" * 5
WORTHLESS = ("Both are quick to set up.", "Floats can round badly.")
OLD_CODE = "def total(order):\n    return sum(line.price for line in order.lines)"
NEW_CODE = "def total(order):\n    return sum(line.price * line.count for line in order.lines)"


def conversation(id, title, platform, day, *messages):
    noon = datetime(2025, 3, day, 12).timestamp()  # local, so the date shown is the same in every zone
    turns = [Turn(("user", "assistant")[n % 2], text, n, timestamp=noon + n) for n, text in enumerate(messages)]
    return Conversation(id=id, title=title, platform=platform, turns=turns, updated=noon)


SHOP = conversation(
    "shop",
    "Orders for the bakery",
    "chatgpt",
    14,
    f"I am building an order system for my bakery. Always use type hints. My key is {SECRET} for now.",
    "You could keep the orders in MongoDB or in a spreadsheet. Both are quick to set up.",
    "Use MongoDB. How do I add up an order?",
    f"Put this in orders.py:\n\n```python\n{OLD_CODE}\n```\n\nFloats can round badly.",
    "That ignores quantities. Also, switch to PostgreSQL, because payments need transactions. We open at six.",
    f"Here is the fix:\n\n```python\n{NEW_CODE}\n```\n\nRefunds are still to be designed.",
)
GARDEN = conversation(
    "garden", "Planting a café garden", "claude", 9, "Which herbs like shade?", "Mint and chervil grow well in shade."
)
TRIP = conversation(
    "trip", "Train to Lisbon", "gemini", 2, "Is there a night train?", "Not now.", "How do I boil an egg?", "Gently."
)


def _shop_items(found):
    def work(code, turn, **fields):
        quote = f"```python\n{code}\n```"
        return found("code", code, turn, quote, name="orders.py", language="python", origin="assistant", **fields)

    postgres = found("decision", "Switch to PostgreSQL", 4, "switch to PostgreSQL, because payments need transactions.")
    code = work(NEW_CODE, 5)
    return [
        replace(postgres, rejected=["MongoDB", "a spreadsheet"], reason="payments need transactions"),
        found("decision", "Use MongoDB.", 2, status="superseded", superseded_by=postgres.id),
        found("decision", "Count quantities", 4, "That ignores quantities.", likely=True, score=0.4),
        found("decision", "Open at six → early shift", 4, "We open at six.", likely=True, score=0.6),
        found("goal", "I am building an order system for my bakery.", 0),
        found("preference", "Always use type hints.", 0),
        found("open", "Refunds are still to be designed.", 5, origin="assistant"),
        code,
        work(OLD_CODE, 3, status="superseded", superseded_by=code.id),
        found("fact", "Floats can round badly.", 3, origin="assistant", likely=True, score=0.3),
        found("entity", "orders.py", 3, type="file", origin="assistant"),
    ]


def extract(view, *, model=None, **options):
    """In place of `pipeline.run.extract`. The dialogue is the engine's, with fixed scores; only the shop has more."""
    draft = run.extract(view, **options)
    shown = draft.conversation

    def found(kind, text, turn, quote="", **fields):
        start = shown.turns[turn].content.index(quote or text)
        passages = [Passage(turn, start, start + len(quote or text))]
        fields = {"score": 3.0, "source": shown.id, "turns": [turn], "passages": passages} | fields
        return Item(id=item_id(shown.id, kind, text), kind=kind, text=text, **fields)

    def worth(excerpt):
        return 0.0 if excerpt.text in WORTHLESS else 0.9 if excerpt.speaker == "user" else 0.5

    statements = [item for item in _shop_items(found) if item.turns[0] in draft.turns] if shown.id == SHOP.id else []
    draft.items = statements + [replace(item, score=worth(item), needs=[]) for item in draft.items if item.excerpt]
    return draft
