import asyncio
import json
import re
import subprocess
import sys

import pytest

from bundles.model import TARGETS
from bundles.tokens import count_tokens
from tests.pipeline.reading import textbook
from tests.toffee_app.library.exports import write_export
from toffee_app import read, render, settings
from toffee_app.agents.mcp_server import create_server
from toffee_app.handoff import packing
from toffee_app.keys import bundle_files
from toffee_app.library.store import Library
from toffee_app.review.session import Review

SECRET = "ghp_" + "a1B2c3D4e5F6g7H8i9J0" + "k1L2m3N4o5P6q7R8"
MESSAGES = [
    "I am building an orders service for a bakery. Which database should I use?",
    "1. MongoDB\n2. PostgreSQL",
    "Let's use PostgreSQL instead of MongoDB because payments need transactions.",
    "Good choice. " + " ".join(f"Table {number} holds the orders of shop {number}." for number in range(60)),
    "Always answer in British English. Write the retry worker next.",
    "Here is the plan.",
]


def write_chat(path, *messages, title="Bakery"):
    turns = [{"role": ("user", "assistant")[n % 2], "content": content} for n, content in enumerate(messages)]
    path.write_text(json.dumps({"title": title, "messages": turns}))
    return path


@pytest.fixture
def saved(tmp_path):
    return write_chat(tmp_path / "bakery.json", *MESSAGES)


def test_pack_prints_the_text_and_one_true_line_of_measures(toffee, saved, toffee_home):
    result = toffee("pack", saved, "--budget", 300)
    assert "PostgreSQL" in result.stdout
    assert count_tokens(result.stdout) <= 300
    line = re.fullmatch(r"\d+ tokens in, (\d+) out; 3 of your 3 prompts whole;.* 0 secrets redacted.\n", result.stderr)
    assert ("work left out" in result.stderr) == ("not included" in result.stdout)
    assert abs(int(line[1]) - count_tokens(result.stdout)) <= 1
    assert not toffee_home.exists()


def test_packing_a_file_loads_nothing_that_it_does_not_need(saved):
    script = "import sys\nfrom toffee_app.cli.main import cli\ncli(standalone_mode=False)\nprint(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", script, "pack", saved], capture_output=True, check=True)
    assert not {b"sqlite3", b"keyring", b"textual", b"httpx", b"tomlkit"} & set(done.stdout.split())


def test_the_api_gives_what_the_command_prints(toffee, saved):
    [conversation] = read(saved)
    text = render(packing.pack(conversation, budget=400, target="claude"))
    assert (
        text.strip() == toffee("pack", "-", "--budget", 400, "--for", "claude", stdin=saved.read_bytes()).stdout.strip()
    )


def test_settings_give_defaults_and_arguments_override_them(saved):
    settings.save(target="gemini", budget=250)
    default, given = packing.pack(saved), packing.pack(saved, budget=500, target="claude")
    assert (default.target, default.budget, given.target, given.budget) == ("gemini", 250, "claude", 500)


def test_choosing_within_an_export(toffee, tmp_path):
    export = write_export(tmp_path / "export.json", 30)
    for name, said in (([], "--conversation"), (["-c", "Topic"], "Use an id"), (["-c", "Topik 29"], "chat-29")):
        result = toffee("pack", export, *name)
        assert (result.exit_code, result.stdout, said in result.stderr) == (1, "", True)
        assert len(result.stderr.splitlines()) < 25
    bundle = packing.pack(export, conversation=["topic 2", "chat-7", "chat-7"])
    assert [source.id for source in bundle.sources] == ["chat-2", "chat-7"]


def test_files_and_the_library_can_be_packed_together(toffee, saved, tmp_path):
    toffee("import", write_export(tmp_path / "export.json", 3))
    assert {source.title for source in packing.pack(saved, "Topic 1", saved).sources} == {"Bakery", "Topic 1"}
    assert "no file 'exprot.zip'" in toffee("pack", "exprot.zip").stderr


def test_review_edits_apply_to_the_library_id_and_to_the_continued_file(toffee, saved):
    with Library() as library:
        [conversation_id] = library.add(saved).ids
        review = Review.open(library, [conversation_id])
        review.edit(next(item.id for item in review.items if "bakery" in item.text), "Use Yugabyte")
    write_chat(saved, *MESSAGES, "Thanks.", "You are welcome.")
    for source in (conversation_id, saved):
        assert "Use Yugabyte" in toffee("pack", source, "--budget", 500).stdout


def test_turns(toffee, saved):
    assert "PostgreSQL" not in toffee("pack", saved, "--turns", "4:").stdout
    assert toffee("pack", saved, "--turns", "-2:").stdout == toffee("pack", saved, "--turns", "4:99").stdout
    assert "0 to 5" in toffee("pack", saved, "--turns", "6:9").stderr


def test_secrets_are_redacted_and_counted_unless_asked(toffee, tmp_path):
    path = write_chat(tmp_path / "keys.json", f"Fix my deploy script, which uses the token {SECRET} to push.", "Yes.")
    result = toffee("pack", path)
    assert SECRET not in result.stdout
    assert "1 secret redacted" in result.stderr
    assert SECRET in toffee("pack", path, "--no-redact").stdout


