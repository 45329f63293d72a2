"""The latest working version of each piece of code or drafted text."""

import pytest

from bundles.labels import label_of
from bundles.wording import LEFT_OUT
from parsers.fences import fenced
from tests.pipeline.reading import after, found, packed

pytestmark = pytest.mark.usefixtures("even_scores")

CART = """import decimal

def subtotal(cart):
    prices = [line.price * line.count for line in cart.lines]
    return sum(prices, decimal.Decimal(0))

def shipping(cart):
    return 5 if cart.weight > 2 else 3

def receipt(cart):
    rows = [f"{line.name}: {line.price}" for line in cart.lines]
    return "; ".join(rows)"""
CHEAPER = CART.replace("return 5 if", "return 4 if")
SHIPPING = "def shipping(cart):\n    return 4 if cart.weight > 2 else 3"
LETTER = """Dear customers,

Our bakery on Mill Street closes for repairs on 3 March.

We open again on 10 March with a new oven and longer hours.

Orders placed before then can be collected at the market stall."""


def file(code, name="cart.py"):
    return f"Here is {name}:\n\n{fenced(code, 'python')}"


def works(conversation):
    return [(label_of(item), item.text) for item in found("code", conversation)]


def test_the_latest_version_replaces_the_earlier():
    conversation = after(file(CART), "Lower the fee.", file(CHEAPER))
    [old], [new] = found("code", conversation, "superseded"), found("code", conversation)
    assert (new.name, new.text, new.language, new.turns) == ("cart.py", CHEAPER, "python", [3])
    assert (old.text, old.superseded_by) == (CART, new.id)
    text = packed(conversation).partition("## Latest work")[2]
    assert (CHEAPER in text, "return 5 if" in text) == (True, False)


def test_an_unnamed_version_is_linked_by_its_symbols_and_keeps_the_name():
    assert works(after(file(CART), "Lower the fee.", fenced(CHEAPER, "python"))) == [("cart.py", CHEAPER)]


@pytest.mark.parametrize(
    ("name", "code"), [("shop/mail.py", "def send(order):\n    smtp.deliver(order.email)"), ("admin/cart.py", CHEAPER)]
)
def test_another_file_replaces_nothing(name, code):
    conversation = after(file(CART, "shop/cart.py"), "And the other one?", file(code, name))
    assert works(conversation) == [("shop/cart.py", CART), (name, code)]


def test_a_whole_function_is_patched_in():
    [work] = found("code", after(file(CART), "Lower the fee.", fenced(SHIPPING, "python")))
    assert (label_of(work), work.text, work.turns) == ("cart.py, later changes applied", CHEAPER, [1, 3])


def test_an_uncertain_patch_is_kept_beside_the_whole():
    snippet = "def shipping(cart):\n    # ... existing code\n    return 4 if cart.weight > 2 else 3"
    conversation = after(file(CART), "Lower the fee.", fenced(snippet, "python"))
    assert works(conversation) == [("cart.py, partly changed in turn 3", CART)]
    assert snippet in packed(conversation)


def test_a_detail_shown_again_is_no_new_version():
    detail = fenced(SHIPPING.replace("4", "5"), "python")
    assert works(after(file(CART), "Explain the fee.", f"It depends on the weight.\n\n{detail}")) == [("cart.py", CART)]


@pytest.mark.parametrize(("title", "later_title"), [("Cart totals", "Cart totals"), ("Cart totals", "Cheaper cart")])
def test_an_artifact_is_followed_when_its_title_changes(title, later_title):
    conversation = after(fenced(CART, "python", title), "Lower the fee.", fenced(CHEAPER, "python", later_title))
    assert works(conversation) == [(later_title, CHEAPER)]


def test_artifacts_with_different_content_both_stay():
    conversation = after(fenced(CART, "python", "Cart totals"), "And a letter?", fenced(LETTER, "md", "Closing notice"))
    assert works(conversation) == [("Cart totals", CART), ("Closing notice", LETTER)]


def test_a_broken_version_gives_way_to_the_one_before():
    conversation = after(file(CART), "Lower the fee.", file(CHEAPER), "That doesn't work.", "Sorry.")
    assert works(conversation) == [("cart.py", CART)]


