import os
import zipfile

import pytest

from toffee_app.handoff.export_paths import completions, dropped_paths, likely_exports


@pytest.fixture
def downloads(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (folder := tmp_path / "Downloads").mkdir()
    return folder


def test_downloads_offers_exports_by_their_content_newest_first(downloads):
    for name, member in (("a1b2.zip", "conversations-000.json"), ("photos.zip", "cat.jpg")):
        with zipfile.ZipFile(downloads / name, "w") as archive:
            archive.writestr(member, "[]")
    (downloads / "renamed.json").write_text('[{"title": "x", "mapping": {}}]')
    (downloads / "package.json").write_text('{"name": "x"}')
    (downloads / "unfinished.zip").write_bytes(b"PK\x03\x04")
    os.utime(downloads / "a1b2.zip", (1e9, 1e9))
    assert [path.name for path in likely_exports(downloads)] == ["renamed.json", "a1b2.zip"]
    assert likely_exports(downloads / "missing") == []


@pytest.mark.parametrize("spell", [str, lambda path: f'"{path}" ', lambda path: f"{path.as_uri()}\r\n"])
def test_a_drop_is_understood_however_the_terminal_spells_it(downloads, spell):
    (path := downloads / "my chat (1).json").touch()
    assert dropped_paths(spell(path)) == [path]


@pytest.mark.skipif(os.name == "nt", reason="a backslash separates folders")
def test_several_escaped_paths_are_one_drop(downloads):
    paths = [downloads / "a b.zip", downloads / "c.zip"]
    for path in paths:
        path.touch()
    assert dropped_paths(" ".join(str(path).replace(" ", "\\ ") for path in paths)) == paths


@pytest.mark.parametrize("text", ["", "Downloads", "it's /etc", "/no/such/file", "/\x00", "/" + "x" * 9000])
def test_other_text_is_not_a_drop(text):
    assert dropped_paths(text) == []


def test_completions_put_folders_first_and_hide_dot_files(downloads):
    (downloads / "zoo").mkdir()
    for name in ("Notes.md", ".hidden"):
        (downloads / name).touch()
    assert completions(f"{downloads}/") == [downloads, downloads / "zoo", downloads / "Notes.md"]
    assert completions(f"{downloads}/note") == [downloads / "Notes.md"]
    assert completions(f"{downloads}/nowhere/") == []
