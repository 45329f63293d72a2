"""What a person can use to judge a hand-off: its size, how much of their own words it keeps, and what work it lacks."""

from itertools import groupby
from typing import NamedTuple

from bundles.dialogue import Works, place_of
from bundles.model import Bundle, Item
from bundles.text import one_line, shortened
from bundles.tokens import count_tokens
from toffee_app.system.plural import counted

_MOST_NAMED = 3
_NAME_CHARS = 40


class Figures(NamedTuple):
    tokens_in: int
    tokens_out: int
    prompts: int
    prompts_whole: int
    work_left_out: list[str]
    redactions: int

    def describe(self) -> str:
        parts = [f"{self.tokens_in:,} tokens in, {self.tokens_out:,} out"]
        if self.prompts:
            parts.append(f"{self.prompts_whole} of your {counted(self.prompts, 'prompt')} whole")
        if names := self.work_left_out:
            more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
            parts.append(f"work left out: {', '.join(names[:_MOST_NAMED])}{more}")
        parts.append(f"{counted(self.redactions, 'secret')} redacted")
        return f"{'; '.join(parts)}."


def figures(bundle: Bundle, text: str) -> Figures:
    works = [item for item in bundle.items if item.kind == "code" and item.status == "active"]
    printed = Works.printed(works)
    shown = [
        item
        for item in bundle.items
        if item.excerpt and item.origin != "carried" and (item.selected or printed.hold(item))
    ]
    said = sorted(
        (item for item in shown if item.speaker == "user"), key=lambda item: (item.source, place_of(item).number)
    )
    prompts = [list(map(place_of, turn)) for _, turn in groupby(said, lambda item: (item.source, item.turns))]
    return Figures(
        tokens_in=sum(source.tokens for source in bundle.sources),
        tokens_out=count_tokens(text),
        prompts=sum(source.prompts for source in bundle.sources),
        prompts_whole=sum(p[0].first and p[-1].last and p[-1].number - p[0].number + 1 == len(p) for p in prompts),
        work_left_out=[_called(work) for work in works if work.abridged or not work.selected],
        redactions=bundle.redactions,
    )


def _called(work: Item) -> str:
    name = shortened(one_line(work.name), _NAME_CHARS) or "code"
    return f"{name} (turn {work.turns[-1]})" if work.turns else name
