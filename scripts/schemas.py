"""Write the JSON Schemas in docs/schemas from the types that they describe."""

import json
from pathlib import Path

import msgspec

from reviewbot.config import Policy, Settings
from reviewbot.reviewing.model import Review

FOLDER = Path(__file__).resolve().parent.parent / "docs" / "schemas"
TYPES = {"report": Review, "config": Policy, "user-config": Settings}


def schema_text(name: str) -> str:
    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema", **msgspec.json.schema(TYPES[name])}
    return json.dumps(schema, indent=2) + "\n"


if __name__ == "__main__":
    for name in TYPES:
        (FOLDER / f"{name}.schema.json").write_text(schema_text(name), encoding="utf-8")
