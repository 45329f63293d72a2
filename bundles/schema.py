"""The published JSON Schema, made from the model: `python -m bundles.schema > docs/bundle.schema.json`."""

import json
from typing import Any

import msgspec

from bundles.model import FORMAT, Bundle
from bundles.sealing import SealedBundle


def json_schema() -> dict[str, Any]:
    (plain, sealed), definitions = msgspec.json.schema_components([Bundle, SealedBundle])
    for name in ("Bundle", "SealedBundle"):  # in memory a bundle may be unsigned; a file never is
        definition = definitions[name]
        definition["properties"] |= {"format": {"const": FORMAT}, "signature": {"$ref": "#/$defs/Signature"}}
        definition["required"] = sorted({*definition["required"], "format", "signature"})
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"Toffee bundle file ({FORMAT})",
        "oneOf": [plain, sealed],
        "$defs": definitions,
    }


if __name__ == "__main__":
    print(json.dumps(json_schema(), indent=2))
