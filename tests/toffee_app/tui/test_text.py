import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from parsers.fences import code_blocks
from parsers.model import Turn
from toffee_app.review.passages import Passages, passage_of_snippet
from toffee_app.tui.code import BlockColours, bundle_text
from toffee_app.tui.text import plain
from toffee_app.tui.theme import CODE, MUTED, SYNTAX
from toffee_app.tui.wrapping import wrap

TEXTS = st.text("ab .-\n\t漢。é`\x1b\r", max_size=120)


@given(TEXTS, st.integers(4, 30))
def test_wrapped_lines_fit_and_lose_only_the_space_at_each_break(text, width):
    lines = [" " * indent + text[start:end] for start, end, indent in wrap(text, width)]
    assert all(cell_len(line.replace("\t", "    ")) <= width for line in lines)
    assert "".join("".join(lines).split(" ")) == "".join(text.replace("\n", " ").split(" "))


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("- one two three four", ["- one two", "  three four"]),
        ("    call(a, b, c)", ["    call(a,", "    b, c)"]),
        ("これは設定です。次", ["これは設定で", "す。次"]),
        ("これは設定だ。", ["これは設定", "だ。"]),
        ("在文件config.go里", ["在文件", "config.go里"]),
    ],
)
def test_lines_break_where_a_reader_expects(text, lines):
    assert [" " * indent + text[start:end] for start, end, indent in wrap(text, 12)] == lines


@pytest.mark.parametrize(
    ("text", "words", "styles"),
    [
        ('So:\n```python\nx = """a\nreturn\n"""\n```', "return", {SYNTAX["Literal.String"]}),
        ("So:\n```python\nx = 1\nreturn", "return", {SYNTAX["Keyword"]}),
        ("```python\r\nx = 1\r\nreturn\r\n```", "return", {SYNTAX["Keyword"]}),
        ("```unheard-of\n# return\n```", "# return", {CODE}),
        ("```python\nx = 1\n```", "```python", {MUTED}),
    ],
)
def test_code_is_coloured_in_a_transcript_and_in_a_bundle(text, words, styles):
    start, end = text.index(words), text.index(words) + len(words)
    assert {span.style for span in BlockColours(text, code_blocks(text)[0]).between(start, end)} == styles
    assert {span.style for span in bundle_text(text)[start:end].spans} == styles


@given(st.text(max_size=50))
def test_making_text_safe_keeps_its_offsets(text):
    assert len(plain(text).plain) == len(text)


@given(st.lists(TEXTS, max_size=4))
def test_stepping_through_passages_visits_all_the_text_in_order(messages):
    passages = Passages([Turn("user", text, index) for index, text in enumerate(messages)])
    visited, passage = [], passages.at(0, 0)
    while passage:
        visited.append(messages[passage.turn][passage.start : passage.end])
        passage = passages.beside(passage, 1)
    assert "".join("".join(visited).split()) == "".join("".join(messages).split())


def test_a_snippet_is_found_despite_its_white_space_and_redactions():
    turn = Turn("user", "My key is abc123. Now\n\n  deploy (a+b) to   staging, please.", 3)
    passage = passage_of_snippet(turn, "…is [REDACTED:key]. Now deploy (a+b) to stag…")
    assert turn.content[passage.start : passage.end] == ". Now\n\n  deploy (a+b) to   staging"
