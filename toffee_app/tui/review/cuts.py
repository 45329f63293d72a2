"""What becomes of each part of a conversation in the hand-off."""

from bundles.dialogue import Works
from bundles.model import Bundle, Item, Passage
from toffee_app.review.session import Review
from toffee_app.tui.widgets.transcript import Fate, Shade


class Cuts:
    """Of the bundle that was fitted last, but with any later edit, so that a key shows its effect at once."""

    def __init__(self, review: Review, bundle: Bundle) -> None:
        self._review = review
        whole = [item for item in bundle.items if item.selected and not item.abridged]
        self._printed = {item.id for item in whole}
        self._works = Works(item for item in whole if item.kind == "code")
        self._fitted_pins = {item.id for item in bundle.items if item.pinned}

    def is_work(self, excerpt: Item) -> bool:
        return self._works.hold(excerpt)

    def fate(self, excerpt: Item) -> Fate:
        if self._review.is_dropped(excerpt.id):
            return "dropped"
        if self.is_work(excerpt):
            return "kept"
        if self._review.is_dismissed(excerpt.id):
            return "cut"
        if excerpt.pinned and (excerpt.id in self._printed or excerpt.id not in self._fitted_pins):
            return "pinned"
        return "kept" if excerpt.id in self._printed else "cut"

    def shades(self, source: str, turn: int) -> list[Shade]:
        """They cover the turn: markup, such as a list's number, goes with the words on its line."""
        text = self._review.views[source].conversation.turns[turn].content
        excerpts = self._review.excerpts_in(Passage(turn, 0, len(text)), source)
        starts: dict[int, Fate] = {0: "cut"}
        end = 0
        for excerpt in sorted(excerpts, key=lambda each: each.passages[0].start):
            passage = excerpt.passages[0]
            starts[end and max(end, text.rfind("\n", 0, passage.start) + 1)] = self.fate(excerpt)
            end = passage.end
        ends = [*list(starts)[1:], len(text) + 1]
        shades = [Shade(start, end, fate) for (start, fate), end in zip(starts.items(), ends, strict=True)]
        dropped = (each for each in self._review.withheld(source) if each.turn == turn)
        return shades + [Shade(each.start, each.end, "dropped") for each in dropped]
