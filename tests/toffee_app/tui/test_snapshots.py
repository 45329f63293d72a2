"""How the screens look. After a deliberate change: pytest tests/toffee_app/tui --snapshot-update."""

import pytest
from msgspec.structs import replace

from bundles.model import Bundle
from tests.toffee_app.tui import fixed
from tests.toffee_app.tui.driving import Person
from toffee_app.handoff.figures import Figures
from toffee_app.handoff.outgoing import Handoff
from toffee_app.review.session import Review
from toffee_app.settings import Settings
from toffee_app.tui.app import ToffeeApp

TEXT = """# Toffee hand-off: Orders for the bakery
## Decisions
[4] DECIDED: Switch to PostgreSQL, REJECTED: MongoDB, REASON: payments need transactions
## Latest work
[5] orders.py:
```python
def total(order): ...
```
End of hand-off."""


@pytest.fixture(autouse=True)
def fixed_text_and_figures(monkeypatch):
    def of(bundle: Bundle, notes=()):
        return Handoff(bundle, TEXT, Figures(4000, 640, 3, 2, ["menu.md (turn 1)"], 1))

    def bundle(review, budget, target, **options):
        items = [replace(item, selected=bool(item.score or item.pinned)) for item in review.items if not item.likely]
        return Bundle(title=review.drafts[0].source.title, budget=budget, target=target, items=items)

    monkeypatch.setattr(Handoff, "of", of)
    monkeypatch.setattr(Review, "bundle", bundle)


def pressing(*keys, until="? Help"):
    """By default until the footer is there, which comes last."""

    async def run(pilot):
        person = Person(pilot)
        await person.settle()
        await person.press(*keys)
        await person.sees(until)
        await person.settle()

    return run


def test_start(snap_compare, empty_library):
    assert snap_compare(ToffeeApp(empty_library), run_before=pressing())


@pytest.mark.parametrize(
    ("theme", "size", "keys"),
    [
        pytest.param("light", (80, 24), ["space"], id="library"),
        pytest.param("dark", (80, 24), ["enter"], id="review"),
        pytest.param("dark", (80, 24), ["enter", "tab", "[", "x", "j", "d"], id="cuts"),
        pytest.param("light", (120, 36), ["enter", "d", *"]]]]jp", "j", "enter", "j"], id="diff"),
        pytest.param("dark", (80, 24), ["enter", "h"], id="hand-over"),
    ],
)
def test_screen(snap_compare, library, theme, size, keys):
    app = ToffeeApp(library, Settings(theme=theme, budget=1000))
    assert snap_compare(app, terminal_size=size, run_before=pressing(*keys))


def test_wide_characters_and_long_code(snap_compare, library):
    question = "設定ファイル`config.yaml`を読み込む関数を書いてください。請保留原来的注释，不要改动。한국어도 됩니다."
    answer = (
        "- 次の関数は、ファイルが無い場合に既定値を返します。\n\n```python\ndef load(path):\n"
        '\treturn parse(path.read_text(encoding="utf-8"), strict=True) if path.exists() else {}  # 既定値\n```'
    )
    library.add([fixed.conversation("wide", "設定の読み込み 🍬", "claude", 20, question, answer)])
    assert snap_compare(ToffeeApp(library, Settings(budget=1000)), run_before=pressing("enter"))


def test_without_colour(snap_compare, library, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    assert snap_compare(ToffeeApp(library, Settings(budget=1000)), run_before=pressing("enter"))
