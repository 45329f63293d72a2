import hashlib
import hmac
import json
import unicodedata

import msgspec
import pytest
import rfc8785
from hypothesis import assume, given
from hypothesis import strategies as st

from bundles.document import MAX_BYTES, MAX_DEPTH, MAX_VALUES
from bundles.errors import BundleError, ChangedError, PassphraseError, UnknownKeyError
from bundles.model import Bundle, Item, Passage, Source
from bundles.signing import sign
from toffee_app.keys.bundle_files import dumps, load, loads, save, verify
from toffee_app.keys.store import signing_key

BUNDLE = Bundle(
    title="Café 商店 🍬",
    sources=[Source(id="c1", platform="chatgpt", tokens=900, updated=1.7e9)],
    items=[
        Item(kind="decision", text="Use PostgreSQL", rejected=["MongoDB"], turns=[3, 4], score=1.0),
        Item(kind="code", text="a = 1\r\nb = '\u2028'", passages=[Passage(1, 0, 9)], score=1e-7, selected=False),
    ],
)


def unsigned(bundle):
    return msgspec.structs.replace(bundle, signature=None)


def test_a_saved_bundle_comes_back_the_same(tmp_path):
    saved = save(BUNDLE, tmp_path / "work.toffee")
    assert load(tmp_path / "work.toffee") == saved
    assert unsigned(saved) == BUNDLE
    assert verify(str(tmp_path / "work.toffee")) is True


def test_the_signature_is_computed_as_the_manual_says():
    document, key = json.loads(dumps(BUNDLE)), signing_key()
    value = document["signature"].pop("value")
    assert value == hmac.new(key, rfc8785.dumps(document), hashlib.sha256).hexdigest()
    assert document["signature"]["key_id"] == hmac.new(key, b"toffee key id", hashlib.sha256).hexdigest()[:16]


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: ("\ufeff" + text).encode("utf-16-be"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: json.dumps(json.loads(text), indent="\t", sort_keys=True).encode(),
        lambda text: text.replace('"score": 1.0', '"score": 1').encode(),
    ],
    ids=["bom", "utf-16", "utf-16-be", "crlf", "re-indented", "numbers-rewritten"],
)
def test_a_resaved_bundle_still_verifies(resave):
    data = dumps(BUNDLE)
    assert resave(data.decode()) != data
    assert unsigned(loads(resave(data.decode()))) == BUNDLE


def places(node):
    for key in node if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from places(node[key])


JSON_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=3,
)


def test_any_change_to_the_content_is_refused():
    original = dumps(BUNDLE)

    @given(st.data(), st.sampled_from(["replace", "remove", "add"]), JSON_VALUES)
    def change_and_load(data, action, value):
        document = json.loads(original)
        parent, key = data.draw(st.sampled_from(list(places(document))))
        if action == "replace":
            assume(parent[key] != value)
            parent[key] = value
        elif action == "remove":
            del parent[key]
        elif isinstance(parent, list):
            parent.append(value)
        else:
            parent["extra"] = value
        with pytest.raises(BundleError):
            loads(json.dumps(document).encode())

    change_and_load()


def test_no_field_is_outside_the_signature():
    document = json.loads(dumps(BUNDLE))
    for parent, key in list(places(document)):
        kept, parent[key] = parent[key], "other"
        with pytest.raises(BundleError):
            loads(json.dumps(document).encode())
        parent[key] = kept
    assert unsigned(loads(json.dumps(document).encode())) == BUNDLE


def test_changed_is_told_from_signed_elsewhere(tmp_path, monkeypatch):
    data = dumps(BUNDLE)
    with pytest.raises(ChangedError, match="changed after"):
        loads(data.replace(b"PostgreSQL", b"MySQL"))
    monkeypatch.setenv("TOFFEE_HOME", str(tmp_path / "other"))
    with pytest.raises(UnknownKeyError, match="key you do not have"):
        loads(data)
    assert not (tmp_path / "other").exists()


def test_a_repeated_field_is_refused():
    data = dumps(BUNDLE).replace(b'"text": "Use', b'"text": "Use MongoDB", "text": "Use')
    with pytest.raises(BundleError, match="'text' appears twice"):
        loads(data)


def test_a_signed_field_from_a_later_release_is_ignored():
    document = sign({**msgspec.to_builtins(BUNDLE), "later": [1]}, signing_key())
    assert unsigned(loads(json.dumps(document).encode())) == BUNDLE


BAD_FILES = {
    "is empty": b" \n",
    "not JSON": b"PK\x03\x04\xff\xfe\x00",
    'no "format"': b'[{"title": "an export"}]',
    "cut off": b'{"format": "toffee/1", "title": "Sho',
    "another encoding": '{"format": "toffee/1", "title": "Café"}'.encode("cp1252"),
    "newer Toffee": b'{"format": "toffee/2"}',
    "no signature": b'{"format": "toffee/1", "title": "x"}',
    "nested more": b"[" * 100_000,
    "levels deep": b'{"format": "toffee/1", "x": ' + b"[" * MAX_DEPTH + b"]" * MAX_DEPTH + b"}",
    "values": b"[" + b"0," * MAX_VALUES + b"0]",
    "damaged": b'{"format": "toffee/1", "sealed": {"kdf": "scrypt-4294967296-8-2"}}',
}


@pytest.mark.parametrize("cause", BAD_FILES)
def test_a_bad_file_gets_one_line_with_the_cause(cause):
    with pytest.raises(BundleError, match=cause) as raised:
        loads(BAD_FILES[cause])
    assert "\n" not in str(raised.value)


def test_a_file_past_the_size_limit_is_refused(tmp_path):
    with (tmp_path / "big.toffee").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(BundleError, match=r"big\.toffee: too large"):
        load(tmp_path / "big.toffee")


@pytest.mark.parametrize("passphrase", [None, "open sesame"])
@pytest.mark.parametrize("fields", [{"score": float("nan")}, {"kind": "wish"}, {"text": "\ud800"}])
def test_what_could_not_be_opened_is_not_saved(tmp_path, fields, passphrase):
    with pytest.raises(BundleError):
        save(Bundle(title="x", items=[Item(**{"kind": "goal", "text": "x", **fields})]), tmp_path / "x", passphrase)
    assert not (tmp_path / "x").exists()


def test_a_sealed_bundle_needs_its_passphrase_and_no_key(toffee_home):
    data = dumps(BUNDLE, "crème brûlée")
    assert b"PostgreSQL" not in data
    assert unsigned(loads(data, unicodedata.normalize("NFD", "crème brûlée"))) == BUNDLE
    assert not toffee_home.exists()
    with pytest.raises(PassphraseError, match="is sealed"):
        loads(data)
    with pytest.raises(PassphraseError, match="wrong passphrase"):
        loads(data, "creme brulee")
    document = json.loads(data)
    document["sealed"]["data"] = "AAAA" + document["sealed"]["data"]
    with pytest.raises(ChangedError):
        loads(json.dumps(document).encode(), "crème brûlée")


def test_an_empty_passphrase_seals_nothing():
    with pytest.raises(PassphraseError, match="empty"):
        dumps(BUNDLE, "")
