"""A chat as text or Markdown, cut into its messages."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import TextIO

from parsers import limits
from parsers.chats.speakers import speaker_named
from parsers.copied.claude_page import with_plain_labels
from parsers.copied.edges import edges_of, may_hold_sidebar, without_titles
from parsers.copied.furniture import NOTICE, UNLOADED, is_time, without_echo
from parsers.copied.labels import Label, labels_in
from parsers.copied.messages import conversation_of
from parsers.copied.sides import may_be_content, speaker_labels
from parsers.copied.unlabelled import guess
from parsers.errors import ParseError
from parsers.model import Conversation
from parsers.origin import Origin
from parsers.text import whole

_TEXT_SUFFIXES = ("", ".txt", ".text", ".md", ".markdown")
_FRONT_MATTER = re.compile(r"\A\s*+---\n(?=[\w-]++:).*?\n---\n", re.DOTALL)
_NUMBERED_EXCHANGE = re.compile(r"^## chat-\d++[ \t]*+\n\s*+((?:>.*+\n?)++)", re.MULTILINE)
_FENCE_AFTER_LABEL = re.compile(r"^([^\n`]{1,40}?[:*]) (?=```[\w+#-]*+$)", re.MULTILINE)
_ICONS = re.compile("[\ue000-\ue1ff]")  # buttons in Claude's icon font. ChatGPT's markers start just above these
_PROSE_LINE = re.compile(r"^ ?[^\W\d_](?=.{100})(?:(?:\S*+ ){12}|.*。)", re.MULTILINE)  # longer than any chat's title
# A line of several words that is no header field.
_SEVERAL_WORDS = re.compile(r"^(?![\w *]{1,20}: |#)(?:(?:\S++ ++){3}\S|.*[。，？]).*+", re.MULTILINE)
_SENTENCE_END = re.compile(r"[a-z]\.\s|。")
_MESSAGE_CHARS = 200


def recognises(head: str) -> bool:
    return True


def read(stream: TextIO, origin: Origin) -> Iterator[Conversation]:
    suffix = PurePosixPath(origin.name).suffix.lower()
    if not origin.alone and suffix not in _TEXT_SUFFIXES:
        return
    text = whole(stream).lstrip("\ufeff")
    if "Claude" in text:
        text = _ICONS.sub("", text)
    if UNLOADED.search(f"\n{text}"):
        origin.lack("turns that the page had not loaded")
    if text.count("\xa0") > text.count(" "):  # some pages keep their layout with nothing else
        text = text.replace("\xa0", " ")
    if text.count("\n") > limits.TEXT_LINES:
        raise ParseError(f"has over {limits.TEXT_LINES:,} lines, the limit for one chat. Split it.")
    may_be_anything = not origin.alone or suffix not in _TEXT_SUFFIXES
    if conversation := labelled(text, origin, strict=may_be_anything):
        yield conversation
    elif not may_be_anything and (split := guess(edges_of(text), plain_text=not suffix.startswith(".m"))):
        origin.guessed(split)
        origin.note(
            "No line names a speaker, so they were guessed. To be sure, put “You:” and “AI:” before the messages."
        )
        _warn_of_edges("\n".join(split.lines[: split.top]), "\n".join(split.lines[split.bottom :]), origin)
        yield conversation_of((message.speaker, message.text) for message in split.messages)
    elif not may_be_anything:
        origin.note("Give an export or a saved chat; in copied text, put “You:” and “AI:” before the messages.")


def labelled(text: str, origin: Origin, *, strict: bool) -> Conversation | None:
    if exchanges := list(_NUMBERED_EXCHANGE.finditer(text)):
        return conversation_of(_quoted_prompts(text, exchanges), text[: exchanges[0].start()], "")
    front_matter = found[0] if (found := _FRONT_MATTER.match(text)) else ""
    text = _FENCE_AFTER_LABEL.sub("\\1\n", text[len(front_matter) :])
    # Claude's headings part the messages unless a chat with other labels merely quotes them.
    for version in dict.fromkeys((with_plain_labels(text), text)):
        above, chat, below, panel = page = edges_of(version)
        labels = speaker_labels(labels_in(chat), strict)
        if labels and labels[0].style == "said":
            break
    if not labels or _within_messages(chat, labels[0], is_page=bool(below.strip())):
        return None
    if not strict and may_be_content(labels):
        # A prompt and the start of its answer stand above them.
        if len(_SEVERAL_WORDS.findall(chat, 0, labels[0].start)) > 1 and guess(page, plain_text=True):
            return None
        if not any(speaker_named(label.name) for label in labels):
            origin.note("Two names that take turns were taken for you and the AI, in that order.")
    names = " ".join({label.name: None for label in labels if label.speaker == "assistant"})
    preamble, messages = chat[: labels[0].start], list(_messages(chat, labels))
    # A copy often starts at the first prompt, just below that prompt's label.
    if labels[0].speaker == "assistant":
        titles, prompt = without_titles("" if _is_title(preamble) else preamble, above)
        above, preamble = f"{above}\n{titles}", ""
        messages.insert(0, ("user", prompt))
    elif (prose := _PROSE_LINE.search(preamble)) and len(preamble) - prose.start() > 2 * _MESSAGE_CHARS:
        # The end of an earlier message, or a prompt that quotes a chat. Nothing shows whose words these are.
        if may_hold_sidebar(words := preamble[prose.start() :]) or not _SENTENCE_END.search(words):
            _warn_of_edges(words, "", origin)
        else:
            messages.insert(0, ("attachment", words))
    messages.append(("assistant", panel))
    _warn_of_edges(above if labels[0].speaker == "assistant" else "", below, origin)
    return conversation_of(messages, front_matter + ("" if above.strip() else preamble), names)


def _within_messages(chat: str, first: Label, *, is_page: bool) -> bool:
    """Whether the chat began well above this label, so that "Q:" or "Narrator:" is only what a message says."""
    if first.style == "said":
        return False
    if is_page and _PROSE_LINE.search(chat, 0, first.start):
        return True
    lines = chat[: first.start].split("\n")
    mark = next((at for at, line in enumerate(lines) if is_time(line.strip())), 0)
    return (
        any(line.strip() for line in lines[:mark])
        and sum(map(len, lines[mark + 1 :])) > _MESSAGE_CHARS
        and sum(is_time(line.strip()) for line in chat.split("\n")) > 1
    )


def _warn_of_edges(above: str, below: str, origin: Origin) -> None:
    """Says how much was left out and not what, which may be private. A lone notice is not worth a warning."""
    for edge, where in ((above, "top, taken for the page's sidebar"), (below, "bottom, taken for the page's footer")):
        if lines := sum(bool(line.strip()) and not NOTICE.match(line.strip()) for line in edge.split("\n")):
            origin.note(f"Left out {lines} line{'s' * (lines > 1)} at the {where}.")


def _quoted_prompts(text: str, exchanges: list[re.Match[str]]) -> Iterator[tuple[str, str]]:
    ends = [*(exchange.start() for exchange in exchanges[1:]), len(text)]
    for exchange, end in zip(exchanges, ends, strict=True):
        yield "user", exchange[1]
        yield "assistant", text[exchange.end() : end]


def _messages(text: str, labels: list[Label]) -> Iterator[tuple[str, str]]:
    prompts = [label for label in labels if label.speaker == "user"]
    by_hand = bool(prompts) and not speaker_named(prompts[0].name)
    for label, end in zip(labels, [*(label.start for label in labels[1:]), len(text)], strict=True):
        message = text[label.end : end].lstrip(" \t")
        if label.style == "said" and label.inline:
            message = without_echo(message)
        if by_hand and label.style.startswith("#"):
            # The writer's own notes are sections like the messages, after a longer rule than assistants draw.
            message = re.split(rf"\n-{{4,}}+\s++{label.style} ", message, maxsplit=1)[0]
        if not prompts and end < len(text):  # only the answers are labelled, so a prompt is the paragraph above one
            message, _, prompt = message.rstrip().rpartition("\n\n" if "\n\n" in message.strip() else "\n")
            yield from (("assistant", message), ("user", prompt))
        else:
            yield label.speaker or "assistant", message


def _is_title(text: str) -> bool:
    return text.strip().startswith("# ") and "\n" not in text.strip()
