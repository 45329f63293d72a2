import pytest

from toffee_app.library.store import Library


@pytest.fixture
def library():
    with Library() as opened:
        yield opened
