import os
import stat

import pytest
from hypothesis import given
from hypothesis import strategies as st

from toffee_app.errors import ToffeeError
from toffee_app.handoff.context_file import BEGIN, END, update_block


@pytest.fixture
def path(tmp_path):
    return tmp_path / "AGENTS.md"


def test_a_missing_file_is_made(path):
    assert update_block(path, "Use tabs\n")
    assert path.read_bytes() == BEGIN + b"\nUse tabs\n" + END + b"\n"
    assert not update_block(path, "Use tabs\n")


@pytest.mark.parametrize(
    ("before", "after", "newline"),
    [
        (b"# Rules\n\n", b"\nMore  \n\n\n", b"\n"),
        (b"\xef\xbb\xbf# Rules\r\n", b"\r\nno final newline", b"\r\n"),
        (b"\xef\xbb\xbf", b"", b"\n"),
        (b"caf\xe9 in Latin-1\nQuoted: `" + END + b"`\n", b" \nmixed\r\nendings\n", b"\n"),
    ],
)
def test_only_the_block_changes(path, before, after, newline):
    path.write_bytes(before + newline.join([BEGIN, b"old", END]) + after)
    update_block(path, "new\n\\1 é")
    assert path.read_bytes() == before + newline.join([BEGIN, b"new", "\\1 é".encode(), END]) + after


def test_the_block_is_added_after_what_is_there(path):
    path.write_bytes(b"# Rules\r\nBe brief")
    update_block(path, "a\nb")
    assert path.read_bytes() == b"# Rules\r\nBe brief\r\n\r\n" + b"\r\n".join([BEGIN, b"a", b"b", END, b""])


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX modes and links")
def test_a_symlink_and_its_targets_mode_are_kept(path, tmp_path):
    path.write_text("# Rules\n")
    path.chmod(0o640)
    (link := tmp_path / "CLAUDE.md").symlink_to(path.name)
    update_block(link, "Use tabs")
    assert link.is_symlink()
    assert "Use tabs" in path.read_text()
    assert stat.S_IMODE(path.stat().st_mode) == 0o640


@pytest.mark.parametrize(
    "content",
    [BEGIN + b"\nmine\n", END + b"\nmine\n" + BEGIN, (BEGIN + b"\n" + END + b"\n") * 2, "# Rules".encode("utf-16")],
)
def test_a_file_that_is_not_understood_is_left_alone(path, content):
    path.write_bytes(content)
    with pytest.raises(ToffeeError, match=r"AGENTS\.md"):
        update_block(path, "new")
    assert path.read_bytes() == content


def test_no_text_can_forge_a_marker(path):
    pieces = [BEGIN.decode(), END.decode(), END.decode().replace("toffee", "tof\0fee"), "\n", "\r", " ", "<", "x"]

    @given(st.lists(st.sampled_from(pieces)).map("".join))
    def inject_twice(text):
        path.write_bytes(b"mine\n")
        update_block(path, text)
        assert (path.read_bytes().count(BEGIN), path.read_bytes().count(END)) == (1, 1)
        update_block(path, "clean")
        assert path.read_bytes() == b"mine\n\n" + BEGIN + b"\nclean\n" + END + b"\n"

    inject_twice()
