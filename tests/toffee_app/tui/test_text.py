from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from parsers.model import Turn
from toffee_app.passages import Passages, passage_of_snippet
from toffee_app.tui.text import plain, wrap

TEXTS = st.text("ab .\n\t漢é`\x1b\r", max_size=120)


@given(TEXTS, st.integers(4, 30))
def test_wrapped_lines_fit_and_lose_only_the_space_at_each_break(text, width):
    lines = [text[start:end] for start, end in wrap(text, width)]
    assert all(cell_len(line.replace("\t", "    ")) <= width for line in lines)
    assert "".join("".join(lines).split(" ")) == "".join(text.replace("\n", " ").split(" "))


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
    passage = passage_of_snippet(turn, "…is [REDACTED:key]. Now deploy (a+b) to staging…")
    assert turn.content[passage.start : passage.end] == ". Now\n\n  deploy (a+b) to   staging"
