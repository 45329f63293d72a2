import gc

import pytest

from tests.toffee_app.tui import fixed
from toffee_app.library.store import Library


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture(autouse=True)
def downloads(tmp_path, monkeypatch):
    folder = tmp_path / "Downloads"
    folder.mkdir()
    monkeypatch.setenv("TOFFEE_DOWNLOADS", str(folder))
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("NO_COLOR", raising=False)
    return folder


@pytest.fixture(autouse=True)
def copied(monkeypatch):
    texts = []
    monkeypatch.setattr(
        "toffee_app.handoff.clipboard.copy", lambda text: texts.append(text) or "Copied to the clipboard."
    )
    return texts


@pytest.fixture(autouse=True)
def no_background_work(monkeypatch):
    monkeypatch.setattr("toffee_app.tui.app.ToffeeApp.warm_up", lambda app: None)
    monkeypatch.setattr("toffee_app.tui.app.ToffeeApp.start_indexing", lambda app: None)


@pytest.fixture
def empty_library():
    with Library() as library:
        yield library


@pytest.fixture
def library(empty_library, monkeypatch):
    """Three conversations, whose items are fixed."""
    monkeypatch.setattr("toffee_app.review.reading.extract", fixed.extract)
    empty_library.add([fixed.SHOP, fixed.GARDEN, fixed.TRIP])
    return empty_library


@pytest.fixture(autouse=True)
def rare_collections():
    """As in the app itself: Textual makes so many small objects that the default rate is slow."""
    usual = gc.get_threshold()
    gc.set_threshold(50_000, 20, 100)
    yield
    gc.set_threshold(*usual)
