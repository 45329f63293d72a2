"""What "Select all" takes along with a chat: the sidebar above it, and banners, the input box and a notice below.

A sidebar holds other chats' titles and the account's name, so a line that may belong to it is left out.
"""

import re
from typing import NamedTuple

from parsers.chats.documents import language_of
from parsers.copied.furniture import BANNER, NOTICE, opens_answer
from parsers.copied.labels import labels_in
from parsers.fences import fenced

_ANNOUNCEMENT = r"Claude finished the response|Claude a terminé la réponse\.?"
_OPENS_PAGE = re.compile(
    r"New chat|Search chats|Skip to content|Chat history|Recents?|(?:Open|Close) sidebar|Conversation with Gemini"
    r"|Neuer Chat|Nouveau chat|Nouvelle (?:discussion|conversation)|Nuev[oa] (?:chat|conversación)"
    r"|Nov[oa] (?:chat|conversa)|Nuova chat|Nieuwe chat|Nowy czat|Новый чат"
    rf"|新しいチャット|新規チャット|新聊天|新对话|开启新对话|发起新对话|새 채팅|{_ANNOUNCEMENT}",
    re.IGNORECASE,
)
_CONTROL = re.compile(
    r"Chats|Your chats|All chats|Projects|Artifacts|Starred|Customize|Library|Images|Apps|GPTs|Explore GPTs|Gems"
    r"|My stuff|Search|Today|Yesterday|Previous \d+ days|Settings(?: (?:&|and) help)?|Upgrade.{0,20}"
    r"|(?:Free|Pro|Max|Team) plan",
    re.IGNORECASE,
)
_ENDS_SIDEBAR = re.compile(
    rf"Share|Conversation with Gemini|Teilen|Partager|Compartir|Compartilhar|Condividi|共有する?|分享|{_ANNOUNCEMENT}"
)
_PROJECT = re.compile(r"\s*+(\w[^\n/]{0,60}?)\s?/[^\S\n]*+\n")
_PANEL_TITLE = re.compile(r"\s*+(?:raw *+\n)?(.{1,150})\s·\s([A-Z]{1,8}+) *+\n(?:(?:Cop\w{1,4}|Kopieren) *+\n)?")
_MORE_CHAT = re.compile(r"^(?:You said|\w++ (?:said|responded)\b|Show thinking$)", re.MULTILINE)
_SENTENCE_END = re.compile(r"[.?!。？！؟:：;,)}\]]$|[.?!] |[。？！]")
_FULL_STOP = re.compile(r"(?<!\.)[.。:]$")
_UNDER_CHAT = re.compile(
    r"(?:Claude )?(?:Sonnet|Opus|Haiku|Fable) ?[\d.]*+(?: ?(?:Extended|Adaptive|Low|Medium|High|Max))?"
    r"|Extended|Adaptive"
    r"|(?:[\d.]++ )?(?:Fast|Flash|Pro|Thinking|Instant|Auto)|Tools|Canvas|Deep ?(?:Research|Think)|Search|Attach|Voice"
    r"|(?:Reply|Write a message|Reply to Claude|Message ChatGPT|Ask anything|Ask Gemini.{0,5})(?:\.\.\.|…)?"
    r"|No file chosen.*|New chat|Start (?:a )?new chat|Upgrade.{0,20}|Get (?:Plus|Pro|more usage)|.{1,100} - Claude"
    r"|Outils|Herramientas|Ferramentas|Strumenti|ツール|Schnell|Rapide|Rápido|Veloce|高速モード"
    r"|Study|Claude is thinking|Keep working|([^\W\d][\w ]{8,40})\1",
    re.IGNORECASE,
)
_DRAFT = re.compile(r"(?<=\S)[ \t]*+\n{3,}+(?P<draft>[^\n]{1,300}+)\n{3,}+\Z")
_SIDEBAR_LINES = 500
_TITLE_CHARS = 100
_TITLES = 6  # so many bare, capitalised phrases in a row are a sidebar, in any language
_FOOTER_CHARS = 300


class Edges(NamedTuple):
    above: str
    chat: str
    below: str
    panel: str = ""  # the artifact or canvas that was open beside the chat, as a fence


def edges_of(text: str) -> Edges:
    """Cuts off what is plainly the page's own."""
    lines, panel = _without_panel(text.split("\n"))
    top, bottom = _sidebar_end(lines), _footer_start(lines)
    # In a project, Claude's page names it above the chat and again in the input box.
    if not top and bottom < len(lines) and (project := _PROJECT.match(text)):
        rest = "\n".join(lines[:bottom]).rstrip()
        if rest.rpartition("\n")[2].split() == project[1].split():
            top, bottom = project[0].count("\n"), _controls_start(lines, rest.count("\n"))
    bottom = max(top, bottom)
    chat, below = "".join(f"{line}\n" for line in lines[top:bottom]), "\n".join(lines[bottom:])
    if below.strip() and "Gemini" in below and (draft := _DRAFT.search(chat, max(0, len(chat) - 2 * _FOOTER_CHARS))):
        chat, below = chat[: draft.start()], f"{draft['draft']}\n\n{below}"  # still in the input box
    return Edges("\n".join(lines[:top]), chat, below, panel)


