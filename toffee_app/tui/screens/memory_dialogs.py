"""Taking a review or a bundle file into a memory."""

from collections.abc import Callable
from pathlib import Path

from bundles.errors import PassphraseError
from toffee_app.keys import bundle_files
from toffee_app.memory import feeding, projects, store
from toffee_app.memory.intake import Change
from toffee_app.review.session import Review
from toffee_app.system.plural import counted
from toffee_app.tui.dialogs import Choose, Field, Form
from toffee_app.tui.page import Page


def name_form(title: str, current: str = "") -> Form[str]:
    return Form(title, [Field("The project's name", current)], store.checked_name)


def remember_review(page: Page, review: Review) -> None:
    def feed(name: str) -> None:
        if name:
            page.in_background(
                "feed", lambda: feeding.feed_reviews(name, [review]), lambda change: page.toffee.tell(change.summary())
            )
        else:
            page.ask(name_form("A new memory"), feed)

    known = {each.name: (each.name, counted(len(each.active), "item")) for each in projects.all_projects()}
    if known:
        page.ask(Choose("Keep what lasts in", known | {"": ("A new memory…", "")}), feed)
    else:
        feed("")


def merge_file(page: Page, name: str, path: Path, then: Callable[[Change], None]) -> None:
    def merge(passphrase: str | None) -> Change:
        return feeding.merge(name, bundle_files.load(path, passphrase))

    try:
        then(merge(None))
    except PassphraseError:
        page.ask(Form(f"{path.name} is sealed", [Field("Passphrase", secret=True)], merge), then)
