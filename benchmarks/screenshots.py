"""Makes the screenshots in assets/screenshots/ by using the app on the sample.

python benchmarks/screenshots.py
"""

import asyncio
import os
import re
import tempfile
from pathlib import Path

from toffee_app.handoff.sources import sample_export
from toffee_app.library.store import Library
from toffee_app.search.searcher import Searcher
from toffee_app.settings import Settings
from toffee_app.tui.app import ToffeeApp
from toffee_app.tui.review.outline import INCLUDED

FOLDER = Path(__file__).parents[1] / "assets" / "screenshots"
SIZE = (120, 36)


async def settle(pilot):
    for _ in range(3):
        await pilot.pause(0.2)
        while not all(worker.is_finished for worker in pilot.app.workers):
            await pilot.pause(0.05)


async def shoot(library, name, keys=(), theme="dark", size=SIZE, best=None):
    app = ToffeeApp(library, Settings(theme=theme))
    async with app.run_test(size=size) as pilot:
        for key in keys:
            await pilot.press(key)
            await settle(pilot)
        if best:
            rows = app.screen.rows
            chosen = max((row for row in rows.rows if row.item), key=best)
            rows.move_to_top(next(number for number, row in enumerate(rows.rows) if row.key == chosen.item.kind))
            rows.move_to(rows.rows.index(chosen))
        await settle(pilot)
        # The web font would be fetched by whoever views the page; any monospace font will do.
        svg = re.sub(r"@font-face \{.*?\}", "", app.export_screenshot(title="toffee"), flags=re.DOTALL)
        (FOLDER / f"{name}.svg").write_text(svg, encoding="utf-8")


def longest_python(row):
    return row.item.language == "python", row.standing is INCLUDED, len(row.item.text)


async def main():
    FOLDER.mkdir(exist_ok=True)
    with Library() as library:
        await shoot(library, "start", size=(80, 24))
        library.add(sample_export())
        Searcher(library).index()
        await shoot(library, "review", ["enter"])
        await shoot(library, "cuts", ["enter", "tab", "g", "j", "]"])
        await shoot(library, "code", ["enter"], "light", best=longest_python)
        await shoot(library, "hand-over", ["enter", "h"])
        await shoot(library, "search", ["2", *"twilio", "enter"])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["TOFFEE_HOME"] = os.environ["TOFFEE_DOWNLOADS"] = folder
        asyncio.run(main())