def _without_panel(lines: list[str]) -> tuple[list[str], str]:
    """An open artifact or canvas is copied after the page's closing notice. So may a sidebar be."""
    notices = [
        at for at, line in enumerate(lines) if line.startswith(("Claude", "Gemini", "Your")) and NOTICE.match(line)
    ]
    if not notices or not notices[-1]:
        return lines, ""
    page, rest = lines[: notices[-1] + 1], "\n".join(lines[notices[-1] + 1 :]).strip("\n")
    if title := _PANEL_TITLE.match(rest):
        return page, fenced(rest[title.end() :].strip("\n"), language_of(title[2]), title[1])
    if "Gemini" not in page[-1] or _footer_start(lines) < len(lines) or _MORE_CHAT.search(rest):
        return lines, ""
    return page, fenced(rest, "markdown" if rest.startswith("# ") else "", "canvas")


def without_titles(opening: str, after_sidebar: str) -> tuple[str, str]:
    """Parts the text above the first answer into what may be the rest of a sidebar, and the prompt."""
    lines = opening.split("\n")
    filled = [at for at, line in enumerate(lines) if line.strip()]
    above = after_sidebar.rstrip().rpartition("\n")[2].strip()
    if not filled or _ENDS_SIDEBAR.fullmatch(above) or _PROJECT.match(f"{after_sidebar}\n"):
        return "", opening
    start = filled[0]
    if after_sidebar.strip():  # a title may be a question too, so a list that goes on without a gap goes whole
        while start < filled[-1] and 0 < len(lines[start].strip()) <= _TITLE_CHARS and lines[start + 1].strip():
            start += 1
    start = next((at for at in filled if at >= start and not _is_title(lines[at])), filled[-1])
    titles = [lines[at].strip() for at in filled if at < start]
    if not after_sidebar.strip() and (
        len(titles) < _TITLES
        or _is_title(lines[start])
        or not all(each[0].isalpha() and not each[0].islower() for each in titles)
    ):
        return "", opening
    return "\n".join(lines[:start]), "\n".join(lines[start:])


def may_hold_sidebar(text: str) -> bool:
    """For a page whose line breaks were lost, so that its titles run together like prose."""
    return bool(_OPENS_PAGE.search(text))


def _is_title(line: str) -> bool:
    line = line.strip()
    return len(line) <= _TITLE_CHARS and line[0].isalnum() and not _SENTENCE_END.search(line)


def _sidebar_end(lines: list[str]) -> int:
    """The line after the last of the page's controls that stands above any message."""
    head = [line.strip() for line in lines[:_SIDEBAR_LINES]]
    if not any(map(_OPENS_PAGE.fullmatch, head)):
        return 0
    end, opened, titles = 0, False, True
    for at, line in enumerate(head):
        if _starts_message(line, in_sidebar=opened):
            break
        opened |= titles and bool(_OPENS_PAGE.fullmatch(line))
        if opened and _ENDS_SIDEBAR.fullmatch(line) and (titles or "Gemini" in line):
            return at + 1
        titles &= len(line) <= _TITLE_CHARS and not (_FULL_STOP.search(line) and line.count(" ") > 3)
        if opened and titles and (_OPENS_PAGE.fullmatch(line) or _CONTROL.fullmatch(line)):
            end = at + 1
    return end


def _starts_message(line: str, *, in_sidebar: bool) -> bool:
    """In a sidebar, "Claude: a comparison" is a title."""
    return opens_answer(line) or any(
        label.speaker
        and label.style != "bare"
        and not (in_sidebar and label.inline and label.speaker != "user" and label.style == "colon")
        for label in labels_in(line)
    )


def _footer_start(lines: list[str]) -> int:
    """The first line of the banners and controls around the page's closing notice."""
    start, chars = len(lines), 0
    for at in range(len(lines) - 1, max(0, len(lines) - _SIDEBAR_LINES), -1):
        line = lines[at].strip()
        if NOTICE.match(line) or (BANNER.fullmatch(line) and all(map(_is_control, lines[at + 1 : start]))):
            start = at
            break
        chars += len(line)
        # A sidebar may follow the notice, but no message does.
        if line and chars > _FOOTER_CHARS and not _is_title(line) and not line.endswith("?"):
            break
        if _starts_message(line, in_sidebar=True):
            break
    return _controls_start(lines, start)


def _controls_start(lines: list[str], start: int) -> int:
    while 1 < start < len(lines) and _is_control(lines[start - 1]):
        start -= 1
    while start < len(lines) and not lines[start].strip():
        start += 1
    return start


def _is_control(line: str) -> bool:
    line = line.strip()
    return not line or bool(_UNDER_CHAT.fullmatch(line) or BANNER.fullmatch(line) or NOTICE.match(line))
