"""The marks that platforms leave in an answer where their own page shows a citation, a widget or a draft."""

import json
import re
from bisect import bisect

from parsers.chats import readable
from parsers.fences import code_blocks
from parsers.values import Record, string, table

_PRIVATE_MARKER = re.compile("( ?)\ue200([^\ue200\ue201]*+)\ue201")
_PRIVATE_LEFTOVER = re.compile("[\ue200-\ue206]")
_BRACKETED = re.compile(r" ?【[^【】†\n]{0,40}+†[^【】\n]*+】")
_NUMBERED = re.compile(r" ?\[(?:citation|cite|reference): ?[\d, -]{1,80}\]|\[cite_start\]")
_GROK_CARD = re.compile(r"<grok:render\b(?:[^<]++|<(?!/?grok:render))*+</grok:render>")
_OLD_REFERENCE = re.compile(r" ?(?:&#8203;)?:contentReference\[oaicite:\d+\]\{index=\d+\}(?:&#8203;)?")
_WRITING = re.compile(
    r'(?:^:::writing(?=[ \t]*+\n)|(?<!`):::writing\{(.{0,2000}(?=\}[ \t]*+\n)|(?:"[^"\n]*+"|[^}\n]){0,500}+)\})[ \t]*+'
    r"((?s:.*?))(?:\n?^:::[ \t]*+$|(?<=\S) ?:::\s*+\Z|\Z)",
    re.MULTILINE,
)
_ATTRIBUTE = re.compile(r"""\b(\w{1,30}+)=(?:["“]((?:[^"”\\]|\\.)*+)["”]|'([^']*+)'|(\S++))""")
_NO_WORDS = ("image_group", "i", "navlist", "map")


def without_citations(text: str, edited_drafts: Record | None = None) -> str:
    """The answer as its page showed it: without citation marks, and with what its widgets and drafts say.

    `edited_drafts` holds, by id, the writing blocks that the person changed in place.
    """
    if not text.isascii():
        if "\ue200" in text or "\ue203" in text:
            text = _PRIVATE_LEFTOVER.sub("", _PRIVATE_MARKER.sub(_visible_text, text))
        if "†" in text:
            text = _BRACKETED.sub("", text)
    if "[cit" in text or "[reference:" in text:
        text = _NUMBERED.sub("", text)
    if ":::writing" in text:
        text = _with_drafts(text, edited_drafts or {})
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
    if kind.endswith("cite") or kind in _NO_WORDS:
        return ""
    data = readable.decoded(shown)
    if kind == "genui":
        words = "\n\n".join(filter(None, (_widget(name, fields) for name, fields in table(data).items())))
    elif isinstance(data, str):
        words = " ".join(filter(None, map(readable.outline, rest.split("\ue202"))))
    else:
        words = readable.outline(data)
    return marker[1] + words if words else ""


def _widget(name: str, fields: object) -> str:
    if "math" in name and (formula := string(table(fields).get("content"))):
        return f"$${formula}$$"
    return readable.questions(table(fields)) or readable.outline(fields)


def _with_drafts(text: str, edited: Record) -> str:
    """ChatGPT's writing blocks, as documents. One inside a fence is an example of the syntax."""
    text = text.replace("\r\n", "\n")
    bounds = [bound for fence in code_blocks(text) for bound in (fence.start, fence.end)]

    def document(block: re.Match[str]) -> str:
        if bisect(bounds, block.start()) % 2:
            return block[0]
        about = {name: "".join(value).replace('\\"', '"') for name, *value in _ATTRIBUTE.findall(block[1] or "")}
        body = string(table(edited.get(about.get("id", ""))).get("content")) or block[2]
        own_line = "\n\n" if text[block.start() - 1 : block.start()].strip("\n") else ""
        return own_line + readable.draft(body.strip("\n"), about.get("subject", ""), about.get("title", ""))

    return _WRITING.sub(document, text)
