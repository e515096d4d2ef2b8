"""Checks a file of JSON Lines against the record schema, and that the schema names every field in it."""

import json
import sys
from pathlib import Path

import jsonschema


def field_names(value, parent=None):
    if isinstance(value, dict):
        for name, inner in value.items():
            if parent != "attributes":  # models name those
                yield name
            yield from field_names(inner, name)
    elif isinstance(value, list):
        for inner in value:
            yield from field_names(inner)


text = (Path(__file__).parents[2] / "docs/record.schema.json").read_text()
validator = jsonschema.Draft202012Validator(json.loads(text))
for line in Path(sys.argv[1]).read_text().splitlines():
    record = json.loads(line)
    validator.validate(record)
    if unknown := {name for name in field_names(record) if f'"{name}":' not in text}:
        sys.exit(f"the schema lacks {unknown}")
