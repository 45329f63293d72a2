"""The options of every command that can call a model, and the consent that comes before the first call."""

from __future__ import annotations

import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from toffee_app.cli.console import note
from toffee_app.errors import ToffeeError

if TYPE_CHECKING:
    from toffee_app.llm.models import Extractor, Plan

_OPTIONS = (
    click.option(
        "--llm",
        metavar="PROVIDER:MODEL",
        is_flag=False,
        flag_value="",
        help="Use a model of openai, anthropic, gemini, ollama or llamacpp. With no value, the llm setting.",
    ),
    click.option("--llm-url", metavar="URL", default="", help="The model's base URL, if not the provider's usual one."),
    click.option("--llm-window", metavar="TOKENS", type=click.IntRange(min=2048), help="The model's context window."),
    click.option("--yes", "-y", is_flag=True, help="Send to the model without asking first."),
)


@dataclass(frozen=True)
class LlmChoice:
    name: str
    url: str
    window: int | None
    agreed: bool

    def model(self) -> Extractor:
        from toffee_app.llm import models as llm

        try:
            return llm.model(self.name, url=self.url, window=self.window, progress=note)
        except llm.MissingKey as missing:
            if not _is_interactive():
                raise
            key = click.prompt(f"API key for {missing.provider}", hide_input=True, err=True)
            if click.confirm("Keep it in the system keyring?", err=True) and not llm.store_key(missing.provider, key):
                note("There is no keyring to keep it in, so it is used this once.")
            return llm.model(self.name, url=self.url, window=self.window, key=key, progress=note)

    def confirm(self, plan: Plan) -> None:
        note(plan.describe())
        if self.agreed:
            return
        if not _is_interactive():
            raise ToffeeError("Nothing was sent. There is no terminal to ask in; add --yes to agree.")
        if not click.confirm("Send?", err=True):
            raise ToffeeError("Nothing was sent.")


def llm_options(command: Callable[..., None]) -> Callable[..., None]:
    """The command receives `llm: LlmChoice | None`."""

    @wraps(command)
    def with_choice(llm: str | None, llm_url: str, llm_window: int | None, yes: bool, **others: Any) -> None:
        if llm is None and (llm_url or llm_window):
            raise click.UsageError("--llm-url and --llm-window need --llm PROVIDER:MODEL.")
        if llm and ":" not in llm and ("/" in llm or Path(llm).is_file()):
            raise click.UsageError("--llm takes PROVIDER:MODEL. To use the llm setting, put --llm after the file.")
        command(llm=None if llm is None else LlmChoice(llm, llm_url, llm_window, yes), **others)

    decorated: Callable[..., None] = with_choice
    for option in reversed(_OPTIONS):
        decorated = option(decorated)
    return decorated


def _is_interactive() -> bool:
    """A "y" in piped text is not consent, and nor is an answer to a question that went to a file."""
    return sys.stdin.isatty() and sys.stderr.isatty()
