"""Ruleset files: TOML or JSON, whole or extending a built-in ruleset."""

import codecs
import tomllib
from importlib import resources
from pathlib import Path
from typing import Any, Final

import msgspec

from midgard_contracts.decoding import find_fault, quoted, suggest
from midgard_contracts.holds.checks import find_hold_faults
from midgard_contracts.ruleset.checks import find_faults
from midgard_contracts.ruleset.schema import Ruleset

BUILT_IN: Final = ("midgard", "classic", "saga")
MAX_FILE_BYTES: Final = 512 * 1024
_MAX_FAULTS_SHOWN: Final = 10
_OPTIONAL_SECTIONS: Final = [f.name for f in msgspec.structs.fields(Ruleset) if f.default is None]

Table = dict[str, Any]


class RulesetError(Exception):
    """A ruleset cannot be used. The message names the key and the cause."""


def load_ruleset(name_or_path: str) -> Ruleset:
    """Read and check a built-in ruleset, or else the file at that path."""
    try:
        if name_or_path in BUILT_IN:
            return ruleset_from(_built_in(name_or_path))
        return ruleset_from(_read(Path(name_or_path)))
    except RulesetError as error:
        raise RulesetError(f"Ruleset {name_or_path}: {error}") from None


def ruleset_from(table: Table) -> Ruleset:
    whole = _extended(table)
    try:
        rules = msgspec.convert(whole, Ruleset, str_keys=True)
    except msgspec.ValidationError as error:
        raise RulesetError(find_fault(whole, Ruleset) or str(error)) from None
    if faults := find_faults(rules) + find_hold_faults(rules):
        raise RulesetError("\n".join(faults[:_MAX_FAULTS_SHOWN]))
    return rules


def _built_in(name: str) -> Table:
    """A ruleset that extends no other has its `holds` section in a file apart."""
    table = _packaged(name)
    return table if "extends" in table else table | _packaged("holds")


def _packaged(name: str) -> Table:
    return tomllib.loads((resources.files(__package__) / f"{name}.toml").read_text("utf-8"))


def _read(path: Path) -> Table:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        choices = ", ".join(BUILT_IN)
        raise RulesetError(f"{error.strerror}. Name {choices} or a ruleset file.") from None
    if len(data) > MAX_FILE_BYTES:
        raise RulesetError(f"the file is larger than {MAX_FILE_BYTES} bytes.")
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = data.decode("utf-16" if wide else "utf-8-sig")
        if text.lstrip().startswith("{"):
            return msgspec.json.decode(text, type=Table)
        return tomllib.loads(text)
    except UnicodeError:
        raise RulesetError("the file is not UTF-8. Save it as UTF-8.") from None
    except (tomllib.TOMLDecodeError, msgspec.DecodeError, RecursionError) as error:
        raise RulesetError(f"the file cannot be parsed: {error}.") from None
    except ValueError:
        raise RulesetError("the file cannot be parsed: a number has too many digits.") from None


def _extended(table: Table) -> Table:
    changes = dict(table)
    base = changes.pop("extends", None)
    if base is None:
        return changes
    if base not in BUILT_IN:
        raise RulesetError(f"`extends` cannot be {quoted(base)}. {suggest(base, BUILT_IN)}")
    return _merged(_extended(_built_in(base)), {"name": f"{base}_changed"} | changes)


def _merged(base: Table, changes: Table) -> Table:
    """Tables merge key by key, and `false` removes a table or a list."""
    merged = dict(base)
    for key, change in changes.items():
        old = merged.get(key)
        if change is False and (isinstance(old, dict | list) or key in _OPTIONAL_SECTIONS):
            merged.pop(key, None)
        elif isinstance(change, dict) and isinstance(old, dict):
            merged[key] = _merged(old, change)
        else:
            merged[key] = change
    return merged
