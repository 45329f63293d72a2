import errno
import os
import stat

import pytest

from toffee_app.system.files import write_atomically

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX modes, links and pipes")


@pytest.mark.parametrize("failure", [OSError(errno.ENOSPC, "No space left on device"), KeyboardInterrupt()])
def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch, failure):
    path = tmp_path / "work.toffee"
    path.write_bytes(b"old")

    def fail(descriptor):
        raise failure

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(type(failure)):
        write_atomically(path, b"new")
    assert path.read_bytes() == b"old"
    assert list(tmp_path.iterdir()) == [path]


def test_an_error_names_the_file_that_was_asked_for(tmp_path):
    path = tmp_path / "missing" / "work.toffee"
    with pytest.raises(FileNotFoundError) as raised:
        write_atomically(path, b"new")
    assert raised.value.filename == str(path)


@posix
@pytest.mark.parametrize(("private", "mode"), [(False, 0o754), (True, 0o600)])
def test_the_mode_is_kept_unless_the_file_is_private(tmp_path, private, mode):
    path = tmp_path / "file"
    path.write_bytes(b"old")
    path.chmod(0o754)
    write_atomically(path, b"new", private)
    assert (path.read_bytes(), stat.S_IMODE(path.stat().st_mode)) == (b"new", mode)


@posix
def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(path := tmp_path / "pipe")
    with os.fdopen(os.open(path, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_atomically(path, b"new")
        assert reader.read() == b"new"
    assert path.is_fifo()
