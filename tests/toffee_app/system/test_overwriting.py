import os

import pytest

from toffee_app.errors import ToffeeError
from toffee_app.system.overwriting import refuse_overwriting


def test_an_input_is_known_under_any_name(tmp_path, monkeypatch):
    source = tmp_path / "chat.md"
    source.write_text("You: hi")
    os.link(source, tmp_path / "link.md")
    monkeypatch.chdir(tmp_path)
    with source.open("rb") as opened:
        monkeypatch.setattr("sys.stdin", opened)
        for name in (source, "chat.md", "./link.md", opened, "-"):
            with pytest.raises(ToffeeError, match="also the input"):
                refuse_overwriting(source, ["a title", None, name])
        (tmp_path / "other.md").write_text("You: hi")
        for output in (tmp_path / "other.md", tmp_path / "new.md", None):
            refuse_overwriting(output, [source, "-", "x" * 5000, "a\0b"])
