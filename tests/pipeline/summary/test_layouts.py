import io
import json
import re
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline.errors import PipelineError
from pipeline.summary.engine import MAX_CHARS, Summary
from pipeline.summary.request import request
from tests.pipeline.summary.shop import LATEST, kinds, printed, read, works

SUMMARY = """## Goal
- Build a bicycle shop in Django.

## Preferences
- Keep answers short.

## Decisions
- Use Postgres for the orders.

## Facts
- The server runs on port 8080.

## Failed
- The first total ignored quantities.

## Open
- Where should the shop be hosted?
"""
KINDS = [
    ("goal", "Build a bicycle shop in Django."),
    ("preference", "Keep answers short."),
    ("decision", "Use Postgres for the orders."),
    ("fact", "The server runs on port 8080."),
    ("dead_end", "The first total ignored quantities."),
    ("open", "Where should the shop be hosted?"),
]
RENDERED = re.sub(r"(?m)^(## |- )", "", SUMMARY)
SECTIONS = dict(re.findall(r"## (.*)\n- (.*)", SUMMARY))
KEYS = ["overall_goal", "preferences", "key_decisions", "facts", "what_failed", "open_questions"]
FIELDS = dict(zip(KEYS, SECTIONS.values(), strict=True))
OUTLINE = "".join(f"{at}. {name}:\n   - {text}\n\n" for at, (name, text) in enumerate(SECTIONS.items(), 1))
LAYOUTS = {
    "json": json.dumps({"summary": FIELDS}),
    "fenced json": f"Here it is:\n```json\n{json.dumps({key: [text] for key, text in FIELDS.items()}, indent=2)}\n```",
    "yaml": "".join(f"{key}:\n  - {text}\n" for key, text in FIELDS.items()),
    "html": "".join(f"<h2>{name}</h2><ul><li>{text}</li></ul>" for name, text in SECTIONS.items()),
    "outline": OUTLINE,
    "after thinking": f"<analysis>\nLet me go through it.\n</analysis>\n\n<summary>\n{OUTLINE}</summary>",
    "tags": "<state_snapshot>\n{}</state_snapshot>".format(
        "".join(f"  <{key}>\n    {text}\n  </{key}>\n" for key, text in FIELDS.items())
    ),
    "markdown": SUMMARY,
    "first level": SUMMARY.replace("## ", "# "),
    "bold": re.sub(r"## (.*)", r"**\1:**", SUMMARY),
    "numbered with emoji": re.sub(r"## (.*)", r"### 1. 📌 \1", SUMMARY),
    "underlined": re.sub(r"## (.*)", r"\1\n=====", SUMMARY),
    "rendered": RENDERED,
    "rendered without gaps": RENDERED.replace("\n\n", "\n"),
    "rendered with gaps": RENDERED.replace("\n", "\n\n"),
    "rendered with bullets": SUMMARY.replace("## ", "").replace("- ", "•\t"),
    "labels": re.sub(r"## (Goal|Preferences|Decisions)\n- ", r"- **\1:** ", SUMMARY),
    "fenced": f"```markdown\n{SUMMARY}```",
    "fenced without a language": f"Sure! Here is the summary:\n\n```\n{SUMMARY}```\n\nYou can paste this.",
    "fenced, as the page copies it": f"ChatGPT said:\nmarkdown\nCopy code\n{SUMMARY}",
    "chatty": f"Sure. Here's a summary.\n\n# Toffee summary\n\n{SUMMARY}\n---\nLet me know if you need more!",
    "after the request": f"{request()}\n\n{SUMMARY}",
    "indented": textwrap.indent(SUMMARY, "    "),
    "from a terminal": re.sub(r"(## .*)", "\x1b[1m\\1\x1b[0m", SUMMARY),
    "old line ends": SUMMARY.replace("\n", "\r"),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_statements(layout):
    assert kinds(LAYOUTS[layout]) == KINDS


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_a_file_is_read_however_it_was_saved(encoding):
    assert kinds(Summary.read(io.BytesIO(SUMMARY.replace("\n", "\r\n").encode(encoding))).text) == KINDS


@pytest.mark.parametrize(
    "headings",
    [
        "Ziel|Vorgaben|Entscheidungen|Fakten|Gescheitert|Offene Punkte",
        "Objetivo|Preferencias|Decisiones|Hechos|Intentos fallidos|Pendiente",
        "Цель|Предпочтения|Решения|Факты|Что не сработало|Открытые вопросы",
        "目标|偏好|决定|事实|失败的尝试|待办",
        "Project goal|How I work|Key decisions made|Current status|What we tried|Next steps",
    ],
)
@pytest.mark.parametrize("summary", [SUMMARY, RENDERED], ids=["markdown", "rendered"])
def test_headings_in_other_words(summary, headings):
    ours = ["Goal", "Preferences", "Decisions", "Facts", "Failed", "Open"]
    for own, other in zip(ours, headings.split("|"), strict=True):
        summary = summary.replace(f"{own}\n", f"{other}\n")
    assert kinds(summary) == KINDS


def test_an_unknown_heading_with_an_emoji_ends_the_decisions():
    summary = "🎯 Goal\nA bicycle shop\n✅ Decisions\nUse Postgres\n🔧 Workshop\nBikes leave from Leiden"
    assert [item.kind for item in read(summary)] == ["goal", "decision", "fact"]


def test_a_copied_blocks_language_is_no_statement():
    summary = f"Goal\nA bicycle shop\nLatest code\npython\n{LATEST}"
    assert (kinds(summary), [work.text for work in works(summary)]) == ([("goal", "A bicycle shop")], [LATEST])


def test_json_keeps_nested_values_and_code():
    decision = {"choice": "Use Postgres", "rejected": "MongoDB"}
    summary = json.dumps({"decisions": [decision], "facts": {"server": {"port": 8081}}, "latest_code": LATEST})
    first, second = read(summary)
    assert (first.rejected, second.text, second.unsupported) == (["MongoDB"], "server: port: 8081", ["8081"])
    assert [work.text for work in works(summary)] == [LATEST]


def test_an_unknown_plain_heading_ends_the_decisions():
    summary = "Decisions\nUse Postgres for all the orders.\nThe workshop\nBikes leave from the Leiden shop."
    assert [(item.kind, item.topic) for item in read(summary)] == [("decision", ""), ("fact", "The workshop")]


@pytest.mark.parametrize(
    "summary",
    [
        "The user wants a bicycle shop.\n\nShould I host it on Hetzner?",
        "I want a summary of the orders every week.\n\nI'm not sure about Mailgun.",
        "Here the orders live in Postgres, on port 8080.\n\nTried MongoDB",
    ],
)
def test_without_headings_every_sentence_is_kept(summary):
    assert kinds(summary) == [("fact", text) for text in summary.split("\n\n")]


def test_only_the_courtesy_of_a_paragraph_goes():
    assert kinds("Sure! The orders are in Postgres. Hope this helps.") == [("fact", "The orders are in Postgres.")]


@pytest.mark.parametrize(
    "table",
    [
        "| Decision | Rejected | Reason |\n|---|---|---|\n|Use Postgres|MongoDB|transactions|\n|Use Django|—||",
        "Decision\tRejected\tReason\nUse Postgres\tMongoDB\ttransactions\nUse Django\t—\t",
    ],
)
def test_a_tables_rows_take_its_head(table):
    found = [(item.kind, item.text, item.rejected, item.reason) for item in read(f"## Decisions\n{table}")]
    assert found == [("decision", "Use Postgres", ["MongoDB"], "transactions"), ("decision", "Use Django", [], "")]


@pytest.mark.parametrize("indent", ["  ", "    ", "\t"])
def test_nested_points_stay_with_their_parent(indent):
    summary = f"## Facts\n- Server\n{indent}- port 8080\n{indent}- Django\n- Orders are in Postgres."
    assert kinds(summary) == [("fact", "Server: port 8080; Django"), ("fact", "Orders are in Postgres.")]


def test_a_long_nested_list_stands_under_its_parent():
    nested = "".join(
        f"  - The {word} is checked in the workshop {'with care ' * 15}.\n" for word in ("saddle", "pedal", "cart")
    )
    items = read(f"## Facts\n- Checks:\n{nested}- Orders are in Postgres.")
    assert [item.topic for item in items] == ["Checks", "Checks", "Checks", "Facts"]


def test_a_lead_in_covers_its_list_and_no_more():
    text = printed("## Open\nHosting is open. Still to check:\n- the saddle\n- the pedals\n\nThe letter is unsent.")
    lines = [re.sub(r"^\[.*?\] ", "", line) for line in text.partition("## Open")[2].partition("## ")[0].splitlines()]
    assert lines[1:] == [
        "Hosting is open.",
        "On Still to check:",
        "the saddle",
        "the pedals",
        "On Open:",
        "The letter is unsent.",
    ]


def test_a_heading_or_bold_line_with_nothing_under_it_is_a_statement():
    summary = "## Facts\n**The total works.**\n\n### Hosting on Hetzner\n\n## Decisions\nNone.\n\n## Failed"
    assert kinds(summary) == [("fact", "The total works."), ("fact", "Hosting on Hetzner")]


def test_fences_inside_the_fence_around_the_whole():
    summary = f"```\n{SUMMARY}\n## Latest work\n```python\n{LATEST}\n```\n```"
    assert (kinds(summary), [work.text for work in works(summary)]) == (KINDS, [LATEST])


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b" \n", "empty"),
        (request().encode(), "the request, not its answer"),
        (printed(SUMMARY).encode(), "a hand-off, not a summary"),
        (b'{"format": "toffee/1", "items": []}', "a hand-off, not a summary"),
        (b"caf\xe9 au lait", "Save it again as UTF-8"),
        (b"a" * (MAX_CHARS + 1), "conversation itself"),
    ],
    ids=["empty", "request", "hand-off", "bundle", "encoding", "long"],
)
def test_what_is_no_summary_is_refused_with_its_cause(data, message):
    with pytest.raises(PipelineError, match=message):
        Summary.read(io.BytesIO(data))


OPENINGS = [
    "",
    "- ",
    "  - ",
    "1. ",
    "> ",
    "## ",
    "**",
    "| ",
    "\t",
    "## Decisions\n",
    "## Latest work\n",
    "```\n",
    "REASON: ",
]
ENDINGS = ["", ".", ":", "**", " |", "\n", "\n|---|", "\tx"]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(OPENINGS), st.sampled_from(ENDINGS)), min_size=1, max_size=8))
def test_no_layout_loses_a_word(lines):
    words = [f"tulip{letter}" for letter in "abcdefgh"[: len(lines)]]
    text = printed("\n".join(f"{opening}{word}{ending}" for (opening, ending), word in zip(lines, words, strict=True)))
    assert [word for word in words if word not in text] == []
