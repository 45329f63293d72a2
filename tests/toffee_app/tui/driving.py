"""Using the app as a person does: keys in, the screen's text out."""

import asyncio
import time
from contextlib import asynccontextmanager

from textual import events
from textual.keys import _character_to_key

from toffee_app import settings
from toffee_app.tui.app import ToffeeApp
from toffee_app.tui.widgets.rows import Rows

PATIENCE = 60  # seconds; reached only by a test that is about to fail


class Person:
    def __init__(self, pilot):
        self.pilot = pilot
        self.app = pilot.app

    @property
    def screen_text(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    @property
    def rows(self):
        return self.app.screen.query_one(Rows)

    async def settle(self):
        """Until no work is left, since finishing one piece may start the next."""
        deadline, quiet = time.monotonic() + PATIENCE, 0
        while quiet < 3:
            assert time.monotonic() < deadline, self.screen_text
            await self.pilot.pause(0.005)
            quiet = quiet + 1 if all(worker.is_finished for worker in self.app.workers) else 0

    async def press(self, *keys):
        """Pilot.press waits for an idle processor, which a busy machine never has."""
        for key in keys:
            character = key if len(key) == 1 else {"space": " "}.get(key)
            self.app.post_message(events.Key(_character_to_key(key) if len(key) == 1 else key, character))
            await self.settle()

    async def paste(self, text):
        self.app.post_message(events.Paste(text))
        await self.settle()

    async def fill(self, text):
        """Replaces what the focused field holds."""
        self.app.focused.value = text
        await self.settle()

    async def go_to(self, words):
        rows = self.rows
        rows.move_to(next(n for n, row in enumerate(rows.rows) if any(words in line.text for line in row.lines)))
        await self.settle()

    async def click(self, words, **options):
        await self.sees(words)
        y, line = next((y, line) for y, line in enumerate(self.screen_text.split("\n")) if words in line)
        await self.pilot.click(offset=(line.index(words) + 1, y), **options)
        await self.settle()

    async def sees(self, *phrases):
        await self.until(lambda: all(phrase in self.screen_text for phrase in phrases))

    async def stops_seeing(self, phrase):
        await self.until(lambda: phrase not in self.screen_text)

    async def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, f"\n{self.screen_text}"
            await asyncio.sleep(0.02)


@asynccontextmanager
async def using(library, opening=None, size=(120, 36)):
    async with ToffeeApp(library, settings.load(), opening).run_test(size=size, notifications=True) as pilot:
        person = Person(pilot)
        await person.settle()
        yield person
