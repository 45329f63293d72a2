from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from toffee_app.cli.main import cli

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

SHARED = Path(__file__).parents[2] / "shared"


@pytest.fixture(autouse=True)
def toffee_home(tmp_path_factory, monkeypatch):
    home = tmp_path_factory.mktemp("toffee") / "home"
    monkeypatch.setenv("TOFFEE_HOME", str(home))
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
    return home


@pytest.fixture
def shared():
    if not (SHARED / "eval").is_dir():
        pytest.skip("needs the real exports and labelled conversations in ../shared")
    return SHARED


@pytest.fixture
def toffee():
    """Runs the command line in this process. A crash is raised, so it cannot pass for exit 1."""

    def run(*arguments, stdin=None):
        return CliRunner().invoke(cli, [str(argument) for argument in arguments], input=stdin, catch_exceptions=False)

    return run
