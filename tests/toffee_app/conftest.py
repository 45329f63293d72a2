import pytest

from tests.toffee_app.released import copy_home


@pytest.fixture
def used_home(toffee_home):
    return copy_home(toffee_home)
