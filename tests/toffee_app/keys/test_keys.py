import errno
import json
import logging
import os
import shutil
import signal
import stat
import subprocess
import sys
import threading

import keyring
import pytest
from keyring.errors import KeyringLocked, NoKeyringError, PasswordSetError

from bundles.model import Bundle
from toffee_app.errors import ToffeeError
from toffee_app.keys import store, system_keyring
from toffee_app.keys.bundle_files import dumps, loads, save

BUNDLE = Bundle(title="Shop")
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX modes and signals")


class FakeKeyring:
    def __init__(self):
        self.entries = {}
        self.before_each_call = lambda: None

    def get(self, service, name):
        self.before_each_call()
        return self.entries.get((service, name))

    def set(self, service, name, secret):
        self.before_each_call()
        self.entries[service, name] = secret

    def fail_with(self, error):
        def fail():
            raise error

        self.before_each_call = fail


@pytest.fixture
def desktop(monkeypatch):
    """A machine with a keyring, and no TOFFEE_HOME as far as keys can tell."""
    fake = FakeKeyring()
    monkeypatch.setattr(keyring, "get_password", fake.get)
    monkeypatch.setattr(keyring, "set_password", fake.set)
    for module in (store, system_keyring):
        monkeypatch.setattr(module, "home_override", lambda: None)
    return fake


def test_the_key_goes_in_the_keyring_and_not_on_disk(desktop, caplog):
    secret = store.signing_key().hex()
    assert list(desktop.entries.values()) == [secret]
    assert secret not in store.key_file().read_text()
    assert not caplog.messages


def test_toffee_home_keeps_the_keyring_out_of_it(desktop, monkeypatch, toffee_home):
    monkeypatch.setattr(system_keyring, "home_override", lambda: toffee_home)
    assert store.signing_key().hex() in (toffee_home / "keys.json").read_text()
    assert not desktop.entries


@posix
def test_without_a_keyring_the_key_is_in_an_owner_only_file_and_that_is_said_once(desktop, caplog):
    desktop.fail_with(NoKeyringError())
    assert store.signing_key() == store.signing_key()
    store.rotate()
    assert stat.S_IMODE(store.key_file().stat().st_mode) == 0o600
    assert ["no system keyring" in message for message in caplog.messages] == [True]


def test_a_keyring_that_keeps_nothing_is_no_keyring(desktop, monkeypatch):
    monkeypatch.setattr(keyring, "set_password", lambda *entry: None)
    assert store.signing_key().hex() in store.key_file().read_text()


@pytest.mark.parametrize(("error", "message"), [(KeyringLocked(), "locked"), (NoKeyringError(), "this session")])
def test_a_keyring_out_of_reach_never_leads_to_a_second_key(desktop, error, message):
    data, keys = dumps(BUNDLE), store.list_keys()
    desktop.fail_with(error)
    for attempt in (lambda: dumps(BUNDLE), lambda: loads(data)):
        with pytest.raises(ToffeeError, match=message):
            attempt()
    assert store.list_keys() == keys


@pytest.mark.parametrize("refusal", [PasswordSetError("-25308"), OSError(1312, "No logon session")])
def test_a_keychain_that_refuses_to_store_over_ssh_gives_way_to_the_file(desktop, caplog, refusal):
    desktop.fail_with(refusal)
    assert loads(dumps(BUNDLE)).title == "Shop"
    assert "keys.json" in caplog.text


def test_a_dismissed_unlock_dialog_puts_no_key_on_disk(desktop):
    desktop.fail_with(KeyringLocked())
    with pytest.raises(ToffeeError, match="locked"):
        store.signing_key()
    assert store.list_keys() == []


def test_a_person_at_the_unlock_dialog_is_told_and_waited_for(desktop, monkeypatch):
    monkeypatch.setattr(system_keyring, "NOTICE_SECONDS", 0.01)
    told = threading.Event()
    monkeypatch.setattr(logging.getLogger("toffee"), "warning", lambda message: told.set())
    desktop.before_each_call = lambda: told.wait(10)
    assert store.signing_key().hex() in desktop.entries.values()
    assert told.is_set()


def test_a_keyring_that_never_answers_is_given_up_on(desktop, monkeypatch):
    monkeypatch.setattr(system_keyring, "NOTICE_SECONDS", 0.01)
    monkeypatch.setattr(system_keyring, "DEADLINE_SECONDS", 0.05)
    dialog = threading.Event()
    desktop.before_each_call = dialog.wait
    with pytest.raises(ToffeeError, match="not answering"):
        store.signing_key()
    assert store.list_keys() == []


def test_old_bundles_verify_from_the_keyring_after_the_data_folder_is_lost(desktop, toffee_home):
    data = dumps(BUNDLE)
    shutil.rmtree(toffee_home)
    assert loads(data).title == "Shop"


