"""Claude's page as it copies since 2026: a hidden heading repeats the start of each message, often with no line break.

"You said: Why?Why? Tell me.9:14 AMClaude responded: It rains.It rains. Stay in." is one exchange.
"""

import re

from parsers.copied.furniture import SENT_AT, WORK_SUMMARY
from parsers.copied.uploads import TILE

_PROMPT, _ANSWER = "You said:", "Claude responded:"
_ANSWERS = "Claude(?: (?:responded|respondió|respondeu|a répondu|hat geantwortet|ha risposto|응답)|が返答しました)"
_PROMPTS = "You said|Dijiste|Você disse|Vous avez dit|Du hast gesagt|Hai detto|あなたの入力"
_ANSWER_HEADING = re.compile(rf"{_ANSWERS}[ \xa0\u202f]?: ")
_HEADING = re.compile(rf"({_PROMPTS}|{_ANSWERS})[ \xa0\u202f]?: ")
_AS_MARKDOWN = re.compile(rf"^#{{1,6}} (\*\*)?((?:{_PROMPTS}|{_ANSWERS})\s?: .*?)(?(1)\*\*)$", re.MULTILINE)
# A sidebar and a prompt have such words too, so they count only above an answer's heading, and not after a space.
_SENT_LATELY = (
    r"(?<![ \d])(?:(?:\d\d?|an?) (?:second|minute|hour|day|week)s? ago|just now|yesterday|[1-3]?\d/[01]\d(?:/\d{2,4})?"
    r"|(?:há|hace|il y a|vor) \d\d? \w{3,8}+)"
)
_SHOW_MORE = "Show more|Mehr anzeigen|Mostrar m[aá]i?s|Afficher plus|Voir plus|Mostra di più|もっと見る|더 보기"
_TIME = re.compile(
    rf"(?:Message collapsed\s*+)?(?:(?:{_SHOW_MORE})\s*+)?(?:(\*?)(?:{SENT_AT}|{_SENT_LATELY})\1)?\s*+"
    r"(?:Load \w++ messages\s*+)?\Z"
)
_GLUED_SUMMARY = re.compile(r"([^\W\da-z][^\n]{14,200}?)\n?\1")
_NOT_A_LETTER = re.compile(r"[\W_]++")
_HEADING_CHARS = 400
_ECHO_LETTERS = 20


def with_plain_labels(text: str) -> str:
    """Puts each label on a line of its own, without the repeated words, the time and the summaries."""
    if not _ANSWER_HEADING.search(text):
        return text
    first, *rest = _HEADING.split(_AS_MARKDOWN.sub(r"\2", text))
    messages = [["", first]]
    for words, message in zip(rest[::2], rest[1::2], strict=True):
        label = _ANSWER if words.startswith("Claude") else _PROMPT
        before, start = messages[-1][1], _message_start(message)
        if start or not before or before.endswith("\n") or (label == _ANSWER and _time_start(before) < len(before)):
            messages.append([label, message])
        else:  # the message's own words
            messages[-1][1] += f"{words}: {message}"
    cleaned = []
    for (label, message), following in zip(messages, [*(label for label, _ in messages[1:]), ""], strict=True):
        start = _message_start(message) if label else 0
        heading, body = message[:start].strip(), message[start:]
        if following == _ANSWER:
            # In "step 12:53 AM" only the heading shows where the prompt ends.
            body = body[: max(_time_start(body), len(heading) if body.startswith(heading) else 0)]
        if label == _ANSWER:
            body = WORK_SUMMARY.sub("\n", body)
        else:
            body = "".join(f"{tile[0]}\n" for tile in TILE.finditer(heading)) + body
        cleaned.append(f"{label}\n{body}")
    return "\n".join(cleaned)


def _time_start(message: str) -> int:
    found = _TIME.search(message, max(0, len(message) - 120))
    return found.start() if found else len(message)


def _message_start(message: str) -> int:
    """Where the heading's words start again, or 0."""
    head = message[: 3 * _HEADING_CHARS]
    line = len(head.partition("\n")[0])
    for at in range(1, min(line + 1, _HEADING_CHARS)):
        if head.startswith(head[:at], at) and (at > 2 or not head[2 * at : 2 * at + 1].isalpha()):
            return at
    opening = _letters(head[:line])[:_ECHO_LETTERS]
    for summary in _GLUED_SUMMARY.finditer(head, 1, min(line + 1, _HEADING_CHARS) + _HEADING_CHARS):
        heading = _letters(head[: summary.start()])[:_ECHO_LETTERS]
        if heading and _letters(head[summary.end() :]).startswith(heading):
            return summary.end()
    # The heading may be cut short, and has no Markdown or line breaks. Tiles of uploads may stand below it.
    tiles = sum(len(tile[0]) for tile in TILE.finditer(head))
    for at in range(1, min(len(head), min(line, _HEADING_CHARS) + _HEADING_CHARS + tiles)):
        on_new_line = head[at - 1] == "\n"
        glued = at < line and len(opening) == _ECHO_LETTERS and head[at] == head[0] and head[at - 1] != " "
        if opening and (on_new_line or glued) and _letters(head[at : at + 200]).startswith(opening):
            return at
    return 0


def _letters(text: str) -> str:
    return _NOT_A_LETTER.sub("", text)
