"""The manual stays true."""

import re
import zipfile
from pathlib import Path

import pytest

import toffee_app
from docs import make_commands
from toffee_app.handoff.sources import sample_export

ROOT = Path(__file__).parents[2]
API = (ROOT / "docs" / "api.md").read_text("utf-8")
README = (ROOT / "README.md").read_text("utf-8")


def test_the_command_page_is_current():
    assert make_commands.PAGE.read_text("utf-8") == make_commands.page(), "run python docs/make_commands.py"


def test_the_api_page_names_everything():
    assert [name for name in toffee_app.__all__ if not re.search(rf"[` ]{name}[`(]", API)] == []


@pytest.mark.parametrize(("page", "printed"), [(API, 2), (README, 1)], ids=["api", "readme"])
def test_the_python_example_runs(page, printed, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    with zipfile.ZipFile("export.zip", "w") as archive:
        archive.write(sample_export(), "conversations.json")
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], {})
    assert capsys.readouterr().out.count("End of hand-off") == printed


def test_the_readme_quotes_what_the_sample_gives():
    quoted = re.search(r"```text\n(.*?)```", README, re.DOTALL)[1].splitlines()
    printed = toffee_app.render(toffee_app.pack(next(toffee_app.read(sample_export())))).splitlines()
    assert [line for line in quoted if line not in printed] == []


@pytest.mark.parametrize("page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings], file
