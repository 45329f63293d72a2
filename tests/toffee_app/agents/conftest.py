import pytest


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """A home folder of its own, so that no test reads or changes a real agent's files."""
    folder = tmp_path.resolve() / "home"
    folder.mkdir()
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(folder))
    for variable in ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "AIDER_CHAT_HISTORY_FILE"):
        monkeypatch.delenv(variable, raising=False)
    return folder


@pytest.fixture
def project(tmp_path, monkeypatch):
    folder = tmp_path.resolve() / "my-shop"
    (folder / ".git").mkdir(parents=True)
    monkeypatch.chdir(folder)
    return folder
