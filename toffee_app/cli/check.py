"""`toffee check`."""

from pathlib import Path

import click

from toffee_app.cli.console import note, show
from toffee_app.cli.handover import passphrase_option
from toffee_app.cli.llm_options import LlmChoice, llm_options
from toffee_app.cli.verify import bundle_argument, open_bundle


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
@click.option("--copy", is_flag=True, help="Put the bundle and the quiz, without its answers, on the clipboard.")
@passphrase_option
@llm_options
def check_command(path: Path, sources: tuple[str, ...], copy: bool, passphrase: bool, llm: LlmChoice | None) -> None:
    """Check BUNDLE against the conversation that it came from. Exits 0 only if it passes.

    Reports missing names and decisions, and items that their turns do not support. Then prints a quiz about the
    conversation to try in a fresh chat or, with --llm, has a model take it with and without the bundle.
    """
    from bundles.render import render
    from toffee_app.check import quiz_session
    from toffee_app.check.report import check
    from toffee_app.check.text import describe_report, describe_result, verdict
    from toffee_app.handoff import clipboard

    bundle = open_bundle(path, passphrase)
    model = llm.model() if llm else None
    report = check(bundle, sources)
    quiz, problems = report.quiz, report.problems
    show(describe_report(report))
    if llm and model:
        llm.confirm(quiz_session.plan(quiz, bundle, model))
        result = quiz_session.take(quiz, bundle, model)
        problems = problems + result.problems
        show(f"\n{describe_result(result)}")
    elif quiz.questions:
        show(f"\n--- Quiz: paste it into a fresh chat, after the bundle ---\n{quiz.text()}")
        show(f"\n--- Answer key: do not paste ---\n{quiz.answer_key()}")
    else:
        note("There is no quiz: the conversation holds no decision, name or number to ask about.")
    show(f"\n{verdict(problems)}")
    if copy and quiz.questions:
        note(clipboard.copy(f"{render(bundle)}\n\n{quiz.text()}"))
    if problems:
        raise click.exceptions.Exit(1)
