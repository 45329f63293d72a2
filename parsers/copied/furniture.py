"""What a page or an exporter puts around a message: times, buttons, notices, rules."""

import re

_EDGE_LINE = re.compile(
    r"""[-_*=─ ]{3,}+ | </?details[^<>]*+> | \#{1,6}\ \[top\]\(.* | <a\ (?:id|name)=[^<>]*+></a> | <time\b.*</time>
    | [*_(\[]{0,2}(?:\d{1,4}[/.-]\d\d?[/.-]\d{1,4},?[ T]|[A-Z][a-z]{2,8}\ \d\d?,\ \d{4},?\ (?:at\ )?)
        \d\d?:\d\d[\d:.]*+Z?(?:\s?[AaPp][Mm])?(?:\ ·\ .*)?[*_)\]]{0,2}
    | [*_]?(?:Powered\ by\ .*Export|Exported\ (?:with|by|from|using|on)\ ).*
    | Skip\ to\ content | Chat\ history | Conversation\ with\ Gemini | Show\ (?:more|less|thinking|drafts)
    | Memory\ updated | Updated\ saved\ memory | Copy\ link | No\ file\ chosen.*
    | (?:Thought|Reasoned|Worked)\ (?:about\ .{1,60}\ )?for\ (?:\d|a\ ).{0,25} | Searched\ \d+\ sites?""",
    re.VERBOSE,
)
# A person may well type one of these, so they go only beside other words.
_BUTTON = re.compile(
    r"ChatGPT|Copy|Edit|Retry|Share|Sources|Regenerate|4o(?: mini)?|o[134](?:-mini|-preview)?(?:-high)?"
    r"|\d\d?:\d\d(?:\s?[AaPp][Mm])?|\d ?/ ?\d"
)
_NOTICE = re.compile(
    r"(?:^|(?:Copy)?Retry)(?:(?:ChatGPT|Claude|Gemini)(?: is AI and)? can make mistakes[.,]|AI-generated, for reference"
    r"|Gemini may display inaccurate info|Claude does not have (?:the ability to run the code|internet access))",
    re.MULTILINE,
)
_FOOTER_CHARS = 300
_ECHO_CHARS = 30


def without_furniture(message: str) -> str:
    if notice := _NOTICE.search(message, max(0, len(message) - _FOOTER_CHARS)):
        message = message[: notice.start()]
    lines = message.split("\n")
    start, end = 0, len(lines)
    for patterns, least in (((_EDGE_LINE,), 0), ((_EDGE_LINE, _BUTTON), 1)):
        while end - start > least and _is_furniture(lines[end - 1], patterns):
            end -= 1
        while end - start > least and _is_furniture(lines[start], patterns):
            start += 1
    return "\n".join(lines[start:end])


def _is_furniture(line: str, patterns: tuple[re.Pattern[str], ...]) -> bool:
    line = line.strip()
    return not line or (len(line) < 200 and any(pattern.fullmatch(line) for pattern in patterns))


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
