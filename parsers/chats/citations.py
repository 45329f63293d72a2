"""The marks that platforms leave in an answer where their own page shows a citation or a widget."""

import json
import re

_PRIVATE_MARKER = re.compile("( ?)\ue200([^\ue200\ue201]*+)\ue201")
_PRIVATE_LEFTOVER = re.compile("[\ue200-\ue206]")
_BRACKETED = re.compile(r" ?【[^【】†\n]{0,40}+†[^【】\n]*+】")
_NUMBERED = re.compile(r" ?\[(?:citation|cite|reference): ?[\d, -]{1,80}\]|\[cite_start\]")
_GROK_CARD = re.compile(r"<grok:render\b(?:[^<]++|<(?!/?grok:render))*+</grok:render>")
_OLD_REFERENCE = re.compile(r" ?(?:&#8203;)?:contentReference\[oaicite:\d+\]\{index=\d+\}(?:&#8203;)?")


def without_citations(text: str) -> str:
    if not text.isascii():
        if "\ue200" in text or "\ue203" in text:
            text = _PRIVATE_LEFTOVER.sub("", _PRIVATE_MARKER.sub(_visible_text, text))
        if "†" in text:
            text = _BRACKETED.sub("", text)
    if "[cit" in text or "[reference:" in text:
        text = _NUMBERED.sub("", text)
    if "[oaicite:" in text:
        text = _OLD_REFERENCE.sub("", text)
    return _GROK_CARD.sub("", text) if "<grok:render" in text else text


def _visible_text(marker: re.Match[str]) -> str:
    kind, _, rest = marker[2].partition("\ue202")
    shown = rest.partition("\ue202")[0]
    if kind in ("link_title", "url", "video"):
        return marker[1] + shown
    if kind in ("entity", "product_entity", "product"):
        try:
            return marker[1] + str(json.loads(shown)[1])
        except (ValueError, LookupError, TypeError, RecursionError):
            return ""
    return ""
