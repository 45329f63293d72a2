"""A frame holds only part of a page, yet selects what a soup of the whole page would."""

import pytest
from bs4 import BeautifulSoup

from parsers.pages.markup import parse
from parsers.pages.messages import Frame
from parsers.pages.shapes import Shape

PAGE = """<main id="a" role="feed"><div id="b" class="row end"><p id="c" class="say w-[2px]" data-who="turn:user">Hi</p>
</div><section id="d" class="end"><div id="e"><p id="f" class="say" data-who="Bot"><b id="g" class="rich">Yes</b></p>
</div></section><x-turn id="h" hidden></x-turn><p id="i" class="essay" data-who="">No</p></main>"""


@pytest.mark.parametrize(
    "selector",
    [
        ".say",
        "x-turn, .rich",
        "[hidden]",
        "[data-who]",
        '[data-who$=":user"]',
        "[data-who=Bot]",
        "[data-who='Bot']",
        '[data-who="bot" i]',
        '[class~="w-[2px]"]',
        '[role="feed"] p',
        ".end > .say",
        ".say:not(:has(.rich))",
    ],
)
def test_it_selects_as_in_the_whole_page(selector):
    frame = Frame(parse(PAGE), Shape("site", "", user=selector, assistant=""))
    expected = [tag["id"] for tag in BeautifulSoup(PAGE, "lxml").select(selector)]
    assert expected
    assert [element.get("id") for element in frame.select(selector)] == expected
