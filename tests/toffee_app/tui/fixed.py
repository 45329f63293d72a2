"""Conversations and the items "found" in them, both fixed, so that these tests do not move with the engine."""

from datetime import datetime

from msgspec.structs import replace

from bundles.model import Item, Passage, Source, item_id
from bundles.redact import redact
from parsers.model import Conversation, Turn
from pipeline.draft import Draft
from pipeline.text.cues import lexicon_for

SECRET = "sk-ant-" + "api03-" + "Zq8vT2mK9xW4rB7n" * 5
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
    postgres = found("decision", "Switch to PostgreSQL", 4, "switch to PostgreSQL, because payments need transactions.")
    code = found("code", NEW_CODE, 5, label="orders.py", language="python", origin="assistant")
    return [
        replace(postgres, rejected=["MongoDB", "a spreadsheet"], reason="payments need transactions"),
        found("decision", "Use MongoDB.", 2, status="superseded", superseded_by=postgres.id),
        found("goal", "I am building an order system for my bakery.", 0),
        found("preference", "Always use type hints.", 0),
        found("open", "Refunds are still to be designed.", 5, origin="assistant"),
        code,
        found(
            "code",
            OLD_CODE,
            3,
            label="orders.py",
            language="python",
            origin="assistant",
            status="superseded",
            superseded_by=code.id,
        ),
        found("fact", "Floats can round badly.", 3, origin="assistant", score=0.0),
        found("fact", "Both are quick to set up.", 1, origin="assistant", score=0.0),
        found("entity", "orders.py", 3, label="file", origin="assistant"),
    ]


def extract(original, *, model=None, **options):
    """In place of `pipeline.run.extract`. Any conversation but the shop's gives its first message as a fact."""
    cleaned = [redact(turn.content) for turn in original.turns]
    shown = replace(original, turns=[replace(t, content=c[0]) for t, c in zip(original.turns, cleaned, strict=True)])

    def found(kind, text, turn, quote="", **fields):
        start = shown.turns[turn].content.index(quote or text)
        passages = [Passage(turn, start, start + len(quote or text))]
        fields = {"score": 1.0, "source": shown.id, "turns": [turn], "passages": passages} | fields
        return Item(id=item_id(shown.id, kind, text), kind=kind, text=text, **fields)

    return Draft(
        shown,
        Source(id=shown.id, platform=shown.platform, title=shown.title, tokens=4000, updated=shown.updated),
        lexicon_for(turn.content for turn in shown.turns),
        range(len(shown.turns)),
        redactions=[kind for _, kinds in cleaned for kind in kinds],
        items=_shop_items(found) if shown.id == SHOP.id else [found("fact", shown.turns[0].content, 0)],
    )
