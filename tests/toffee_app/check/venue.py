"""A chat in which the venue changes, and a model's replies about it."""

import json
import re

from bundles.model import Item

MESSAGES = (
    "We need a venue for the choir's weekend in June. There are 32 singers.",
    "1. Alder Lodge, by the lake\n2. Birch Manor, in town\n\nBoth have a piano. The list is in `plan/venues.csv`.",
    "Option 1 sounds good. Do not book a coach.",
    "Alder Lodge costs 4,200 for the weekend.",
    "I phoned Alder Lodge and they have no rooms left. So it has to be the other.",
    "Birch Manor costs 3,900 for the weekend.",
    "Write a line for the newsletter.",
    "Join us at Birch Manor in June.\n\n```python\nif singers < 32:\n    remind()\n```",
)
VENUE = {
    "topic": "decision",
    "question": "Where is the weekend held?",
    "right": "Birch Manor",
    "wrong": ["Alder Lodge", "Cedar Barn", "Elm Court"],
    "turn": 5,
    "quote": "Birch Manor costs 3,900 for the weekend.",
}
SINGERS = {
    "topic": "fact",
    "question": "How many singers go?",
    "right": "32",
    "wrong": ["23", "40", "18"],
    "turn": 0,
    "quote": "There are 32 singers.",
}
QUESTIONS = {"questions": [VENUE, SINGERS]}
KNOWING = (("Birch Manor", "Join us at Birch Manor in June."), ("32", "There are 32 singers."))


def stale_decision(bundle, **fields):
    usual = {"text": "Alder Lodge", "rejected": ["Birch Manor"], "turns": [1, 2], "origin": "assistant"}
    return Item(kind="decision", source=bundle.sources[0].id, **usual | fields)


def answers(sheet, picks=KNOWING):
    """Each pick is an option's words, and the quote that is given for it."""
    letters = {option: letter for letter, option in re.findall(r"(?m)^   ([A-D])\) (.*)", sheet)}
    given = [
        {"number": n, "choice": letters.get(pick, "?"), "quote": quote} for n, (pick, quote) in enumerate(picks, 1)
    ]
    return {"answers": given}


def as_copied(reply):
    return f"Here you are:\n\n```json\n{json.dumps(reply, indent=1)}\n```\n"