def test_output_is_signed_or_sealed_and_listed_among_past_bundles(toffee, saved, tmp_path, monkeypatch):
    toffee("import", saved)
    out = tmp_path / "work.toffee"
    assert toffee("pack", "Bakery", "-o", out).stdout.strip() == render(bundle_files.load(out)).strip()
    with Library() as library:
        assert [past.title for past in library.bundles.entries()] == ["Bakery"]
    monkeypatch.setenv("TOFFEE_PASSPHRASE", "correct horse battery")
    toffee("pack", saved, "-o", out, "--passphrase")
    assert b"PostgreSQL" not in out.read_bytes()
    assert bundle_files.load(out, "correct horse battery").title == "Bakery"


def test_paste_and_copy(toffee, saved, monkeypatch):
    copied = []
    monkeypatch.setattr("toffee_app.handoff.clipboard.paste", saved.read_text)
    monkeypatch.setattr("toffee_app.handoff.clipboard.copy", lambda text: copied.append(text) or "Copied.")
    assert toffee("pack", "--paste", "--copy").stdout.strip() == copied[0].strip()
    assert "PostgreSQL" in copied[0]


def test_the_sample_packs(toffee):
    assert "DECIDED" in toffee("pack", "--sample").stdout


def test_wrong_usage(toffee, saved):
    before = saved.read_bytes()
    for arguments in ([], [saved, "--passphrase"], [saved, "--turns", "x"], [saved, "-o", saved]):
        assert toffee("pack", *arguments).exit_code == 2
    assert saved.read_bytes() == before


def test_a_library_that_cannot_be_read_stops_the_hand_off(toffee, saved, toffee_home):
    toffee_home.mkdir()
    (toffee_home / "library.db").write_text("not a database " * 100)
    result = toffee("pack", saved)
    assert (result.exit_code, result.stdout, "edits cannot be read" in result.stderr) == (1, "", True)


@pytest.fixture
def long(tmp_path):
    return write_chat(tmp_path / "long.json", *MESSAGES, *textbook(40))


@pytest.mark.parametrize("budget", [400, 2000])
def test_every_face_gives_the_same_text(toffee, long, budget, tmp_path):
    with Library() as library:
        [name] = library.add(long).ids
        review = Review.open(library, [name])
        review.write("The oven is rented.")
        in_the_app = packing.Packing.open(library, [name]).change(budget=budget, target="agents", emphasis="oven7").text
    served = asyncio.run(
        create_server(tmp_path).call_tool("get_bundle", {"conversation": name, "focus": "oven7", "budget": budget})
    )
    printed = toffee("pack", long, "--for", "agents", "--focus", "oven7", "--budget", budget).stdout
    called = render(packing.pack(name, target="agents", focus="oven7", budget=budget))
    assert "The oven is rented." in in_the_app
    assert {in_the_app, printed.removesuffix("\n"), called, served.content[0].text} == {in_the_app}


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("chat", ["saved", "long"])
def test_pack_and_inject_agree_for_any_target(toffee, request, chat, target, tmp_path):
    source, out = request.getfixturevalue(chat), tmp_path / "work.toffee"
    toffee("pack", source, "-o", out)
    assert toffee("inject", out, "--for", target).stdout == toffee("pack", source, "--for", target).stdout


def test_one_pack_opens_the_library_once(toffee, saved, tmp_path, monkeypatch):
    toffee("import", saved)
    opened, original = [], Library.__init__
    monkeypatch.setattr(Library, "__init__", lambda self: opened.append(self) or original(self))
    assert toffee("pack", "Bakery", "-o", tmp_path / "work.toffee").exit_code == 0
    assert len(opened) == 1


def test_saving_says_what_the_file_holds_beyond_the_text(toffee, saved, long, tmp_path):
    said = [toffee("pack", source, "-o", tmp_path / "work.toffee").stderr for source in (saved, long)]
    assert ["The file also holds" in each for each in said] == [False, True]


def test_the_transcript_has_what_was_cut_under_the_same_turn_number(toffee, tmp_path):
    source, file = (
        write_chat(tmp_path / "chat.json", f"Use the token {SECRET}.", "OK.", *textbook(30)),
        tmp_path / "all.md",
    )
    text = toffee("pack", source, "--budget", 300, "--transcript", file).stdout
    whole = file.read_text(encoding="utf-8")
    assert ("The whole chat is in all.md" in text, "part3x11" in text, SECRET in whole) == (True, False, False)
    assert "part3x11" in whole.partition("## [9] AI")[2].partition("## [10]")[0]


def test_an_agent_is_told_a_command_that_prints_any_turn(toffee, long):
    command = re.search(r"`toffee (turns \S+) N`", toffee("pack", long, "--for", "agents").stdout)[1]
    assert toffee(*command.split(), 2).stdout == f"## [2] Me\n\n{MESSAGES[2]}\n"
    assert "toffee turns" not in toffee("pack", "-", "--for", "agents", stdin=long.read_bytes()).stdout


def test_into_keeps_the_text_in_a_context_file(toffee, saved, tmp_path):
    (file := tmp_path / "AGENTS.md").write_text("Mine.\n")
    assert toffee("pack", saved, "--into", file).stdout == ""
    assert file.read_text(encoding="utf-8").startswith("Mine.\n")
    assert toffee("pack", saved, "--for", "agents").stdout in file.read_text(encoding="utf-8")
