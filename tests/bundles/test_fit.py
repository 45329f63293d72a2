"""Which items go into a budget."""

import pytest

from bundles.errors import BundleError
from bundles.fit import fit
from bundles.model import Bundle, Item, Passage
from bundles.render import render
from bundles.tokens import count_tokens
from bundles.wording import LEFT_OUT

CODE = "\n".join(f"total_{number} = price * {number}" for number in range(50))


def fact(name, score, **fields):
    return Item(kind="fact", text=f"{name} " + "and so on " * 10, score=score, **fields)


def fitted(items, room):
    bare = Bundle(title="Shop")
    return fit(Bundle(title="Shop", items=items), count_tokens(render(bare) + "\n") + room, "markdown")


def chosen(items, room):
    return [item.text.split()[0] for item in fitted(items, room).items if item.selected]


def test_the_best_go_in_and_the_rest_stay_in_the_file():
    bundle = fitted([fact("low", 1), fact("high", 3), fact("middle", 2)], 85)
    assert [item.selected for item in bundle.items] == [False, True, True]


def test_a_pinned_item_goes_first():
    assert chosen([fact("high", 3), fact("pinned", 0, pinned=True)], 50) == ["pinned"]


def test_room_is_not_filled_with_the_worthless_or_the_superseded():
    assert chosen([fact("filler", 0), fact("old", 5, status="superseded"), fact("kept", 1)], 60) == ["kept"]


def test_an_item_too_large_does_not_block_smaller_ones():
    assert chosen([Item(kind="fact", text=CODE, score=9), fact("small", 1)], 50) == ["small"]


def test_code_is_whole_or_an_outline_and_a_wider_budget_restores_it():
    narrow = fitted([Item(kind="code", text=CODE, label="totals.py", outline="50 lines", score=1)], 50)
    assert (f"totals.py ({LEFT_OUT}): 50 lines" in render(narrow), "price" in render(narrow)) == (True, False)
    assert CODE in render(fit(narrow, 5000, "markdown"))


@pytest.mark.parametrize("score", [1, 3])
def test_a_note_does_not_quote_work_that_is_printed(score):
    work = Item(kind="code", text="draft", passages=[Passage(1, 0, 100)], score=2)
    notes = [
        fact("inside", score, origin="assistant", passages=[Passage(1, 10, 20)]),
        fact("beside", 1, passages=[Passage(1, 100, 120)]),
    ]
    assert chosen([work, *notes], 5000) == ["draft", "beside"]


def test_a_budget_below_the_header_is_refused():
    assert chosen([fact("any", 1)], 0) == []
    with pytest.raises(BundleError, match="cannot hold"):
        fitted([], -1)
