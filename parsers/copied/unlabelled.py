"""A copied chat in which nothing names the speakers, so that they have to be guessed.

Passing off the assistant's words as the person's does the most harm, so a line counts as a prompt only with evidence.
"""

import re
from bisect import bisect

from parsers.copied.edges import Edges, without_titles
from parsers.copied.furniture import THINKING, WORK_SUMMARY, opens_answer
from parsers.copied.split import Side, Split

_OPENS_ANSWER = re.compile(
    r"(?:Sure|Certainly|Of course|Absolutely|Great|Good (?:question|call|choice|catch|idea)|Perfect|Got it|Understood"
    r"|Excellent|Exactly|Alright|Okay|Yes|No|Ah|Claro|Perfecto|Bien sûr|Parfait|Gerne?|Natürlich|Certo|Конечно)"
    r"(?: question| choice| idea| thing)?\s?[!,.:—–-]|You[’']re (?:absolutely )?right|I apologi[sz]e|Apologies"
    r"|I[’']d be happy|I[’']ll help|(?:Thought|Reasoned) for (?:\d|a )|¡|もちろん|はい、|承知|好的|当然"
)
_PRESENTS = re.compile(r"Here(?:[’']s| is| are)\b|To [a-z]+ .{0,200},|Below is|Voici|Hier ist|Aquí|以下")
_CLOSES_ANSWER = re.compile(
    r"\b(?:[Ll]et me know|Would you like|(?:Do you w|W)ant me to|Shall I|[Ff]eel free to|If you(?:[’']d)? (?:want|like)"
    r"|[Hh]ope this helps)\b"
)
_ASKS = re.compile(
    r"(?:please|can you|could you|how (?:do|can|would|should) (?:i|we)|i (?:need|want|have|am|get)|i[’']m"
    r"|(?:help|give|tell|show) me|thanks|thank you|ok(?:ay)?\b|what about|now\b(?! that)|let[’']s (?:go|use)"
    r"|that (?:didn|doesn|work))",
    re.IGNORECASE,
)
_ORDERS = re.compile(
    r"(?:write|explain|create|make|summari[sz]e|translate|list|fix|draft|compare|suggest)\b", re.IGNORECASE
)
_PAGE_SIGN = re.compile(r"^Copy code$|can make mistakes|^Thought for \d", re.MULTILINE)
# Claude's page once copied as "<prompt>Edit<answer>Retry<notices><the person's initials><prompt>".
_CLAUDE_BUTTONS = re.compile(
    r"(?<!\n )(Edit)(?=[A-Z\n])|(?:Copy)?(Retry)"
    r"(?:\s?Claude (?:does not have|can make)[^.]*+\.(?: (?:Links|Please)[^.]*+\.)?)*+"
    r"(?:\s*+[A-Z]{1,2}\n|[A-Z]{1,2}?(?=[A-Z][a-z' ]|[a-z])|\s*+$)"
)
_QUOTE = re.compile(r"((?:^>(?!>>).*+\n?)++)", re.MULTILINE)
_WIDE_GAP = re.compile(r"\n(?:[ \t]*+\n){2,}+")
_PICK = re.compile(r"[QP]: .++\n[AR]: ")  # the reply to a question with buttons
_CLOCK = re.compile(r"(\d\d?):(\d\d)(?:\s?([AaPp])\.?\s?[Mm]\.?)?")
_DAY_MINUTES = 24 * 60
_PROMPT_CHARS = 400
_PROMPT_PARAGRAPHS = 12
_FIRST_PROMPT_LINES = 15  # further down, a plain opening is mostly that of a later answer
_LONG_PROSE_CHARS = 2_000


def guess(page: Edges, plain_text: bool) -> Split | None:
    """None if nothing suggests a chat. Long prose has the benefit of the doubt in `plain_text`, not in Markdown."""
    text, is_page = page.chat, bool(page.above.strip() or page.below.strip())
    messages = _between_buttons(text, page.below) or _quoted_prompts(text) or _before_marks(text, is_page)
    if messages:
        messages = [(who, words if who == "user" else WORK_SUMMARY.sub("", words)) for who, words in messages]
        titles, prompt = without_titles(messages[0][1], page.above)
        messages[0] = messages[0][0], prompt
    else:
        titles, text = without_titles(text, page.above)
        filled = [line for line in text.split("\n") if line.strip()]
        if len(filled) < 2 or not (is_page or _is_chat(text, filled, plain_text)):
            return None
        messages = _by_wording(text)
    return Split.of(f"{page.above}\n{titles}", [*messages, ("assistant", page.panel)], page.below)


