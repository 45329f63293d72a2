"""How many tokens a bundle may take."""

import re

from bundles.errors import BundleError

WHOLE_TOKENS = 2000  # a chat up to this long goes whole
DEFAULT_SHARE = 0.5
SHARE_WITH_BRIEF = 0.25  # an AI's brief says in a few words what would take many excerpts
DEFAULT_CEILING = 16_000
CONTEXT_FILE_BYTES = 28 * 1024  # Codex reads 32 KiB, and the file has other things to say

_THOUSANDS = re.compile(r"\d{1,3}([,. _]\d{3})+")
_BUDGET = re.compile(r"(\d{1,9}(?:\.\d{1,9})?) ?(%|k)?")


def parse_budget(text: str) -> tuple[float, bool]:
    """The amount, and whether it is a percentage."""
    spelled = text.strip().lower()
    if _THOUSANDS.fullmatch(spelled):
        spelled = re.sub(r"\D", "", spelled)
    match = _BUDGET.fullmatch(spelled)
    if match:
        amount, unit = float(match[1]), match[2]
        if unit == "%" and 0 < amount <= 100:
            return amount, True
        tokens = amount * 1000 if unit == "k" else amount
        if unit != "%" and tokens >= 1 and tokens.is_integer():
            return tokens, False
    raise ValueError(f"{text!r} is not a budget: give tokens, such as 4000 or 4k, or a share up to 100%, such as 25%")


def default_budget(source_tokens: int) -> int:
    """Never less than a chat that goes whole would get."""
    return min(DEFAULT_CEILING, max(WHOLE_TOKENS, int(source_tokens * DEFAULT_SHARE)))


def resolve_budget(spec: int | str | None, source_tokens: int) -> int:
    if spec is None or spec == "":
        return default_budget(source_tokens)
    try:
        amount, is_share = parse_budget(str(spec))
    except ValueError as error:
        raise BundleError(str(error)) from None
    return max(1, int(source_tokens * amount / 100)) if is_share else int(amount)
