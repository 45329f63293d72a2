import pytest

from tests.model_server import server
from tests.toffee_app.llm.shop import save_chat

__all__ = ["server"]


@pytest.fixture
def shop(tmp_path):
    return save_chat(tmp_path / "shop.json")
