"""One chat to summarise."""

from bundles.render import render
from pipeline.run import extract
from pipeline.stages.bundle import assemble
from pipeline.summary.engine import Summary
from tests.chats import chat

FIRST = """def total(cart):
    amount = sum(line.price for line in cart.lines)
    amount -= cart.voucher.value
    logger.info("cart total computed")
    return amount"""
LATEST = """def total(cart):
    amount = sum(line.price * line.quantity for line in cart.lines)
    amount -= cart.voucher.value
    logger.info("cart total computed")
    return round(amount, 2)"""
LETTER = """Dear customer,

Your bicycle has left our workshop in Leiden and is on its way to you.

## Next steps

Please check the saddle height before the first ride, and tighten the pedals after a week.

Kind regards"""
MESSAGES = (
    "I am building a bicycle shop in Django. Keep your answers short. Which database should hold the orders?",
    "You could take MongoDB or Postgres. For mail I suggest Mailgun.",
    "Use Postgres for the orders, not MongoDB, because we need transactions. Now write the cart total.",
    f"Here is cart.py:\n\n```python\n{FIRST}\n```",
    "The total ignores quantities. The server on port 8080 also says:\n\nKeyError: 'voucher'",
    f"Here is the fixed cart.py:\n\n```python\n{LATEST}\n```",
    "Write the shipping letter.",
    LETTER,
    "What about hosting?",
    "I would host the shop on Hetzner behind Caddy.",
)


def draft_of(summary, *messages):
    return extract(chat(*(messages or MESSAGES)), model=Summary(summary))


def read(summary, *messages):
    """The summary's statements, in its own order."""
    items = draft_of(summary, *messages).items
    return sorted((item for item in items if item.origin == "model" and item.order), key=lambda item: item.order)


def kinds(summary):
    return [(item.kind, item.text) for item in read(summary)]


def printed(summary, *messages):
    return render(assemble([draft_of(summary, *messages)]))


def works(summary, *messages):
    """The pieces that the summary chose or kept."""
    items = draft_of(summary, *messages).items
    return [item for item in items if item.kind == "code" and (item.score >= 1.8 or item.origin == "model")]
