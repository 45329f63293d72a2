"""`toffee inject` and `toffee verify`."""

import pytest

from bundles.fit import fit
from bundles.model import TARGETS, Bundle, Item, Source
from bundles.render import render
from bundles.tokens import count_tokens
from tests.toffee_app.released import FORMAT_1
from toffee_app.errors import ToffeeError
from toffee_app.handoff import clipboard
from toffee_app.keys.bundle_files import save

DECISIONS = [
    Item(kind="decision", text=f"Keep table {n} in region {n * 7}", turns=[n], score=1 / n) for n in range(1, 41)
]


@pytest.fixture
def bundle():
    return fit(
        Bundle(title="Shop", sources=[Source(id="c1", platform="claude", tokens=4000)], items=DECISIONS),
        200,
        "markdown",
    )


@pytest.fixture
def path(tmp_path, bundle):
    save(bundle, tmp_path / "work.toffee")
    return tmp_path / "work.toffee"


def test_inject_prints_what_was_packed(toffee, path, bundle):
    assert toffee("inject", path).stdout == render(bundle) + "\n"
    assert toffee("inject", "-", stdin=path.read_bytes()).stdout == render(bundle) + "\n"


@pytest.mark.parametrize("target", TARGETS)
def test_the_packed_budget_holds_for_every_target(toffee, path, target):
    text = toffee("inject", path, "--for", target).stdout
    assert "Keep table 1 " in text
    assert count_tokens(text) <= 200


def test_a_wider_budget_brings_in_what_was_left_out(toffee, path):
    assert "table 40" not in toffee("inject", path).stdout
    assert "table 40" in toffee("inject", path, "--budget", "50%").stdout


@pytest.mark.parametrize("flags", [["--budget", "lots"], ["--for", "eliza"], ["--into", "AGENTS.md", "--copy"]])
def test_wrong_usage_exits_2(toffee, path, flags):
    assert toffee("inject", path, *flags).exit_code == 2


@pytest.mark.parametrize("command", ["inject", "verify"])
def test_a_changed_bundle_is_refused_with_the_reason(toffee, path, command):
    assert toffee(command, path).exit_code == 0
    path.write_bytes(path.read_bytes().replace(b"region 7", b"region 8"))
    result = toffee(command, path)
    assert (result.exit_code, result.stdout) == (1, "")
    assert "changed after it was signed" in result.stderr


def test_into_keeps_one_block_and_prints_nothing(toffee, path, tmp_path):
    (agents := tmp_path / "AGENTS.md").write_text("# Rules\n")
    assert toffee("inject", path, "--into", agents).stdout == ""
    assert "up to date" in toffee("inject", path, "--into", agents).stderr
    assert "Updated" in toffee("inject", path, "--into", agents, "--budget", "2000").stderr
    text = agents.read_text()
    assert text.startswith("# Rules\n")
    assert text.count("Keep table 1 ") == text.count("Keep table 40 ") == 1


def test_a_failed_copy_is_said_and_the_text_is_still_printed(toffee, path, monkeypatch):
    def no_clipboard(text):
        raise ToffeeError("cannot copy")

    monkeypatch.setattr(clipboard, "copy", no_clipboard)
    result = toffee("inject", path, "--copy")
    assert (result.exit_code, "cannot copy" in result.stderr, "Keep table 1 " in result.stdout) == (1, True, True)


def test_a_sealed_bundle_asks_for_its_passphrase(toffee):
    sealed = FORMAT_1 / "sealed.toffee"
    assert "--passphrase" in toffee("inject", sealed).stderr
    result = toffee("inject", sealed, "--passphrase", stdin="open sesame\n")
    assert "DECIDED: Use PostgreSQL" in result.stdout
    assert "open sesame" not in result.output


def test_a_bundle_is_never_its_own_or_another_bundles_context_file(toffee, path, tmp_path, bundle):
    before = path.read_bytes()
    assert "also the input" in toffee("inject", path, "--into", path).stderr
    save(bundle, tmp_path / "other.toffee")
    assert "would damage" in toffee("inject", tmp_path / "other.toffee", "--into", path).stderr
    assert path.read_bytes() == before


def test_a_teammate_reads_a_bundle_only_by_asking_and_is_told(toffee, path, tmp_path, monkeypatch):
    monkeypatch.setenv("TOFFEE_HOME", str(tmp_path / "teammate"))
    for command in ("inject", "verify"):
        refused = toffee(command, path)
        assert (refused.exit_code, refused.stdout) == (1, "")
        assert "unverified" in refused.stderr
        assert "export" not in refused.stderr
    read = toffee("inject", path, "--unverified")
    assert "Keep table 1 " in read.stdout
    assert "unverified" in read.stdout.lower()
    assert read.stderr.startswith("Unverified:")


def test_the_flag_neither_marks_an_intact_bundle_nor_opens_a_changed_one(toffee, path):
    assert toffee("inject", path, "--unverified").output == toffee("inject", path).output
    path.write_bytes(path.read_bytes().replace(b"table 1 ", b"table 9 "))
    assert "changed" in toffee("inject", path, "--unverified").stderr
