"""`toffee check`."""

from __future__ import annotations

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click

from toffee_app.cli.console import note, show
from toffee_app.cli.handover import passphrase_option
from toffee_app.cli.llm_options import LlmChoice, llm_options
from toffee_app.cli.verify import bundle_argument, open_bundle
from toffee_app.errors import ToffeeError

if TYPE_CHECKING:
    from toffee_app.check.marking import Result
    from toffee_app.check.quiz import Question
    from toffee_app.check.reconstruction import Reconstruction

Read = TypeVar("Read")

_REPLY = click.Path(exists=True, dir_okay=False, allow_dash=True)


@click.command("check")
@bundle_argument
@click.option(
    "--source",
    "sources",
    multiple=True,
    metavar="SOURCE",
    type=click.Path(allow_dash=True, readable=False),
    help="What was packed, if it is not in the library; may be repeated.",
)
@click.option("--paste", is_flag=True, help="Run the test in two fresh chats, step by step, through the clipboard.")
@click.option("--request", is_flag=True, help="Print the request for questions, which holds the conversation.")
@click.option("--questions", metavar="FILE", type=_REPLY, help="The reply to it. Prints the bundle with the questions.")
@click.option("--answers", metavar="FILE", type=_REPLY, help="Another chat's reply to those, to mark.")
@click.option("--copy", is_flag=True, help="Copy the request or, given --questions, the bundle with the questions.")
@click.option("--add", is_flag=True, help="Pin the turns that the reader missed, for the next pack.")
@passphrase_option
@llm_options
def check_command(
    path: Path,
    sources: tuple[str, ...],
    paste: bool,
    request: bool,
    questions: str | None,
    answers: str | None,
    copy: bool,
    add: bool,
    passphrase: bool,
    llm: LlmChoice | None,
) -> None:
    """Check BUNDLE against the conversation that it came from. Exits 1 if it fails.

    Compares each quote, name and number with the conversation, and lists reopened decisions and what was left out.
    That does not test the meaning. With --llm or --paste, a model writes questions from the conversation, and a
    fresh one answers them from the bundle alone.
    """
    if (paste or request) and (llm or questions or (paste and request)):
        raise click.UsageError("--paste and --request each start the test; give one, without --llm or --questions.")
    if answers and (llm or copy or not questions):
        raise click.UsageError("--answers needs the --questions that were answered, and takes no --llm or --copy.")
    if add and not (llm or paste or answers):
        raise click.UsageError("--add needs a reader's answers: give --llm, --paste or --answers.")
    if [str(path), *sources, questions, answers].count("-") > 1:
        raise click.UsageError("Only one input can come from stdin. Save the others to files.")
    if paste and not _is_interactive():
        raise click.UsageError("--paste needs a terminal. Use --request, --questions and --answers, with files.")

    from toffee_app.check.reconstruction import Reconstruction
    from toffee_app.check.report import check
    from toffee_app.check.text import describe_report, describe_result, problems_of, verdict
    from toffee_app.handoff import clipboard

    bundle = open_bundle(path, passphrase)
    model = llm.model() if llm else None
    report, result = check(bundle, sources), None
    prints_prompt = (request or bool(questions)) and not (answers or llm or copy)
    tell = note if prints_prompt else show
    tell(describe_report(report))
    advice = "To test it, add --paste (any AI chat) or --llm PROVIDER:MODEL."
    if paste or request or questions or copy or llm:
        test = Reconstruction(bundle, report.chats)
        quiz = test.quiz(_reply(questions)) if questions else None
        if llm and model:
            llm.confirm(test.plan(model, quiz))
            result = test.run(model, quiz)
        elif paste:
            result = _through_the_clipboard(test)
        elif quiz and answers:
            result = test.result(quiz, _reply(answers))
        if prints_prompt:
            show(test.sheet(quiz) if quiz else test.request())
        elif copy:
            note(clipboard.copy(test.sheet(quiz) if quiz else test.request()))
        advice = (
            "Paste the text into another fresh chat, save its reply, and run this again with --answers FILE added."
            if quiz
            else "Paste the request, which holds the conversation, into a fresh chat. Its reply is --questions FILE."
        )
    if result:
        show(f"\n{describe_result(result)}")
    tell(f"\n{verdict(report, result)}")
    if result is None and (copy or prints_prompt or not report.problems):
        note(advice)
    elif result and result.unknown:
        _offer(result.unknown, add)
    if problems_of(report, result):
        raise click.exceptions.Exit(1)


def _reply(file: str) -> str:
    from toffee_app.check.reconstruction import read_reply

    with click.open_file(file, "rb") as stream:
        return read_reply(stream)


def _through_the_clipboard(test: Reconstruction) -> Result:
    first = "1 of 2. Paste the request for questions, which holds the conversation, into a fresh chat."
    quiz = _round(test.request(), first, test.quiz)
    second = "2 of 2. Paste the bundle and its questions into another fresh chat, one with no memory of the first."
    return _round(test.sheet(quiz), second, lambda reply: test.result(quiz, reply))


def _round(text: str, step: str, read: Callable[[str], Read]) -> Read:
    """A slip in copying does not cost the steps before it."""
    from toffee_app.handoff import clipboard

    note(f"\n{clipboard.copy(text)}\n{step}")
    while True:
        click.prompt("Copy its reply, then press Enter", "", show_default=False, prompt_suffix=". ", err=True)
        try:
            return read(clipboard.paste())
        except ToffeeError as error:
            note(str(error))


def _offer(unknown: list[Question], agreed: bool) -> None:
    from toffee_app.check.adding import add_turns, turns_of
    from toffee_app.library.store import Library
    from toffee_app.review.session import Review

    offer = f"{turns_of(unknown)} for the next pack, keeping the conversation in the library"
    if not (agreed or _is_interactive()):
        note(f"--add pins {offer}.")
    elif agreed or click.confirm(f"Pin {offer}?", err=True):
        conversations = [chat.original for chat in dict.fromkeys(question.chat for question in unknown)]
        with Library() as library:
            library.add(conversations)
            added = add_turns(Review(conversations, library), unknown)
        if added:
            note(f"Pinned {turns_of(added)}. Pack again to include what was missed.")
        if rest := [question for question in unknown if question not in added]:
            note(f"The words in {turns_of(rest)} cannot be pinned. Write a note in the review instead.")


def _is_interactive() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()
