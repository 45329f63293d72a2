"""What a page or an exporter puts around a message: times, buttons, notices, rules."""

import re

_EDGE_LINE = re.compile(
    r"""[-_*=─ ]{3,}+ | </?details[^<>]*+> | \#{1,6}\ \[top\]\(.* | <a\ (?:id|name)=[^<>]*+></a> | <time\b.*</time>
    | [*_(\[]{0,2}(?:\d{1,4}[/.-]\d\d?[/.-]\d{1,4},?[ T]|[A-Z][a-z]{2,8}\ \d\d?,\ \d{4},?\ (?:at\ )?)
        \d\d?:\d\d[\d:.]*+Z?(?:\s?[AaPp][Mm])?(?:\ ·\ .*)?[*_)\]]{0,2}
    | [*_]?(?:Powered\ by\ .*Export|Exported\ (?:with|by|from|using|on)\ ).*
    | Skip\ to\ content | Chat\ history | Conversation\ with\ Gemini | Show\ (?:more|less|thinking|drafts)
    | Memory\ updated | Updated\ saved\ memory | Copy\ link
    | No\ file\ chosen.* | Message\ collapsed | Load\ (?:earlier|later)\ messages | Claude\ finished\ the\ response
    | (?:Thought|Reasoned|Worked)\ (?:about\ .{1,60}\ )?for\ (?:\d|a\ ).{0,25} | Searched\ \d+\ sites?""",
    re.VERBOSE,
)
# A person may well type one of these, so they go only beside other words.
_BUTTON = re.compile(
    r"ChatGPT|Copy|Edit|Retry|Share|Sources|Regenerate|4o(?: mini)?|o[134](?:-mini|-preview)?(?:-high)?"
    r"|\d\d?:\d\d(?:\s?[AaPp][Mm])?|\d ?/ ?\d"
)
NOTICE = re.compile(
    r"(?:^\[?|^Your .{1,80} chats aren.{1,60}\. |(?:Copy)?Retry"
    r"|(?:(?:Sonnet|Opus|Haiku) [\d.]++|(?<=[.?!]))(?=Claude [^c]))"
    r"(?:(?:ChatGPT|Claude|Gemini)(?: is AI and)? can make mistakes[.,]|AI-generated, for reference"
    r"|(?:ChatGPT|Claude|Gemini) (?:\w++ ){0,3}(?:IA|KI) \w++ "
    r"(?:kann Fehler|peut se tromper|p\w++ \w++ (?:des )?err\w++)"
    r"|(?:ChatGPT|Claude|Gemini) (?:kann Fehler machen|p\w++ (?:cometer|commettere|commettre des|faire des) err\w++)\."
    r"|Gemini may display inaccurate info|Claude does not have (?:the ability to run the code|internet access))",
    re.MULTILINE,
)
BANNER = re.compile(
    r"(?:Claude (?:hit|reached) (?:the|its) max|This conversation (?:has )?reached its max|Your message will exceed the"
    r"|You[’']ve (?:hit|reached|used) (?:the|your|our|\d+% of your) [^\n.]{0,50}(?:limit|maximum length|cap)"
    r"|You(?: are|[’']re) out of (?:free |extra )?(?:messages|usage)"
    r"|(?:Usage|Message|Session|Weekly|5-hour) limit reached"
    r"|Approaching (?:weekly|5-hour|session) limit|\d+ messages? remaining|Long chats cause you to reach your usage"
    r"|Responses will use (?:another model|other models) until|Want to be notified when Claude responds)[^\n]{0,250}"
)
CUT_SHORT = re.compile(
    r"(?:Claude[’']s response was interrupted|^This response ended early|Claudeの応答が中断されました)"
    r"\.?\s*+(?:Try again|Retry)?\s*+\Z",
    re.MULTILINE,
)
UNLOADED = re.compile(r"\nLoad (?:earlier|later) messages\n")
# What Claude's page shows under a prompt: the time if it was sent today, otherwise the day.
_MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)t?"
_OTHER_MONTH = (
    "janv?|ene|gen|f[eé][bv]r?|märz|mars?|a[bvp]r|ma[iyg]|juin|juni?|giu|juil|juli?|lug|août|ago|aug|sept?|set"
    "|o[ckut]t|nov|d[eéi][cz]"
)
SENT_AT = (
    r"(?:1[0-2]|0?[1-9]):[0-5]\d\s?[AaPp]\.?\s?[Mm]\.?|(?:오[전후] |[上下]午 ?)1?\d:[0-5]\d|[0-2]\d:[0-5]\d"
    rf"|{_MONTH} [1-3]?\d(?:, 20\d\d)?|[1-3]?\d {_MONTH}(?: 20\d\d)?"
    rf"|[1-3]?\d(?:\.| de)? (?i:{_OTHER_MONTH})\.?(?: (?:de )?20\d\d)?|(?:20\d\d[年년] ?)?1?\d[月월] ?[1-3]?\d[日일]"
)
_SENT_AT = re.compile(SENT_AT)
# Claude's page holds each summary of reasoning or of a tool's work twice.
WORK_SUMMARY = re.compile(
    r"((?:[A-Z][a-z]{2,20}ed|Ran|Thought|Built|Wrote|Made|Found|(?:Read|Check|Fetch|Search)(?:ing)?)\b"
    r"[^\n]{3,200}?(?<![.,;]))[ \n]{0,4}\1"
)
THINKING = re.compile(r"Show thinking|(?:Thought|Reasoned) (?:about .{1,60} )?for (?:\d|a ).{0,25}")
_FOOTER_CHARS = 300
_ECHO_CHARS = 30


def without_furniture(message: str) -> str:
    if notice := NOTICE.search(message, max(0, len(message) - _FOOTER_CHARS)):
        message = message[: notice.start()]
    lines = message.split("\n")
    start, end = 0, len(lines)
    for patterns, least in (((_EDGE_LINE,), 0), ((_EDGE_LINE, _BUTTON, BANNER), 1)):
        while end - start > least and _is_furniture(lines[end - 1], patterns):
            end -= 1
        while end - start > least and _is_furniture(lines[start], patterns):
            start += 1
    return "\n".join(lines[start:end])


def _is_furniture(line: str, patterns: tuple[re.Pattern[str], ...]) -> bool:
    line = line.strip()
    return not line or (len(line) < _FOOTER_CHARS and any(pattern.fullmatch(line) for pattern in patterns))


def opens_answer(line: str) -> bool:
    """Whether this is a line that a page puts between a prompt and its answer."""
    return bool(THINKING.fullmatch(line) or is_time(line))


def is_time(line: str) -> bool:
    return bool(_SENT_AT.fullmatch(line))


def without_echo(message: str) -> str:
    """A label for screen readers ("You said: How do I…") repeats the start of the message below it."""
    echo, _, rest = message.partition("\n")
    start = "".join(echo.rstrip("… ").split())[:_ECHO_CHARS]
    lines = rest.lstrip("\n").split("\n", 6)
    for skipped in range(min(len(lines), 5)):  # a summary of the reasoning may stand between them
        below = "\n".join(lines[skipped:])
        if start and "".join(below[:500].split()).startswith(start):
            return below
    return message


def unquoted(message: str) -> str:
    """Some exporters put a whole message in a block quote."""
    lines = message.split("\n")
    if all(line.startswith(">") or not line.strip() for line in lines):
        return "\n".join(line.removeprefix(">").removeprefix(" ") for line in lines)
    return message
