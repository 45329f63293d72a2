"""Exchanges (a prompt and its answer) and the text that the keyword index holds for each.

The index keeps no copy of the text, so an exchange is removed by presenting the same text again. A change to
`split_exchanges`, `indexed_text` or `space_cjk` therefore needs a migration that rebuilds the index.
"""

import re
from collections.abc import Sequence

from parsers.model import Turn

_ASKING = ("user", "attachment")
# Kana, Han and Hangul: their words are not set apart by spaces, or have particles attached.
_CJK = re.compile("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\uff66-\uff9f\U00020000-\U0003ffff]+")


def split_exchanges(turns: Sequence[Turn]) -> list[list[Turn]]:
    """A new exchange begins whenever the person speaks after a reply."""
    exchanges: list[list[Turn]] = []
    answered = True
    for turn in turns:
        asking = turn.role in _ASKING
        if not exchanges or (asking and answered):
            exchanges.append([])
        exchanges[-1].append(turn)
        answered = not asking
    return exchanges


def exchange_time(exchange: Sequence[Turn]) -> float | None:
    return next((turn.timestamp for turn in exchange if turn.timestamp is not None), None)


def indexed_text(exchange: Sequence[Turn]) -> list[str]:
    """The prompt, answer and attached columns. Tool output is left out."""
    return [
        space_cjk("\n".join([turn.content for turn in exchange if turn.role == role]))
        for role in ("user", "assistant", "attachment")
    ]


def space_cjk(text: str) -> str:
    """Makes each CJK character a word. A query needs the same treatment, and is then matched as a phrase."""
    return text if text.isascii() else _CJK.sub(lambda run: f" {' '.join(run[0])} ", text)
