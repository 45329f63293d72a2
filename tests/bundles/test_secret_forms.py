"""Secrets by kind, and what only looks like one. The forms are those of the benchmark that are not held out."""

import pytest

from benchmarks.secrets_set import FILLS, forms, outcome
from bundles.redact import clean_together, redact, redact_together


@pytest.mark.parametrize("group", sorted({group for group, _ in forms("secrets", held_out=False)}))
def test_each_kind_of_secret_is_caught(group):
    own = [form for each, form in forms("secrets", held_out=False) if each == group]
    results = [outcome(form, seed, is_secret=True) for form in own for seed in range(FILLS)]
    missed = [text for result, text in results if result != "right"]
    assert len(missed) <= 0.1 * len(results), missed


def test_no_look_alike_is_changed():
    kept = [form for group, form in forms("lookalikes", held_out=False) if group != "still changed"]
    results = [outcome(form, seed, False) for form in kept for seed in range(FILLS)]
    assert [text for result, text in results if result == "wrong"] == []


@pytest.mark.parametrize("name", ["graphql-types.md", "typed-array.md", "low-pass.md"])
def test_types_and_settings_are_no_secrets(shared, name):
    text = (shared / "cases" / name).read_text(encoding="utf-8")
    assert redact(text) == (text, [])


@pytest.mark.parametrize("value", ["postgres", "Uint8Array", "Welcome!", "shop_admin", "orderService", "12345678"])
def test_a_password_that_is_also_a_word_is_doubted_elsewhere_but_stays(value):
    named, bare = clean_together([f'DB_PASSWORD="{value}"', f"new {value} here"])
    assert named.text == 'DB_PASSWORD="[REDACTED:password]"'
    assert bare.text == f"new {value} here"
    assert [bare.text[span.start : span.end] for span in bare.doubtful] == [value]
    assert not clean_together([f'DB_PASSWORD="{value}"', value], restore=[value])[1].doubtful


@pytest.mark.parametrize(
    ("value", "repeat"),
    [
        ("hunter" + "2", "hunter" + "2"),
        ("Oak@" + "tree/77", "Oak%40" + "tree%2F77"),
        ("qzvx " + "kjwp mfgt xbrl", "qzvx" + "kjwpmfgtxbrl"),
        ("maple-" + "otter-violin-crane", "maple-" + "otter-violin-crane"),
    ],
)
def test_a_repeat_goes_in_any_spelling(value, repeat):
    assert redact_together([f'SMTP_PASSWORD="{value}"', f"try {repeat} again"])[0][1] == "try [REDACTED:password] again"
