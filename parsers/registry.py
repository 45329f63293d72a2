"""Every format that Toffee reads. To add one, write its module and give it one entry here.

The first entry that recognises the content reads it, so the particular come before the general. A reader may leave
ids, titles, times and turn numbers empty, and its text uncleaned: `parsers.turns.finish` sees to those.

Readers are imported only when their turn comes, since their many patterns take time to compile.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import NamedTuple, TextIO

from parsers.model import Conversation
from parsers.origin import Origin
from parsers.values import Record


class Document(NamedTuple):
    """A JSON object that is a whole conversation. It may be the file, an item of an array, or a line."""

    recognises: Callable[[Record], bool]
    read: Callable[[Record, Origin], Conversation | None]


class Log(NamedTuple):
    """JSON objects, as lines or in an array, that make conversations together.

    Once any one is recognised, `read` gets them all, from the file's first.
    """

    recognises: Callable[[Record], bool]
    read: Callable[[Iterator[Record], Origin], Iterable[Conversation]]


class Text(NamedTuple):
    """Anything but JSON, recognised by how it starts. `parsers.text.whole` reads the stream within the size limit."""

    recognises: Callable[[str], bool]
    read: Callable[[TextIO, Origin], Iterable[Conversation]]


@cache
def json_formats() -> tuple[Document | Log, ...]:
    from parsers.agents import claude_code, cline, codex, copilot, gemini_cli, gemini_share, opencode, qwen_code
    from parsers.chats import (
        aistudio,
        captured,
        chatgpt,
        claude,
        claude_design,
        deepseek,
        grok,
        llamacpp,
        lmstudio,
        lookalikes,
        messages,
        openwebui,
        takeout,
        workspace,
    )

    return (
        Document(captured.recognises, captured.read),
        Log(qwen_code.recognises, qwen_code.read),
        Log(claude_code.recognises, claude_code.read),
        Log(codex.recognises, codex.read),
        Log(gemini_cli.recognises, gemini_cli.read),
        Log(gemini_share.recognises, gemini_share.read),
        Log(copilot.is_journal, copilot.read_journal),
        Log(cline.recognises, cline.read),
        Log(cline.is_panel, cline.read_panel),
        Document(deepseek.recognises, deepseek.read),
        Document(chatgpt.recognises, chatgpt.read),
        Document(claude.recognises, claude.read),
        Document(claude.is_project, claude.read_project),
        Document(claude_design.recognises, claude_design.read),
        Document(workspace.recognises, workspace.read),
        Document(lmstudio.recognises, lmstudio.read),
        Document(llamacpp.recognises, llamacpp.read),
        Log(llamacpp.is_session, llamacpp.read_lines),
        Document(copilot.recognises, copilot.read),
        Document(opencode.recognises, opencode.read),
        Document(grok.recognises, grok.read),
        Document(aistudio.recognises, aistudio.read),
        Document(openwebui.recognises, openwebui.read),
        Log(takeout.recognises, takeout.read),
        Document(lookalikes.is_bundle, lookalikes.refuse_bundle),
        Document(messages.is_conversation, messages.read_conversation),
        Log(messages.is_message, messages.read_messages),
        Document(lookalikes.is_manifest, lookalikes.refuse_manifest),
    )


def text_formats() -> Iterator[Text]:
    from parsers.agents import specstory
    from parsers.pages import saved
    from parsers.pages import takeout as takeout_page

    yield Text(specstory.recognises, specstory.read)
    yield Text(takeout_page.recognises, takeout_page.read)
    yield Text(saved.is_html, saved.read_html)
    yield Text(saved.is_mhtml, saved.read_mhtml)

    from parsers.agents import aider, claude_screen, cline, gemini_share, opencode
    from parsers.copied import transcript

    yield Text(aider.recognises, aider.read)
    yield Text(opencode.is_markdown, opencode.read_markdown)
    yield Text(cline.is_markdown, cline.read_markdown)
    yield Text(gemini_share.is_markdown, gemini_share.read_markdown)
    yield Text(claude_screen.recognises, claude_screen.read)
    yield Text(transcript.recognises, transcript.read)
