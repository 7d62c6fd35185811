"""Writes `types.json`: each type that the release stored, with its fields and their defaults."""

import json
import sys
from pathlib import Path
from typing import get_args

from msgspec import NODEFAULT, Struct
from msgspec.structs import fields

from midgard_contracts.holds.records import HoldRecord
from midgard_contracts.records import Record
from midgard_contracts.state.world import World
from midgard_services.holds.game import Hold


def described(field):
    default = field.default if field.default_factory is NODEFAULT else field.default_factory()
    return field.name if default is NODEFAULT else f"{field.name}={default!r}"


def note(shape, types):
    if isinstance(shape, type) and issubclass(shape, Struct):
        types[f"{shape.__module__}.{shape.__name__}"] = "; ".join(map(described, fields(shape)))
        for field in fields(shape):
            note(field.type, types)
    for part in get_args(shape):
        note(part, types)


found = {}
note(Record | HoldRecord | World | Hold, found)
text = json.dumps({"revision": int(sys.argv[2]), "types": found}, indent=1, sort_keys=True)
Path(sys.argv[1], "types.json").write_text(text + "\n")