def _before_marks(text: str, is_page: bool) -> list[tuple[Side, str]]:
    """Claude's page puts a time after each prompt; others put "Show thinking" before an answer."""
    passages: list[list[str]] = [[]]
    marks: list[str] = []
    lines = text.split("\n")
    scheduled = _scheduled(lines)
    for at, line in enumerate(lines):
        is_mark = opens_answer(line.strip()) and at not in scheduled
        # The times in an answer's schedule often have no answer and prompt between them.
        if is_mark and sum(bool(each.strip()) for each in passages[-1]) > bool(marks):
            marks.append(line)
            passages.append([])
        else:
            passages[-1].append(line)
    first, *later = ("\n".join(lines).strip("\n") for lines in passages)
    answered = any(_PRESENTS.match(line) or _CLOSES_ANSWER.search(line) for line in first.split("\n")[1:])
    if not marks or (answered and not is_page):
        return []
    timed = not THINKING.fullmatch(marks[0].strip())
    wide_gaps = sum(bool(_WIDE_GAP.search(passage)) for passage in later[:-1]) * 2 > len(later) - 1
    messages: list[tuple[Side, str]] = [("user", first)] if timed else _by_wording(first, ends_in_prompt=True)
    pending = ""

    def unmarked(answer: str) -> list[tuple[Side, str]]:
        """Every prompt has its time, but not every answer has reasoning."""
        return [("assistant", answer)] if timed else _with_later_prompts(answer)

    for mark, passage in zip(marks[1:], later, strict=False):
        answer, prompt = _last_prompt(pending + passage, wide_gaps)
        pending = "" if prompt else f"{answer}\n{mark}\n"
        if prompt:
            messages += [*unmarked(answer), ("user", prompt)]
    return [*messages, *unmarked(pending + later[-1])]


def _scheduled(lines: list[str]) -> set[int]:
    """The lines with a round time that does not fall between those at which the prompts around it were sent."""
    times = [
        (at, (int(clock[1]) % 12 + 12 * (clock[3] in "Pp") if clock[3] else int(clock[1])) * 60 + int(clock[2]))
        for at, line in enumerate(lines)
        if (clock := _CLOCK.fullmatch(line.strip()))
    ]
    sent = [(at, minute) for at, minute in times if minute % 15 or at == times[0][0]]
    scheduled = set()
    for at, minute in times:
        after = bisect(sent, (at, minute))
        earliest, latest = sent[after - 1][1], sent[after][1] if after < len(sent) else _DAY_MINUTES
        if earliest <= latest and not earliest <= minute <= latest:
            scheduled.add(at)
    return scheduled


def _last_prompt(passage: str, wide_gaps: bool) -> tuple[str, str]:
    """Parts an answer from the prompt after it, which is empty if the page would have set one off and has not."""
    passage = passage.rstrip()
    if gaps := list(_WIDE_GAP.finditer(passage)):
        gap = max(reversed(gaps), key=lambda gap: gap[0].count("\n"))
        if wide_gaps and not _CLOSES_ANSWER.search(passage, gap.end(), passage.rfind("\n\n")):
            return passage[: gap.start()], passage[gap.end() :]
    elif wide_gaps:
        return passage, ""
    joint = "\n\n" if "\n\n" in passage else "\n"
    pieces = passage.split(joint)
    start = _prompt_start(pieces) if joint == "\n\n" else _wrapped_start(pieces)
    return joint.join(pieces[:start]), joint.join(pieces[start:])


def _prompt_start(paragraphs: list[str]) -> int:
    """The last paragraph is the prompt's. Those above it are too, if something shows where the answer ended."""
    last = len(paragraphs) - 1
    if _PICK.match(paragraphs[last]):
        return next((at + 1 for at in range(last, -1, -1) if not _PICK.match(paragraphs[at])), last)
    long_prompt = paragraphs[last].endswith("Show more")
    for at in range(last - 1, 0 if long_prompt else max(0, last - _PROMPT_PARAGRAPHS), -1):
        ending = paragraphs[at].rpartition("\n")[2]
        if _CLOSES_ANSWER.search(ending):
            return at + 1 if at < last - 1 and _opens_prompt(ending, paragraphs[at + 1]) else last
    return last


def _opens_prompt(ending: str, paragraph: str) -> bool:
    """An offer may go on with a list, or with another question."""
    return not ending.endswith(":") and not _OPENS_ANSWER.match(paragraph) and not paragraph.startswith(("Or ", "If "))


def _wrapped_start(lines: list[str]) -> int:
    """An editor that wraps long lines leaves a space at each break."""
    start = len(lines) - 1
    while start > 1 and len(lines[start - 1]) > 60 and lines[start - 1].endswith(" "):
        start -= 1
    return start


