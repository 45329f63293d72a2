import json
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from bundles.model import Bundle, Item, Passage, Source
from bundles.schema import json_schema
from toffee_app.keys.bundle_files import dumps

DOCS = Path(__file__).parents[2] / "docs"
PUBLISHED = json.loads((DOCS / "bundle.schema.json").read_bytes())
BUNDLE = Bundle(
    title="Shop",
    sources=[Source(id="c1", platform="claude")],
    items=[Item(kind="goal", text="Open a shop", passages=[Passage(0, 0, 11)])],
)


def test_the_published_schema_is_the_models():
    assert json_schema() == PUBLISHED, "run: python -m bundles.schema > docs/bundle.schema.json"
    Draft202012Validator.check_schema(PUBLISHED)


def test_the_manual_names_every_field():
    manual = (DOCS / "bundle-format.md").read_text(encoding="utf-8")
    fields = {field for definition in PUBLISHED["$defs"].values() for field in definition["properties"]}
    assert {field for field in fields if f"`{field}`" not in manual} == set()


@pytest.mark.parametrize("passphrase", [None, "open sesame"])
def test_a_written_file_fits_the_schema(passphrase):
    Draft202012Validator(PUBLISHED).validate(json.loads(dumps(BUNDLE, passphrase)))


@pytest.mark.parametrize(
    "change", [{"signature": None}, {"format": "other"}, {"items": [{"kind": "wish", "text": ""}]}]
)
def test_the_schema_refuses_what_toffee_would(change):
    assert not Draft202012Validator(PUBLISHED).is_valid(json.loads(dumps(BUNDLE)) | change)
