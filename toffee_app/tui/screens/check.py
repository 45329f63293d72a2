"""A bundle checked against its conversation, and the reconstruction test."""

from collections.abc import Callable
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal
from textual.widgets import Static

from bundles.model import Bundle
from toffee_app.check.adding import add_turns, turns_of
from toffee_app.check.marking import Result
from toffee_app.check.quiz import Quiz
from toffee_app.check.reconstruction import Reconstruction
from toffee_app.check.report import Report, check
from toffee_app.check.text import describe_report, describe_result, problems_of, verdict
from toffee_app.handoff import clipboard
from toffee_app.llm.models import Extractor
from toffee_app.review.session import Review
from toffee_app.tui.consent import with_consent
from toffee_app.tui.dialogs import Paste
from toffee_app.tui.keys import key
from toffee_app.tui.page import Page
from toffee_app.tui.problems import PROBLEMS, explanation
from toffee_app.tui.text import plain
from toffee_app.tui.theme import ACCENT, BAD, GOOD, MUTED
from toffee_app.tui.widgets.key_bar import KeyBar
from toffee_app.tui.widgets.pager import Pager
from toffee_app.tui.widgets.top_bar import TopBar

_UNTESTED = (
    "Matching words do not show that a bundle says the right thing.\n\n"
    "In this test, one fresh chat writes questions from the conversation. Another answers them from the bundle alone, "
    "and the turns that it misses can be added.\n\n"
    "Take it by pasting into any AI chat, or with an LLM."
)


class AwaitReply(Paste):
    def __init__(self, step: int, copied: str, chat: str, objection: str) -> None:
        super().__init__(f"Test by pasting: step {step} of 2")
        self._steps = f"{copied}\n\n1. Paste it into {chat}, and send it.\n2. Copy the reply.\n3. Paste the reply here."
        self._objection = objection

    def contents(self) -> ComposeResult:
        yield Static(plain(self._steps) + plain(self._objection and f"\n\n{self._objection}", BAD))


class CheckScreen(Page):
    """Missed turns are pinned in `review`, and `added` then gives the new bundle. Without, in the library alone."""

    HELP = (
        "On the left, without any network: whether each quote, name and number stands in the conversation, which "
        "decisions a later turn reopens, and what was left out. On the right, the test of meaning: questions written "
        "from the conversation, and answered by a fresh chat that has only the bundle."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        key("check.copy", "c", "Test by pasting", "Copy the test's next step, for any AI chat", show=True),
        key("check.llm", "L", "Test with an LLM", "Have a model write the questions and answer them", show=True),
        key("check.add", "a", "Add missed turns", "Pin the turns that the reader did not know", show=True),
    ]

    def __init__(self, bundle: Bundle, review: Review | None = None, added: Callable[[], Bundle] | None = None) -> None:
        super().__init__()
        self._bundle, self._review, self._added = bundle, review, added
        self._report: Report | None = None
        self._quiz: Quiz | None = None
        self._result: Result | None = None
        self._asking: Extractor | None = None
        self._words = Pager(Text("Checking…", MUTED), id="findings")
        self._meaning = Pager(Text(_UNTESTED, MUTED), id="quiz")

    def compose(self) -> ComposeResult:
        self._words.border_title, self._meaning.border_title = "The words", "The meaning"
        yield TopBar("Check", self._bundle.title)
        yield Horizontal(self._words, self._meaning)
        yield KeyBar()

    def on_mount(self) -> None:
        self._check()

    def on_unmount(self) -> None:
        if self._asking:
            self._asking.cancel()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "add":
            return bool(self._result and self._result.unknown and not self._asking)
        return action not in ("copy", "llm") or bool(self._report and not self._asking) or None

    def action_back(self) -> None:
        if self._asking:
            self._asking.cancel()
            self.workers.cancel_group(self, "quiz")
            self._finished()
        else:
            super().action_back()

    def action_copy(self) -> None:
        """Questions are kept, so a test of the mended bundle starts at the second step."""
        test, quiz = self._test(), self._quiz

        def written(reply: str) -> None:
            self._quiz = test.quiz(reply)
            self.action_copy()

        if quiz:
            clipboard.copy(test.sheet(quiz))
            step = (2, "The bundle, with the questions, is now on your clipboard.", "another fresh chat")
            self._await_reply(step, lambda reply: self._marked(test.result(quiz, reply)))
        else:
            clipboard.copy(test.request())
            step = (1, "A request for questions, with the whole conversation, is on your clipboard.", "a fresh chat")
            self._await_reply(step, written)

    def action_llm(self) -> None:
        test, quiz = self._test(), self._quiz

        def take(model: Extractor) -> None:
            self._asking = model
            self.refresh_bindings()
            self.in_background("quiz", lambda: test.run(model, quiz), self._marked, failed)

        def failed(message: str) -> None:
            self.toffee.complain(message)
            self._finished()

        with_consent(self, lambda model: test.plan(model, quiz), take)

    def action_add(self) -> None:
        assert self._result and self._report
        review = self._review or Review([chat.original for chat in self._report.chats], self.library)
        if not (added := add_turns(review, self._result.unknown)):
            self.toffee.complain("Those words cannot be pinned. Write a note in the review instead.")
            return
        self._result = None
        if self._added:
            self._bundle = self._added()
            self._meaning.show(plain(f"Pinned {turns_of(added)}. The same questions can now test the new bundle."))
            self._check()
        else:
            self.toffee.tell(f"Pinned {turns_of(added)}. The conversation's next bundle will hold what was missed.")
        self.refresh_bindings()

    def _test(self) -> Reconstruction:
        assert self._report
        return Reconstruction(self._bundle, self._report.chats)

    def _await_reply(self, step: tuple[int, str, str], read: Callable[[str], None], objection: str = "") -> None:
        def pasted(reply: str) -> None:
            try:
                read(reply)
            except PROBLEMS as error:
                self._await_reply(step, read, explanation(error))

        self.ask(AwaitReply(*step, objection), pasted)

    def _check(self) -> None:
        bundle = self._bundle
        self.in_background("check", lambda: check(bundle), self._checked, lambda why: self._words.show(plain(why)))

    def _checked(self, report: Report) -> None:
        self._report = report
        self._words.show(_judged(report, None, describe_report(report)))
        self.refresh_bindings()

    def _marked(self, result: Result) -> None:
        assert self._report
        self._result, self._quiz = result, Quiz([each.question for each in result.marked], result.set_aside)
        self._meaning.show(_judged(self._report, result, describe_result(result)))
        self._words.show(_highlighted(describe_report(self._report)))
        self._finished()

    def _finished(self) -> None:
        self._asking = None
        self.query_one(TopBar).say("")
        self.refresh_bindings()


def _judged(report: Report, result: Result | None, details: str) -> Text:
    mark, colour = ("✕", BAD) if problems_of(report, result) else ("✓", GOOD) if result else ("?", ACCENT)
    return Text.assemble(plain(f"{mark} {verdict(report, result)}", f"bold {colour}"), "\n\n", _highlighted(details))


def _highlighted(details: str) -> Text:
    text = plain(details)
    text.highlight_regex(r"(?m)^\S[^:\n]{0,60}:", "bold")
    for words, colour in (
        ("wrong", BAD),
        ("doubt|missed", ACCENT),
        ("right", GOOD),
        ("later|the \\w+|left out", MUTED),
    ):
        text.highlight_regex(rf"(?m)^ {{1,8}}(?:{words}):", colour)
    return text
