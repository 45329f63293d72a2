import pytest

from tests.model_server import server
from tests.toffee_app.released import copy_home
from tests.toffee_app.shop import save_chat

__all__ = ["server"]


@pytest.fixture
def used_home(toffee_home):
    return copy_home(toffee_home)


@pytest.fixture
def shop(tmp_path):
    return save_chat(tmp_path / "shop.json")
