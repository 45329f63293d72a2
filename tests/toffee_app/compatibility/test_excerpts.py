"""A bundle of excerpts, and a library with every kind of edit to them. Never regenerate these files."""

import shutil

from tests.toffee_app.released import FORMAT_1

EXCERPTS = FORMAT_1.with_name("excerpts")


def test_the_bundle_prints_all_that_it_printed(used_home, toffee):
    printed = toffee("inject", EXCERPTS / "signed.toffee").stdout
    assert [line for line in (EXCERPTS / "printed.md").read_text("utf-8").splitlines()[2:] if line not in printed] == []


def test_the_edits_still_apply(used_home, toffee):
    shutil.copyfile(EXCERPTS / "library.db", used_home / "library.db")
    text = toffee("pack", "choir").stdout
    kept = ("Hold a choir weekend", "DECIDED: Birch Hall", "(not in the chat: 40)", "Next: Write the invitation")
    assert [words for words in kept if words not in text] == []
    assert [words for words in ("Odile", "by bus") if words in text] == []
