"""The lines of a text that might name a speaker: "## Prompt:", "**Claude:** Hello", "You said:"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from parsers.chats.speakers import Speaker, platform_named, speaker_named
from parsers.fences import code_blocks

_YOU_SAID = (
    "You said|You asked|Vous avez dit|Du hast gesagt|Sie haben gesagt|Du sagtest|Dijiste|Tú dijiste|Has dicho"
    "|Você disse|Disse|Hai detto|Jij zei|Je zei|Du sa|Du sade|Du sagde|Napisałeś|Вы сказали|Ви сказали|Anda berkata"
    "|Bạn đã nói|你说|您说|你說|您說|あなたの発言|あなたのプロンプト|나의 말"
)
_SAID = (
    "said|responded|replied|a dit|hat gesagt|sagte|dijo|ha dicho|disse|ha detto|zei|sa|sade|sagde|powiedział|сказал"
    "|сказав|berkata|đã nói|说|說|の発言|の回答|의 말"
)
_MARK = r"(?:#{1,6} |\*\*)?"
_BOLD = r"(?:\*\*|__)"
_TIME_BEFORE = r"(?:\[[\d\s:/.,TAPMapm-]{4,30}+\] ?)?"
_TIME_AFTER = r"(?: ?[(\[][^()\]]{1,40}+[)\]])?"
_NAME_AND_TIME = r"[^:：]{1,80}+(?:(?<=\d):\d[^:：]{0,30}+){0,3}+"
# The first form that fits a line is its style.
_FORMS = [
    (style, re.compile(form))
    for style, form in (
        ("said", rf"{_MARK}(?P<name>{_YOU_SAID})(?:\s?[:：](?:\*\*)?\s?|$|(?= .*…$))"),
        ("said", rf"{_MARK}(?P<name>\w[\w .-]{{0,39}}?)(?: |(?=[^ -~]))(?i:{_SAID})\s?[:：]?(?:\*\*)?$"),
        ("said", r"(?:#{1,6} |\d\d?:\d\d ?(?i:[ap]m)?)?(?P<name>Claude) responded: ?"),
        ("heading", rf"(?P<level>#{{1,6}})[ \t]++(?P<name>{_NAME_AND_TIME})(?:[:：][*_]{{0,2}}\s?|$)"),
        ("summary", r"(?:<details[^<>]{0,40}>\s?)?<summary>(?P<name>.{1,80}?)</summary>"),
        (
            "bold",
            rf"(?:> )?{_TIME_BEFORE}[^\w\s*-]{{0,3}} ?_?{_BOLD}(?P<name>[^*]{{1,80}}?)"
            rf"(?:[:：]{_BOLD}_?\s?|{_BOLD}_?{_TIME_AFTER}(?:\s?[:：]\s?|$))",
        ),
        ("ruled", r"(?:[=─━-]{2,40}+ ?|[\[【<])(?P<name>[^\]】>=─━]{1,60}?)(?: ?[=─━-]{2,40}+$|[\]】>](?:[:：]\s?|$))"),
        ("colon", rf"{_TIME_BEFORE}(?P<name>(?![-*+>|] )[^\s:：][^:：(\[]{{0,40}}+){_TIME_AFTER}(?::(?:\s|$)|：\s?)"),
        ("bare", r"(?:\[\d{1,4}+\] )?(?P<name>[^\W\d][\w@.+ -]{0,50}+)$"),
    )
]
_IS_YOU = re.compile(_YOU_SAID)
_DETAIL = re.compile(r"<[^<>]*+>|\s[(\[].*|\s[-–—·|@•]\s.*|\s#?\d{1,4}+(?:[/:-]\d.*)?$")
_WORDS = re.compile(r"[^\W\d_](?:.*[^\W_])?")
_INNER_OPENING = re.compile(r"^```[A-Za-z]", re.MULTILINE)
_LINE = re.compile(r"^ ?(\S.*)", re.MULTILINE)
_LABEL_CHARS = 200


class Label(NamedTuple):
    style: str  # the kind of marking; for a heading, its marks
    name: str  # without its emoji, number, time or model version
    speaker: Speaker | None  # None for a name that we do not know, such as the person's own
    start: int
    end: int  # where the message starts, which may be on the same line
    inline: bool


def labels_in(text: str) -> list[Label]:
    return [
        label
        for start, end in _outside_fences(text)
        for line in _LINE.finditer(text, start, end)
        if (label := _label(line[1].rstrip(), line.start(1)))
    ]


def _outside_fences(text: str) -> Iterator[tuple[int, int]]:
    """A fence that a message left open must not hide the messages after it."""
    position = 0
    for block in code_blocks(text):
        start = block.start
        if (
            text.startswith("```", start)
            and not text.startswith("````", start)
            and block.language not in ("markdown", "md")
        ):
            start = max((inner.start() for inner in _INNER_OPENING.finditer(text, start + 3, block.end)), default=start)
        if text[start : block.end].rstrip().endswith(("```", "~~~")):
            yield position, start
            position = block.end
    yield position, len(text)


def _label(line: str, start: int) -> Label | None:
    opening = line if len(line) <= _LABEL_CHARS else line[:_LABEL_CHARS] + "\0"  # so that no form finds its end there
    style, found = next(((style, found) for style, form in _FORMS if (found := form.match(opening))), ("", None))
    if not found:
        return None
    words = _WORDS.search(_DETAIL.sub("", found["name"].strip("*_ ")))
    if not words or words[0].count(" ") > 3:
        return None
    name, inline = words[0].casefold(), found.end() < len(line)
    speaker = speaker_named(name)
    if style == "said" and _IS_YOU.fullmatch(found["name"]):
        name, speaker = "you", "user"
    elif style == "colon" and not inline and not speaker and platform_named(name):
        speaker = "assistant"  # "ChatGPT said:" in a language that is not listed
    elif speaker == "assistant":
        name = platform_named(name) or name
    return Label(found["level"] if style == "heading" else style, name, speaker, start, start + found.end(), inline)