def test_when_every_version_failed_the_latest_is_marked():
    conversation = after(file(CART), "That doesn't work.", file(CHEAPER), "Same error.", "Sorry.")
    assert works(conversation) == [("cart.py, reported broken", CHEAPER)]


def test_code_that_was_cut_off_says_so():
    [(label, _)] = works(after(file(CART).removesuffix("(rows)\n```")))
    assert label == "cart.py, cut off in the chat"


def test_the_persons_own_code_is_marked():
    assert works(after("OK.", file(CART), "I see.")) == [("cart.py, pasted by me", CART)]


def test_a_draft_is_kept_without_the_remarks_around_it():
    revised = LETTER.replace("10 March", "17 March")
    first, second = (f"Here is the letter:\n\n{text}\n\nLet me know if it needs changes." for text in (LETTER, revised))
    conversation = after("OK.", "Write a letter about the repairs.", first, "Change the date to the 17th.", second)
    assert [text for _, text in works(conversation)] == [revised]


def test_a_quoted_draft_loses_its_quotation_marks():
    quoted = "\n".join(f"> {line}".rstrip() for line in LETTER.split("\n"))
    conversation = after(
        "OK.", "Write a letter about the repairs.", f"This one is warm.\n\n{quoted}\n\nPrint it large."
    )
    assert [text for _, text in works(conversation)] == [LETTER]


def test_code_that_does_not_fit_is_named_with_its_outline():
    code = "\n\n".join(f"def step_{number}(order):\n    return order.total * {number}" for number in range(60))
    text = packed(after(file(code)), budget=250)
    assert f"cart.py ({LEFT_OUT}): 179 lines; step_0, step_1," in text
    assert code not in text


def test_a_draft_keeps_an_opening_that_is_part_of_it():
    question = (
        "Which of the following is true of rye flour in a slow oven?\n\nA) It dries out\nB) It keeps its moisture"
    )
    assert [text for _, text in works(after("OK.", "Write an exam question.", question))] == [question]


@pytest.mark.parametrize("rest", [" and longer hours.", "We open again on 10 March with a new oven and longer hours."])
def test_a_draft_split_by_continue_is_joined(rest):
    start, _, end = LETTER.partition(" and longer hours.")
    conversation = after("OK.", "Write a letter about the repairs.", start, "continue", f"{rest.strip()}{end}")
    assert [(work.text, work.turns) for work in found("code", conversation)] == [(LETTER, [3, 5])]


def test_code_split_by_continue_is_joined():
    start, _, _ = CART.partition(" > 2 else 3")
    rest = fenced(CART[CART.index("    return 5") :], "python")
    assert works(after(f"Here is cart.py:\n\n```python\n{start}", "Continue", rest)) == [("cart.py", CART)]


def test_an_answer_that_starts_over_is_a_new_version():
    conversation = after("OK.", "Write a letter about the repairs.", LETTER[:-30], "continue", LETTER)
    assert [text for _, text in works(conversation)] == [LETTER]


def test_a_tools_echo_of_an_edit_is_not_the_file():
    echo = "\n".join(f"{number:3} {line}" for number, line in enumerate(CHEAPER.split("\n"), 1))
    assert works(after(file(CART), "Lower the fee.", file(echo))) == [("cart.py, partly changed in turn 3", CART)]


def test_a_change_of_tone_replaces_the_draft():
    warm = "Hi all!\n\nMill Street shuts on 3 March while we sort the kitchen."
    warm += "\n\nBack on 10 March, see you at the stall till then!"
    conversation = after("OK.", "Write a letter about the repairs.", LETTER, "Make it less stiff.", warm)
    assert [text for _, text in works(conversation)] == [warm]


def style(selector, colour):
    rules = f"{selector} {{\n  color: {colour};\n  padding: 4px 8px;\n  border-radius: 6px;\n}}"
    return f"Put this in site.css:\n\n{fenced(rules, 'css')}"


def test_a_snippet_of_a_file_replaces_only_those_that_define_the_same():
    card, header, new_card = style(".card", "navy"), style(".header", "teal"), style(".card", "maroon")
    header = header.replace("4px 8px", "0 2rem").replace("6px", "0")
    conversation = after(card, "Now the header.", header, "Make the card red.", new_card)
    assert [work.turns for work in found("code", conversation)] == [[3], [5]]
