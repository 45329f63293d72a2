import pytest

from tests.toffee_app.check.venue import MESSAGES
from tests.toffee_app.shop import save_chat
from toffee_app.handoff.packing import pack
from toffee_app.keys import bundle_files


@pytest.fixture
def source(tmp_path):
    return save_chat(tmp_path / "choir.json", MESSAGES)


@pytest.fixture
def bundle(source):
    return pack(source)


@pytest.fixture
def checking(toffee, source, tmp_path):
    def run(bundle, *options, **more):
        bundle_files.save(bundle, tmp_path / "choir.toffee")
        return toffee("check", tmp_path / "choir.toffee", "--source", source, *options, **more)

    return run
