import pytest

from toffee_app.errors import ToffeeError
from toffee_app.library.catalogue import Catalogue, Entry, choose

ENTRIES = [
    Entry("a1b2c3", "Café menu", "claude", 1_718_450_000.0, 2, 10),
    Entry("d4e5f6", "Menu", "chatgpt", None, 2, 10),
    Entry("a1b2ff", "Ann’s 100% 数据库 plan", "gemini", 1e30, 2, 10),
]


@pytest.mark.parametrize(
    ("typed", "ids"),
    [
        ("", ["a1b2c3", "d4e5f6", "a1b2ff"]),
        ("MENU cafe", ["a1b2c3"]),
        ("chatgpt me", ["d4e5f6"]),
        ("2024-06", ["a1b2c3"]),
        ("ann's % 数据", ["a1b2ff"]),
        ("d4e5f6", ["d4e5f6"]),
        ("[.*", []),
    ],
)
def test_filter(typed, ids):
    assert [entry.id for entry in Catalogue(ENTRIES).filter(typed)] == ids


@pytest.mark.parametrize(("name", "chosen"), [("menu", "d4e5f6"), ("cafe", "a1b2c3"), ("a1b2f", "a1b2ff")])
def test_the_most_exact_name_wins(name, chosen):
    assert choose(ENTRIES, name, "here").id == chosen


@pytest.mark.parametrize(
    ("name", "said"), [("a1b2", "(?s)2 conv.*a1b2c3"), ("cafe meun", "Café menu"), ("", "No conv")]
)
def test_an_unclear_name_lists_the_candidates(name, said):
    with pytest.raises(ToffeeError, match=said):
        choose(ENTRIES, name, "here")
