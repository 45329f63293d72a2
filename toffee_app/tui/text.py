"""Putting a conversation's text on screen: never as markup or escapes."""

import re

from rich.style import Style
from rich.text import Text

from bundles.model import Target

# Controls, line separators, marks that reorder a line, and the surrogates of an undecodable file name.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")

TARGET_NAMES: dict[Target, str] = {
    "markdown": "Any AI",
    "chatgpt": "ChatGPT",
    "claude": "Claude",
    "gemini": "Gemini",
    "agents": "AGENTS.md",
}
PLATFORMS = {
    "chatgpt": "ChatGPT",
    "deepseek": "DeepSeek",
    "aistudio": "AI Studio",
    "openwebui": "Open WebUI",
    "gemini-cli": "Gemini CLI",
}


def visible(text: str) -> str:
    """Of the same length, so that offsets into the text still hold."""
    return _UNSAFE.sub("\ufffd", text.replace("\r", " "))


def plain(text: str, style: str = "") -> Text:
    return Text(visible(text), style)


def clickable(label: str, look: str, action: str) -> Text:
    return Text.assemble((visible(label), Style.parse(look) + Style(meta={"@click": action})))


def single_line(text: str, limit: int = 2000) -> str:
    return " ".join(visible(text[:limit]).split())


def platform_name(platform: str) -> str:
    return PLATFORMS.get(platform) or platform.replace("-", " ").title()
