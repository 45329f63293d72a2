"""Gemini in Google Takeout: a newest-first log of prompts, which is regrouped into conversations."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from os.path import commonprefix

from msgspec import Struct

from parsers.errors import ParseError
from parsers.fences import fenced
from parsers.model import Conversation
from parsers.origin import Origin
from parsers.turns import Turns
from parsers.values import Record, file_names, seconds, string, tables

PRODUCT = re.compile(r"Gemini|\bBard\b")
THREAD_LINK = re.compile(r"gemini\.google\.com/(?:u/\d/)?(?:app|gem/[\w-]{1,60})/(\w+)")
_PAUSE_SECONDS = 30 * 60  # where the log names no thread, a longer pause starts a new conversation
_SAME_MOMENT_SECONDS = 5
_KNOWN_PREFIX = re.compile(
    r"(?:Prompted|Asked|Said|Branched|Live Prompt|Added chat from link"
    r"|Eingegebener Prompt|Wysłano zapytanie|送信したメッセージ)(?:\s?[:：]\s?|\s|$)"
)
_MARKED_PREFIX = re.compile(r"[^\W\d][^:：\xa0\n\d]{0,35}+(?:\xa0?[:：]\s?|\xa0)")
CANVAS = re.compile(rf"(?!{_KNOWN_PREFIX.pattern})[^\n]{{0,30}}Gemini Canvas(?: titled)?[\s:]*+")


class Activity(Struct):
    title: str  # the prompt, behind a word or two in the account's language
    language: str  # the product's translated name, which stands for the language
    answer_html: str
    time: float | None
    threads: list[str]
    files: list[str]
    canvas: str = ""
    day: str = ""  # the date as written, for when it cannot be read


def recognises(record: Record) -> bool:
    return (
        "header" in record
        and "title" in record
        and bool(PRODUCT.search(f"{record['header']} {record.get('products')}"))
    )


def read(records: Iterator[Record], origin: Origin) -> Iterator[Conversation]:
    return conversations((_activity(record) for record in records if recognises(record)), origin)


def _activity(record: Record) -> Activity:
    title, subtitles = string(record["title"]), tables(record.get("subtitles"))
    uploads = [string(subtitle.get("name")).lstrip("- \xa0") for subtitle in subtitles if subtitle.get("url")]
    return Activity(
        title=title,
        language=string(record["header"]),
        answer_html="\n".join(string(item.get("html")) for item in tables(record.get("safeHtmlItem"))),
        time=seconds(record.get("time")),
        threads=THREAD_LINK.findall(f"{record.get('details')} {record.get('titleUrl')}"),
        files=uploads or file_names([record["imageFile"]] if record.get("imageFile") else record.get("attachedFiles")),
        canvas=string(subtitles[0].get("name")) if subtitles and CANVAS.match(title) else "",
    )


def conversations(log: Iterable[Activity], origin: Origin) -> Iterator[Conversation]:
    from parsers.pages.markup import markdown_of

    for thread_id, thread in _threads(_exchanges(list(log))):
        turns = Turns()
        for prompt, activity in thread:
            turns.add("user", prompt, timestamp=activity.time, files=activity.files)
            try:
                turns.add("assistant", markdown_of(activity.answer_html), timestamp=activity.time)
            except ParseError:
                origin.lose("answer(s) past the limit for one page")
            if activity.canvas:
                turns.add("assistant", fenced(activity.canvas, "", CANVAS.sub("", activity.title, count=1) or "canvas"))
        yield Conversation(thread_id, "", "gemini", turns.done())


def _exchanges(log: list[Activity]) -> list[tuple[str, Activity]]:
    """Each prompt with its record, oldest first. Records of feedback and of other use are left out."""
    log.reverse()
    if all(activity.time or activity.day for activity in log) and not all(activity.time for activity in log):
        ordered = log  # some dates cannot be read, so the file's own order is the better guide
    else:
        ordered = sorted(log, key=lambda activity: activity.time or float("inf"))
    wordings = _learn_wordings(log)
    exchanges = []
    for activity in ordered:
        before, after = wordings.get(activity.language, ("", ""))
        if known := _KNOWN_PREFIX.match(activity.title):
            exchanges.append((activity.title[known.end() :], activity))
        elif CANVAS.match(activity.title):
            exchanges.append(("", activity))
        elif activity.answer_html or (
            before + after and activity.title.startswith(before) and activity.title.endswith(after)
        ):
            exchanges.append((activity.title.removeprefix(before).removesuffix(after), activity))
    return _canvases_after_prompts(exchanges)


def _canvases_after_prompts(exchanges: list[tuple[str, Activity]]) -> list[tuple[str, Activity]]:
    """A canvas names no thread, and may be logged just before the prompt that made it."""
    for at in reversed(range(len(exchanges) - 1)):
        canvas, following = exchanges[at][1], exchanges[at + 1][1]
        if canvas.canvas and canvas.time and following.time and not following.canvas:
            before = canvas.time - (exchanges[at - 1][1].time or 0) if at else float("inf")
            after = following.time - canvas.time
            if after < before and after <= (_PAUSE_SECONDS if before > _PAUSE_SECONDS else _SAME_MOMENT_SECONDS):
                exchanges[at], exchanges[at + 1] = exchanges[at + 1], exchanges[at]
    return exchanges


def _learn_wordings(log: list[Activity]) -> dict[str, tuple[str, str]]:
    """What stands before and after every answered prompt, for each language whose wording is not listed here."""
    titles: dict[str, set[str]] = {}
    for activity in log:
        if activity.answer_html and not _KNOWN_PREFIX.match(activity.title) and not CANVAS.match(activity.title):
            titles.setdefault(activity.language, set()).add(activity.title)
    wordings = {}
    for language, examples in titles.items():
        marked = Counter(prefix[0] for title in examples if (prefix := _MARKED_PREFIX.match(title))).most_common(1)
        if marked and marked[0][1] * 2 > len(examples):
            wordings[language] = (marked[0][0], "")
        elif len(examples) > 1:
            before = _shared_words([title[:40] for title in examples])
            after = "" if before else _shared_words([title[:-40:-1] for title in examples])[::-1]
            # A few prompts may well start with the same word of their own.
            wordings[language] = (before if len(examples) > 2 else "".join(before.partition(" ")[:2]), after)
    return wordings


def _shared_words(texts: list[str]) -> str:
    shared = commonprefix(texts)  # noqa: RUF071 (these are not paths)
    return shared[: shared.rfind(" ") + 1]


def _threads(exchanges: list[tuple[str, Activity]]) -> list[tuple[str, list[tuple[str, Activity]]]]:
    threads: list[tuple[str, list[tuple[str, Activity]]]] = []
    named: dict[str, list[tuple[str, Activity]]] = {}
    current: list[tuple[str, Activity]] = []
    for prompt, activity in exchanges:
        for thread_id in dict.fromkeys(activity.threads):  # a prompt before a fork belongs to both branches
            if thread_id not in named:
                threads.append((thread_id, named.setdefault(thread_id, [])))
            current = named[thread_id]
            current.append((prompt, activity))
        if not activity.threads:
            if not current or not _follows(current[-1][1], activity) or (prompt and current[-1][1].threads):
                threads.append(("", current := []))
            current.append((prompt, activity))
    return threads


def _follows(earlier: Activity, later: Activity) -> bool:
    if earlier.time and later.time:
        return later.time - earlier.time <= _PAUSE_SECONDS
    return bool(later.day) and later.day == earlier.day
