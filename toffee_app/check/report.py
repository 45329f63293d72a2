"""What can be known about a bundle with no model. It compares words with the source, and never judges meaning."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from bundles.model import Bundle, Item
from bundles.render import render
from bundles.text import is_named_in
from parsers.model import Turn
from pipeline.stages.entities import Name, names
from toffee_app.check.doubts import Doubt, doubts
from toffee_app.check.sources import Chat, find_chats
from toffee_app.check.words import SourceWords
from toffee_app.handoff.sources import Readable
from toffee_app.system.plural import counted


@dataclass(frozen=True)
class Unsupported:
    chat: Chat
    item: Item
    words: list[str]  # those that the conversation lacks
    excuse: str  # why it is a doubt and no failure, if it is


@dataclass
class Report:
    chats: list[Chat]
    printed: int = 0
    compared: int = 0
    unsupported: list[Unsupported] = field(default_factory=list)
    decisions: int = 0
    doubts: list[Doubt] = field(default_factory=list)
    names: int = 0
    missing_names: list[Name] = field(default_factory=list)
    prompts: int = 0
    missing_prompts: list[tuple[Chat, Turn]] = field(default_factory=list)

    @property
    def entity_coverage(self) -> float:
        return 1 - len(self.missing_names) / self.names if self.names else 1.0

    @property
    def problems(self) -> list[str]:
        """Empty does not mean that the bundle is right."""
        problems = [] if self.printed else ["the bundle holds nothing of the conversation"]
        if unfounded := sum(not each.excuse for each in self.unsupported):
            problems.append(f"the conversation lacks words of {counted(unfounded, 'item')}")
        if reversals := sum(bool(doubt.went_on_with) for doubt in self.doubts):
            problems.append(f"the chat goes on with the rejected option of {counted(reversals, 'decision')}")
        return problems


def check(bundle: Bundle, sources: Sequence[Readable] = ()) -> Report:
    """Looks for the bundle's conversations in `sources`, then in the library."""
    report, text = Report(find_chats(bundle, sources)), render(bundle)
    printed = [item for item in bundle.items if item.selected and item.status == "active" and not item.likely]
    typed: dict[str, Name] = {}
    for chat in report.chats:
        items = [item for item in printed if item.source == chat.source.id]
        report.printed += len(items)
        _compare(report, chat, items)
        report.decisions += sum(item.kind == "decision" and not item.role for item in items)
        report.doubts += doubts(chat, items)
        typed |= {name.text: name for name in names(chat.draft)}
        prompts = list(_prompts(chat))
        drawn_on = {turn for item in items if item.kind != "entity" and not item.abridged for turn in item.turns}
        report.prompts += len(prompts)
        report.missing_prompts += [(chat, turn) for turn in prompts if turn.index not in drawn_on]
    report.names = len(typed)
    missing = (name for name in typed.values() if not is_named_in(name.text, text))
    report.missing_names = sorted(missing, key=lambda name: -len(name.units))
    return report


def _compare(report: Report, chat: Chat, items: Sequence[Item]) -> None:
    words = SourceWords(chat, items)
    compared = [(item, words.lacking(item)) for item in items if _claims_the_source(item)]
    unsupported = [(item, lacking) for item, lacking in compared if lacking]
    # A newer reader may leave out a page's footer, say. If most is lacking, it is another conversation.
    is_read_otherwise = not chat.is_as_packed and len(unsupported) * 2 < len(compared)
    report.compared += len(compared)
    for item, lacking in unsupported:
        if set(lacking) <= set(item.unsupported):
            excuse = "the bundle says so"
        else:
            excuse = "it may have been there when packed" if is_read_otherwise and item.origin != "model" else ""
        report.unsupported.append(Unsupported(chat, item, lacking, excuse))


def _claims_the_source(item: Item) -> bool:
    """Not what the person wrote or vouched for, nor Toffee's own remark on how the chat ended."""
    is_remark = item.origin == "tool" and item.kind == "open"
    is_vouched_for = item.origin == "model" and item.confirmed and not item.unsupported
    return not (item.origin == "review" or item.abridged or is_remark or is_vouched_for)


def _prompts(chat: Chat) -> Iterator[Turn]:
    """What was dropped in review is not missing."""
    kept = {unit.turn for unit in chat.draft.units if unit.words != ["removed"]}
    return (turn for turn in chat.draft.packed_turns if turn.role == "user" and turn.index in kept)
