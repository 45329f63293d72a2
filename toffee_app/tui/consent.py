"""Asking for an LLM: which one, its key if none is at hand, and consent before anything is sent."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from toffee_app.llm import models as llm
from toffee_app.tui.dialogs import Confirm, Field, Form

if TYPE_CHECKING:
    from toffee_app.tui.page import Page


def with_consent(page: Page, plan: Callable[[llm.Extractor], llm.Plan], then: Callable[[llm.Extractor], None]) -> None:
    """`then` runs only if the person agrees to the plan. A key that is typed here goes to the keyring, or nowhere."""

    def make(name: str, key: str) -> llm.Extractor:
        model = llm.model(name, key=key, progress=page.report_progress)
        if key:
            llm.store_key(model.client.endpoint.provider, key)
        page.toffee.remember(llm=model.name)
        return model

    def confirm(model: llm.Extractor) -> None:
        def ask(planned: llm.Plan) -> None:
            page.ask(Confirm("Send to a model?", planned.describe(), "Send"), lambda _: then(model))

        page.in_background("plan", lambda: plan(model), ask)

    fields = [
        Field("Model, as PROVIDER:MODEL", page.toffee.settings.llm, "ollama:llama3.2"),
        Field("API key, unless it is in the keyring or the usual variable", secret=True),
    ]
    page.ask(Form("Use an LLM", fields, make), confirm)
