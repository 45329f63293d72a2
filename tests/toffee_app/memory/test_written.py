"""Lines that an AI wrote: which go in, and what a later summary does to them."""

import json

import pytest

from bundles.model import Item
from tests.chats import chat
from tests.toffee_app.memory.test_selection import KEPT, LEFT, SUGGESTED
from tests.toffee_app.memory.test_suggestions import say, shown
from toffee_app.memory import feeding, projects, recall
from toffee_app.memory.conflicts import conflicts
from toffee_app.memory.selection import lasting

PLAN = "The bakery's shop is hosted in eu-north-1. Reminders go by SMS, or perhaps by email. See remind.py."


def standing():
    return [item.text for item in projects.get("shop").active]


@pytest.mark.parametrize(
    ("kind", "text", "fields", "fate"),
    [
        ("fact", "Invoices are numbered per calendar year.", {}, KEPT),
        ("fact", "The shop now has about 4,000 registered customers.", {}, KEPT),
        ("fact", "The shop was deployed to region eu-north-1.", {"topic": "Costs"}, KEPT),
        ("fact", "Invoices are numbered per calendar year.", {"topic": "Facts"}, KEPT),
        ("fact", "3. Print a label [barcode]", {"topic": "Feature list"}, SUGGESTED),
        ("fact", "The basket currently shows two columns.", {}, SUGGESTED),
        ("fact", "You renamed basket.py to cart.py.", {}, SUGGESTED),
        ("fact", "A rotina de cobrança falhou duas vezes.", {}, SUGGESTED),
        ("fact", "All 14 checkout tests passed.", {}, SUGGESTED),
        ("fact", "The basket icon sits 12px from the edge.", {}, SUGGESTED),
        ("fact", "Checkout raises KeyError on an empty basket.", {}, SUGGESTED),
        ("fact", "There are three console warnings on the basket page.", {}, SUGGESTED),
        ("fact", "The flaky till test is pre-existing.", {}, SUGGESTED),
        ("fact", "There are five error codes for refunds.", {}, KEPT),
        ("fact", "The script needs two arguments.", {}, SUGGESTED),
        ("fact", "Refunds go through Adyen.", {"note": "suggested; I did not reply"}, SUGGESTED),
        ("fact", "Its label is printed in capitals.", {}, SUGGESTED),
        ("fact", "On failure, it pages the baker.", {}, SUGGESTED),
        ("fact", "When a till fails, it pages the baker.", {}, KEPT),
        ("fact", "The worktree is /srv/trees/a1/shop.", {}, LEFT),
        ("preference", "The user said to skip the checks; the assistant then pushed to main.", {}, SUGGESTED),
        ("preference", "The assistant should ask before it pushes.", {}, KEPT),
        ("decision", "Refunds go through Adyen, which the assistant suggested", {}, KEPT),
        ("fact", "Refunds are in PR #12.", {}, LEFT),
        ("fact", "Hand-off: a bakery's shop", {}, LEFT),
        ("decision", "Refunds go through Adyen", {}, KEPT),
        ("decision", "Refunds go through Adyen", {"role": "suggestion"}, SUGGESTED),
        ("decision", "Skip refunds for now", {}, SUGGESTED),
        ("decision", "Remove the stray banner", {}, SUGGESTED),
        ("decision", "Remove the stray banner", {"confirmed": True}, KEPT),
        ("preference", "Add a test with every bug fix.", {}, KEPT),
        ("dead_end", "SQLite locks up, because two tills write at once.", {}, KEPT),
        ("dead_end", "The wider basket looked odd.", {}, SUGGESTED),
        ("dead_end", "Totals were off by a cent because of `float`; this was fixed.", {}, LEFT),
    ],
)
def test_only_an_ais_lasting_lines_go_in(kind, text, fields, fate):
    assert [item.likely for item in lasting([Item(kind=kind, text=text, origin="model", **fields)])] == fate


