"""ChatGPT's `chat.html`, which holds the whole export as one array in a script."""

import re
from typing import Any

DATA_START = re.compile(r"\b(?:var|let|const) jsonData\s*+=\s*+(?=\[)")
_ESCAPES = (("&quot;", '"'), ("&#x27;", "'"), ("&lt;", "<"), ("&gt;", ">"), ("&amp;", "&"))


def unescaped(value: Any) -> Any:
    """The page's strings are HTML-escaped. `html.unescape` would also turn an address's "&copy=1" into a sign."""
    if isinstance(value, dict):
        return {key: unescaped(item) for key, item in value.items()}
    if isinstance(value, list):
        return [unescaped(item) for item in value]
    if isinstance(value, str) and "&" in value:
        for escape, character in _ESCAPES:
            value = value.replace(escape, character)
    return value
