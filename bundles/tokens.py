"""Token counts, offline, in OpenAI's o200k_base vocabulary."""

import sys
from collections.abc import Callable
from functools import cache


@cache
def _counter() -> Callable[[str], int]:
    count: Callable[[str], int]
    if sys.version_info >= (3, 14):
        import toktok

        count = toktok._encoding("o200k_base").count
    else:
        from rs_bpe.bpe import openai

        count = openai.o200k_base().count
    return count


def count_tokens(text: str) -> int:
    return _counter()(text)