def _by_wording(text: str, *, ends_in_prompt: bool = False) -> list[tuple[Side, str]]:
    lines = text.strip().split("\n")
    filled = [number for number, line in enumerate(lines) if line.strip()]
    if ends_in_prompt and not any(_OPENS_ANSWER.match(line) or _CLOSES_ANSWER.search(line) for line in lines[1:-1]):
        return [("user", text)]
    first_answer = _first_answer(lines, filled)
    rest = "\n".join(lines[first_answer:])
    rest, last = _last_prompt(rest, wide_gaps=False) if ends_in_prompt else (rest, "")
    return [("user", "\n".join(lines[:first_answer])), *_with_later_prompts(rest), ("user", last)]


def _with_later_prompts(answer: str) -> list[tuple[Side, str]]:
    lines = answer.split("\n")
    filled = [number for number, line in enumerate(lines) if line.strip()]
    messages: list[tuple[Side, str]] = []
    start = 0
    for before, here, after in zip(filled, filled[1:], [*filled[2:], None], strict=False):
        if before >= start and _is_prompt(lines[before], lines[here], "" if after is None else lines[after]):
            messages += [("assistant", "\n".join(lines[start:here])), ("user", lines[here])]
            start = here + 1
    return [*messages, ("assistant", "\n".join(lines[start:]))]


def _between_buttons(text: str, footer: str) -> list[tuple[Side, str]]:
    messages: list[tuple[Side, str]] = []
    start = 0
    for button in _CLAUDE_BUTTONS.finditer(text) if "Retry" in text and "Claude" in text + footer else ():
        if bool(button[1]) == (len(messages) % 2 == 0):
            messages.append(("user" if button[1] else "assistant", text[start : button.start()]))
            start = button.end()
    if len(messages) % 2:
        messages.append(("assistant", text[start:]))
    return messages


def _quoted_prompts(text: str) -> list[tuple[Side, str]]:
    """Notes often have each prompt as a block quote, with the answer below it."""
    preamble, *pieces = _QUOTE.split(text)
    heading_at_most = not preamble.strip() or (preamble.lstrip().startswith("# ") and "\n" not in preamble.strip())
    if not heading_at_most or not pieces or not pieces[1].strip() or (len(pieces) < 4 and "?" not in pieces[0]):
        return []
    return [("assistant" if number % 2 else "user", piece) for number, piece in enumerate(pieces)]


def _is_chat(text: str, lines: list[str], plain_text: bool) -> bool:
    opening = lines[0].strip()
    if _PAGE_SIGN.search(text) or opening.endswith(("?", "？", "؟")) or _ASKS.match(opening) or _ORDERS.match(opening):
        return True
    if opening.startswith(("#", "<", "{", "[", "/")):
        return False
    if any(_OPENS_ANSWER.match(line) or _CLOSES_ANSWER.search(line) for line in lines[1:]):
        return True
    # A page's paragraphs copy as long lines; a document in a text file is wrapped, and a table has no sentences.
    paragraphs = sum(len(line) > 100 and line.rstrip().endswith((".", "。", "!", "?")) for line in lines)
    return plain_text and len(text) > _LONG_PROSE_CHARS and paragraphs > 2


def _first_answer(lines: list[str], filled: list[int]) -> int:
    """A prompt of several lines ends where an answer plainly opens, unless an answer has ended before that."""
    if not lines[0].rstrip().endswith(("?", "？")):
        for number in filled[1:_FIRST_PROMPT_LINES]:
            if _OPENS_ANSWER.match(lines[number]) or _PRESENTS.match(lines[number]):
                return number
            if _CLOSES_ANSWER.search(lines[number]) or len(lines[number]) > _PROMPT_CHARS:
                break
    return filled[1]


def _is_prompt(before: str, line: str, after: str) -> bool:
    if len(line) > _PROMPT_CHARS or not line[0].isalpha() or line.rstrip().endswith((":", ";", "{", ")", ",")):
        return False
    if (
        _CLOSES_ANSWER.search(line)
        or before.rstrip().endswith(":")
        or (_OPENS_ANSWER.match(line) and line[0] != "Y" and len(line) > 60)
    ):
        return False
    evidence = (
        bool(_CLOSES_ANSWER.search(before)),
        bool(_OPENS_ANSWER.match(after) or _PRESENTS.match(after)),
        bool(_ASKS.match(line)),
        line.rstrip().endswith(("?", "？")),
        line[0].islower() and line.count(" ") > 1 and not re.search(r"[=(_]", line),
    )
    # A question and a "Yes," are also how an answer lays out its own points.
    return sum(evidence) >= 2 and (
        evidence[0] or evidence[2] or evidence[4] or bool(re.search(r"\b(?:I|me|my|we)\b", line))
    )
