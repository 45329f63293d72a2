from tests.toffee_app.shop import save_chat


@pytest.fixture
def shop(tmp_path):
    return save_chat(tmp_path / "shop.json")
