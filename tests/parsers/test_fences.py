import pytest
from hypothesis import given
from hypothesis import strategies as st

from parsers.fences import code_blocks, fenced


def test_a_block_knows_its_language_title_purpose_and_place():
    block = '```Python title="Cart totals"\ndef total():\n\n    return 1\n```'
    text = f"Hello.\nSave this:\n\n{block}\nDone."
    [found] = code_blocks(text)
    assert (found.language, found.title, found.purpose) == ("python", "Cart totals", "Save this:")
    assert (found.code, text[found.start : found.end]) == ("def total():\n\n    return 1", block)


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        ("no code, only `inline` and ```this```", []),
        ("```one line```", []),
        ("```\na\n```\n```\nb\n```", ["a", "b"]),
        ("~~~\na\n```\nb\n~~~", ["a\n```\nb"]),
        ("````\n```\na\n```\n````", ["```\na\n```"]),
        ("```\na\n`````\nprose", ["a"]),
        ("```python\ncut(", ["cut("]),
        ("```", [""]),
        ("1. Run:\n   ```sh\n   if a\n     b\n   ```", ["if a\n  b"]),
        ("- ```sh\nls\n```", ["ls"]),
        ("```markdown\n# Use\n```sh\nls\n```\nEnd\n```\nprose", ["# Use\n```sh\nls\n```\nEnd"]),
        ("```sh\r\nls\r\n```\r\nprose", ["ls"]),
    ],
)
def test_where_blocks_begin_and_end(text, codes):
    assert [block.code for block in code_blocks(text)] == codes


def test_a_purpose_is_never_taken_from_the_block_before():
    assert [block.purpose for block in code_blocks("First:\n```\na\n```\n\n```\nb\n```")] == ["First:", ""]


pieces = st.lists(st.sampled_from(["```", "````", "~~~", "\n", " ", '"', "markdown", "x = 1", "- "]), max_size=12).map(
    "".join
)


@given(pieces, pieces, pieces)
def test_nothing_closes_a_fence_from_inside(code, language, title):
    text = fenced(code, language, title)
    [block] = code_blocks(f"{text}\nAfterwards.")
    assert (block.code, block.end) == (code.rstrip().lstrip("\n"), len(text))


def test_a_deeply_indented_fence_does_not_close_the_block():
    code = 'def f():\n    """\n    ```\n    f()\n    ```\n    """'
    assert [block.code for block in code_blocks(f"```python\n{code}\n```")] == [code]
