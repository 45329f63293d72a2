"""A bundle checked against its conversation, and the quiz for a fresh model."""

from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal

from bundles.model import Bundle
from bundles.render import render
from toffee_app.check import quiz_session
from toffee_app.check.report import Report, check
from toffee_app.check.text import describe_report, describe_result, verdict
from toffee_app.handoff import clipboard
from toffee_app.llm.models import Extractor
from toffee_app.tui.consent import with_consent
from toffee_app.tui.keys import key
from toffee_app.tui.page import Page
from toffee_app.tui.text import plain
from toffee_app.tui.theme import BAD, GOOD, HEADING, MUTED
from toffee_app.tui.widgets.key_bar import KeyBar
from toffee_app.tui.widgets.pager import Pager
from toffee_app.tui.widgets.top_bar import TopBar


class CheckScreen(Page):
    HELP = (
        "On the left, without any network: which names and decisions of the conversation the bundle lacks, and "
        "whether each item's words stand in the turns that it cites. On the right, questions drawn from the "
        "conversation. A fresh chat that has only the bundle should be able to answer them."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        key("check.copy", "c", "Copy bundle and quiz", "Copy the bundle and the quiz, without its answers", show=True),
        key("check.llm", "L", "Quiz an LLM", "Have a model take the quiz, with and without the bundle", show=True),
    ]

    def __init__(self, bundle: Bundle) -> None:
        super().__init__()
        self._bundle = bundle
        self._report: Report | None = None
        self._asking: Extractor | None = None
        self._findings = Pager(Text("Checking…", MUTED), id="findings")
        self._quiz = Pager(id="quiz")

    def compose(self) -> ComposeResult:
        self._findings.border_title, self._quiz.border_title = "Against the conversation", "Quiz"
        yield TopBar("Check", self._bundle.title)
        yield Horizontal(self._findings, self._quiz)
        yield KeyBar()

    def on_mount(self) -> None:
        self.in_background("check", lambda: check(self._bundle), self._checked, self._refused)

    def on_unmount(self) -> None:
        if self._asking:
            self._asking.cancel()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return bool(self._report and self._report.quiz.questions and not self._asking) or action == "back" or None

    def action_back(self) -> None:
        if self._asking:
            self._asking.cancel()
            self.workers.cancel_group(self, "quiz")
            self._finished()
        else:
            super().action_back()

    def action_copy(self) -> None:
        if self._report:
            self.toffee.tell(clipboard.copy(f"{render(self._bundle)}\n\n{self._report.quiz.text()}"))

    def action_llm(self) -> None:
        if (report := self._report) is None:
            return

        def take(model: Extractor) -> None:
            self._asking = model
            self.in_background("quiz", lambda: quiz_session.take(report.quiz, self._bundle, model), graded, failed)

        def graded(result: quiz_session.Result) -> None:
            self._quiz.show(_judged(result.problems, describe_result(result)))
            self._finished()

        def failed(message: str) -> None:
            self.toffee.complain(message)
            self._finished()

        with_consent(self, lambda model: quiz_session.plan(report.quiz, self._bundle, model), take)

    def _finished(self) -> None:
        self._asking = None
        self.query_one(TopBar).say("")
        self.refresh_bindings()

    def _checked(self, report: Report) -> None:
        self._report, quiz = report, report.quiz
        self._findings.show(_judged(report.problems, describe_report(report)))
        if quiz.questions:
            self._quiz.show(Text.assemble(plain(quiz.numbered()), ("\n\nAnswers\n", HEADING), plain(quiz.answer_key())))
        else:
            self._quiz.show(Text("The conversation holds no decision, name or number to ask about.", MUTED))
        self.refresh_bindings()

    def _refused(self, reason: str) -> None:
        self._findings.show(plain(reason))


def _judged(problems: list[str], details: str) -> Text:
    mark, colour = ("✕", BAD) if problems else ("✓", GOOD)
    text = plain(details)
    text.highlight_regex(r"(?m)^\S[^:\n]{0,60}:", "bold")
    text.highlight_regex(r"(?m)^ {1,8}(?:missing|wrong|not counted):", BAD)
    return Text.assemble(plain(f"{mark} {verdict(problems)}", f"bold {colour}"), "\n\n", text)