def test_feed_takes_a_summary_and_leaves_out_its_latest_work(toffee, tmp_path):
    (path := tmp_path / "chat.json").write_text(
        json.dumps([{"role": "user", "content": PLAN}, {"role": "assistant", "content": "Fine."}])
    )
    (summary := tmp_path / "summary.md").write_text(
        "## Decisions\n- Reminders go by SMS.\n## Facts\n- The shop is hosted in eu-north-1.\n"
        "## Latest work\n- The reminders in remind.py.\n"
    )
    assert toffee("memory", "feed", "shop", path, "--summary", summary).exit_code == 0
    assert sorted(standing()) == ["Reminders go by SMS.", "The shop is hosted in eu-north-1."]
    assert toffee("memory", "feed", "shop", path, "--summary", summary, "--paste-summary").exit_code == 2
    assert "same way" in toffee("memory", "feed", "shop", "-", "--summary", "-").stderr


@pytest.mark.parametrize(
    "summary",
    [
        '{"decisions": ["Reminders go by SMS."], "latest_work": ["The reminders in remind.py."]}',
        "<h2>Decisions</h2><p>Reminders go by SMS.</p><h2>Latest work</h2><p>The reminders in remind.py.</p>",
    ],
)
def test_latest_work_is_left_out_of_a_summary_in_markup(summary):
    feeding.feed("shop", [chat(PLAN, "Fine.")], summary=summary)
    assert (standing(), projects.get("shop").suggestions) == (["Reminders go by SMS."], [])


def test_general_knowledge_that_the_person_asked_about_waits():
    lesson = "A covering index holds every column of a query."
    feeding.feed("shop", [chat("What is a covering index?", lesson)], summary=f"## Facts\n- {lesson}")
    assert (standing(), [item.text for item in projects.get("shop").suggestions]) == ([], [lesson])


def test_a_new_summary_of_a_chat_takes_the_place_of_the_old_one():
    feeding.feed("shop", [chat(PLAN, "Fine.")], summary="## Decisions\n- Reminders go by SMS.")
    longer = chat(PLAN, "Fine.", "Customers get a postcard.", "Fine.")
    change = feeding.feed("shop", [longer], summary="## Decisions\n- Customers get a postcard.")
    assert standing() == ["Customers get a postcard."]
    assert "Reminders go by SMS." in [item.text for item in change.suggested]


@pytest.mark.parametrize(
    ("earlier", "later", "fields", "is_conflict"),
    [
        ("The menu lists bread, cakes, pies and coffee", "The menu lists coffee, bread, cakes and pies", {}, True),
        ("Receipts print on the till after payment", "Receipts are emailed by the till after payment", {}, True),
        (
            "A worker polls the supplier feed hourly to refresh stock levels",
            "Webhooks announce deliveries",
            {"rejected": ["hourly polling by cron"]},
            True,
        ),
        (
            "Stock counts are cached in the browser",
            "Caching stock counts in the browser oversold loaves",
            {"kind": "dead_end"},
            True,
        ),
        (
            "Backups run nightly on the till",
            "Running nightly backups froze the card reader",
            {"kind": "dead_end"},
            True,
        ),
        ("The sidebar beside the daily order list folds away", "Prices in the daily order list are bold", {}, False),
        ("Receipts print after payment", "Receipts print on the till after payment", {}, False),
        ("Receipts print on the till after payment", "Receipts carry the bakery's logo", {}, False),
    ],
)
def test_a_later_summary_that_tells_it_otherwise_is_a_conflict(earlier, later, fields, is_conflict):
    [old] = say(earlier, origin="model").added
    say(later, day=2, origin="model", **fields)
    assert earlier in standing()
    assert (old.id in conflicts(projects.get("shop")), "CONFLICT" in shown()) == (is_conflict, is_conflict)


def test_region_and_scale_are_printed_before_newer_detail():
    say("The shop serves 4,000 customers from region eu-north-1", kind="fact", origin="model")
    for day, subject in enumerate(["Receipts", "Labels", "Menus", "Invoices", "Posters", "Vouchers"], 2):
        say(f"{subject} are green", day=day, origin="model")
    text = recall.recalled(projects.get("shop"), "", 100, "markdown").text
    assert ("eu-north-1" in text, "Receipts" in text) == (True, False)
