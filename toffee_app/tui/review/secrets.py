"""The values that redaction took out, doubts, or was told to leave in."""

import re
from dataclasses import dataclass, field
from typing import Literal

from bundles.model import Passage
from toffee_app.review.attention import REDACTION
from toffee_app.review.session import Review

State = Literal["redacted", "doubtful", "restored"]


@dataclass
class Secret:
    state: State
    source: str
    kind: str
    value: str = field(repr=False)
    passages: list[Passage] = field(default_factory=list)  # none if it is only in a title, a command or a file's name


def secrets_in(review: Review) -> list[Secret]:
    """One for each value of each conversation."""
    found: dict[tuple[str, str], Secret] = {}
    for source, view in review.views.items():
        for number, spot in enumerate([*view.redactions, *view.doubtful]):
            state: State = "redacted" if number < len(view.redactions) else "doubtful"
            secret = found.setdefault((source, spot.value), Secret(state, source, spot.kind, spot.value))
            if spot.part == "content" and spot.turn is not None:
                secret.passages.append(Passage(spot.turn, spot.start, spot.end))
        for value in sorted(view.corrections.restored):
            places = [
                Passage(turn.index, *match.span())
                for turn in view.conversation.turns
                for match in re.finditer(re.escape(value), turn.content)
            ]
            found[source, value] = Secret("restored", source, "", value, places)
    return list(found.values())


def likeliest_secret(text: str) -> str:
    """The word to offer for hiding: one with digits before one without, then the longest."""
    words = (word.strip(".,:;?()[]{}*") for word in re.findall(r"[^\s'\"`“”=]+", REDACTION.sub(" ", text)))
    return max(words, key=lambda word: (len(word) > 3 and any(map(str.isdigit, word)), len(word)), default="")