def test_importing_restores_a_key_that_the_keyring_lost(desktop, toffee, tmp_path):
    data = dumps(BUNDLE)
    toffee("keys", "export", tmp_path / "backup")
    desktop.entries.clear()
    assert "Added 1 key" in toffee("keys", "import", tmp_path / "backup").stdout
    assert loads(data).signature.key_id == loads(dumps(BUNDLE)).signature.key_id


def test_after_rotation_the_new_key_signs_and_the_old_verifies(toffee):
    old = dumps(BUNDLE)
    assert toffee("keys", "rotate").exit_code == 0
    listed = toffee("keys").stdout
    assert [line.split()[0:3:2] for line in listed.splitlines()] == [
        [loads(dumps(BUNDLE)).signature.key_id, "signs"],
        [loads(old).signature.key_id, "verifies"],
    ]
    assert store.signing_key().hex() not in listed + repr(store.list_keys())


@pytest.mark.parametrize("flags", [[], ["--passphrase"]])
def test_exported_keys_verify_on_another_machine(toffee, tmp_path, monkeypatch, flags):
    monkeypatch.setenv("TOFFEE_PASSPHRASE", "open sesame")
    save(BUNDLE, bundle := tmp_path / "work.toffee")
    store.rotate()
    assert toffee("keys", "export", exported := tmp_path / "keys", *flags).exit_code == 0
    assert (store.signing_key().hex() in exported.read_text()) == (not flags)
    assert "exists" in toffee("keys", "export", exported).stderr

    monkeypatch.setenv("TOFFEE_HOME", str(tmp_path / "laptop"))
    own = store.signing_key()
    assert toffee("verify", bundle).exit_code == 1
    assert "Added 2 keys" in toffee("keys", "import", exported, *flags).stdout
    assert "already" in toffee("keys", "import", exported, *flags).stdout
    assert toffee("verify", bundle).exit_code == 0
    assert store.signing_key() == own


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: "",
        lambda text: text[:90],
        lambda text: text.replace("toffee-keys/1", "toffee-keys/2"),
        lambda text: text.replace(json.loads(text)["keys"][0]["secret"][:8], "00000000"),
    ],
    ids=["emptied", "cut", "newer", "bit-rot"],
)
def test_a_damaged_key_file_is_named_and_never_overwritten(toffee, damage):
    secret = store.signing_key().hex()
    store.key_file().write_text(damaged := damage(store.key_file().read_text()))
    result = toffee("keys", "rotate")
    assert (result.exit_code, result.stderr.count("\n")) == (1, 1)
    assert "keys.json" in result.stderr
    assert secret[8:] not in result.stderr
    with pytest.raises(ToffeeError):
        store.signing_key()
    assert store.key_file().read_text() == damaged


def test_a_file_in_place_of_the_folder_is_explained(toffee_home):
    toffee_home.write_text("")
    with pytest.raises(ToffeeError, match="TOFFEE_HOME"):
        store.signing_key()


@pytest.mark.parametrize(("call", "code"), [("fsync", errno.ENOSPC), ("open", errno.EROFS)])
def test_a_full_or_read_only_disk_stops_rotation_but_not_signing(toffee, monkeypatch, call, code):
    key = store.signing_key()

    def fail(*arguments, **options):
        raise OSError(code, os.strerror(code))

    with monkeypatch.context() as patch:
        patch.setattr(os, call, fail)
        result = toffee("keys", "rotate")
        assert store.signing_key() == key
    assert result.exit_code == 1
    assert os.strerror(code) in result.stderr


KILLED_ROTATION = """
import os, signal, sys
from toffee_app.keys import store

def die_at(frame, event, called):
    if event == sys.argv[1] and called.__name__ == sys.argv[2] and frame.f_code.co_name in ("_replace", "replace"):
        os.kill(os.getpid(), signal.SIGKILL)

sys.setprofile(lambda frame, event, called: event.startswith("c_") and die_at(frame, event, called))
store.rotate()
"""


@posix
@pytest.mark.parametrize("moment", ["c_call write", "c_return fsync", "c_return replace"])
def test_kill_9_during_rotation_loses_no_key(moment, toffee_home):
    data = dumps(BUNDLE)
    assert subprocess.run([sys.executable, "-c", KILLED_ROTATION, *moment.split()]).returncode == -signal.SIGKILL
    assert len(store.list_keys()) == (2 if "replace" in moment else 1)
    store.rotate()
    assert loads(data).title == "Shop"
    assert not list(toffee_home.glob(".*"))


def test_eight_processes_at_once_make_one_key():
    program = "import filelock; from toffee_app.keys import store; print(); input(); print(store.signing_key().hex())"
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    processes = [subprocess.Popen([sys.executable, "-uc", program], text=True, **pipes) for _ in range(8)]
    for process in processes:
        process.stdout.readline()
    for process in processes:  # all are ready, so they start together
        print(file=process.stdin, flush=True)
    keys, notices = zip(*(process.communicate() for process in processes), strict=True)
    assert {key.strip() for key in keys} == {store.signing_key().hex()}
    assert "".join(notices).count("your signing key") == 1
