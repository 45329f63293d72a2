import hashlib
import json
import os
import re

import pytest
import zstandard

from tests.parsers.agents.logs import claude, codex, gemini, lines, message, prompt, user
from toffee_app.agents.sessions import latest_session
from toffee_app.errors import ToffeeError


def write(path, content, age=0):
    path.parent.mkdir(parents=True, exist_ok=True)
    data = (content if isinstance(content, str) else lines(content)).encode()
    path.write_bytes(zstandard.compress(data) if path.suffix == ".zst" else data)
    os.utime(path, (2e9 - age, 2e9 - age))
    return path


def claude_folder(home, project):
    return home / ".claude" / "projects" / re.sub(r"[^A-Za-z0-9]", "-", str(project))


def typed(conversation):
    return [turn.content for turn in conversation.turns if turn.role == "user"]


def test_the_newest_of_all_agents(home, project):
    here = str(project)
    write(home / ".gemini/projects.json", json.dumps({"projects": {here: "shop"}}))
    write(home / ".gemini/tmp/marked/.project_root", here)
    hashed = hashlib.sha256(here.encode()).hexdigest()
    starts = "# aider chat started at 2026-03-01 10:00:00\n\n"
    logs = [
        (claude_folder(home, project) / "a.jsonl", claude(user("0"), cwd=here)),
        (home / ".codex/sessions/2026/03/01/rollout-a.jsonl", codex(prompt("1"), cwd=here)),
        (home / ".codex/archived_sessions/rollout-b.jsonl.zst", codex(prompt("2"), cwd=here)),
        (home / ".gemini/tmp/shop/chats/session-a.jsonl", gemini(message("m", "user", "3"))),
        (home / ".gemini/tmp/marked/chats/session-a.jsonl", gemini(message("m", "user", "4"))),
        (home / f".gemini/tmp/{hashed}/chats/session-a.json", gemini(messages=[message("m", "user", "5")])),
        (project / ".aider.chat.history.md", f"{starts}#### old  \n\n{starts}#### 6  \n\n{starts}"),
    ]
    for number, (path, content) in enumerate(logs):
        write(path, content, age=100 - number)
        session = latest_session()
        assert (typed(session), session.directory) == ([str(number)], here)
    assert typed(latest_session(agent="codex")) == ["2"]


def test_what_is_not_the_last_session(home, project):
    folder, here = claude_folder(home, project), str(project)
    write(folder / "real.jsonl", claude(user("real"), cwd=here), age=50)
    write(folder / "collides.jsonl", claude(user("other"), cwd=str(project.parent / "my" / "shop")))
    write(folder / "agent-1.jsonl", claude(user("subagent"), cwd=here))
    write(folder / "unused.jsonl", claude(user("<command-name>/exit</command-name>"), cwd=here))
    write(home / ".codex/sessions/rollout-a.jsonl", codex(prompt("sub"), cwd=here, source={"subagent": "review"}))
    write(home / ".codex/sessions/rollout-b.jsonl", codex(prompt("elsewhere")))
    (home / ".codex/sessions/rollout-c.jsonl.zst").write_bytes(b"not zstd")
    (project / "src").mkdir()
    assert typed(latest_session(project / "src")) == ["real"]


def test_a_forked_codex_session_gets_its_earlier_turns(home, project, monkeypatch, caplog):
    monkeypatch.setenv("CODEX_HOME", str(home / "moved"))
    base = codex(prompt("kept"), prompt("reverted"), cwd=str(project), id="base")
    pointer = {"thread_id": "base", "end_byte_offset": len(lines(base[:2]))}
    write(home / "moved/sessions/rollout-1-base.jsonl.zst", base, age=9)
    write(
        home / "moved/sessions/rollout-2-fork.jsonl",
        codex(prompt("new"), cwd=str(project), id="fork", history_base=pointer),
    )
    session = latest_session()
    assert (session.id, typed(session), caplog.text) == ("fork", ["kept", "new"], "")


def test_no_session_is_an_error_that_names_the_directory(project):
    with pytest.raises(ToffeeError, match=r"no session .*my-shop"):
        latest_session()
