"""Ruleset files: TOML or JSON, whole or extending a built-in ruleset."""

import codecs
import re
import tomllib
import unicodedata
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
MAX_KEY_PARTS: Final = 20
_MAX_FAULTS_SHOWN: Final = 10
# tomllib's time and memory grow with the square of a key's parts.
_KEY_PART: Final = r"""(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')"""
_LONG_KEY: Final = re.compile(rf"(?:\.[ \t]*+{_KEY_PART}[ \t]*+){{{MAX_KEY_PARTS}}}")
_LONE_CR: Final = re.compile(r"\r(?!\n)")
# What word processors and web pages put in: spaces that are not ASCII, invisible marks, and
# curly quotation marks. Outside a comment or a string, no parser takes them.
_LOOKALIKE: Final = re.compile(
    "[\u00a0\u00ad\u2000-\u200f\u2018\u2019\u201c\u201d\u2028-\u202f\u2060\u2212\u3000\ufeff]"
)
_OPTIONAL_SECTIONS: Final = [f.name for f in msgspec.structs.fields(Ruleset) if f.default is None]

Table = dict[str, Any]


class RulesetError(Exception):
    """A ruleset cannot be used. The message names the key and the cause."""


def load_ruleset(name_or_path: str, current: Ruleset | None = None) -> Ruleset:
    """Read and check a built-in ruleset, or else the file at that path.

    A file may say `extends = "current"` if it is given the `current` rules of a world.
    """
    try:
        if name_or_path in BUILT_IN:
            return ruleset_from(_built_in(name_or_path))
        return parse_ruleset(_read(Path(name_or_path)), current)
    except RulesetError as error:
        raise RulesetError(f"Ruleset {name_or_path}: {error}") from None


def parse_ruleset(text: str, current: Ruleset | None = None) -> Ruleset:
    table = _parse(text)
    try:
        return ruleset_from(table, current)
    except RulesetError as error:
        raise RulesetError(f"{error}{_lookalike_in(text, str(error))}") from None


def ruleset_from(table: Table, current: Ruleset | None = None) -> Ruleset:
    whole = _extended(table, current)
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


def _read(path: Path) -> str:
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
        return data.decode("utf-16" if wide else "utf-8-sig")
    except UnicodeError:
        raise RulesetError("the file is not UTF-8. Save it as UTF-8.") from None


def _parse(text: str) -> Table:
    try:
        is_json = text.lstrip().startswith("{")
        return msgspec.json.decode(text, type=Table) if is_json else _parse_toml(text)
    except (tomllib.TOMLDecodeError, msgspec.DecodeError, RecursionError) as error:
        cause = f"the file cannot be parsed: {error}.{_lookalike_at(text, str(error))}"
        raise RulesetError(cause) from None
    except ValueError:
        raise RulesetError("the file cannot be parsed: a number has too many digits.") from None


def _parse_toml(text: str) -> Table:
    if found := _LONE_CR.search(text):
        raise RulesetError(
            f"line {_line_of(text, found.start())} ends in CR alone."
            " Save the file with LF or CRLF line ends."
        )
    if found := _LONG_KEY.search(text):
        line = _line_of(text, found.start())
        raise RulesetError(f"line {line} has a key of more than {MAX_KEY_PARTS} dotted parts.")
    return tomllib.loads(text)


def _lookalike_at(text: str, error: str) -> str:
    """Name the character at which a parser stopped, if it looks like one that would be right."""
    if place := re.search(r"\(at line (\d+), column (\d+)\)", error):
        start = sum(len(line) + 1 for line in text.split("\n")[: int(place[1]) - 1])
        index = start + int(place[2]) - 1
    elif place := re.search(r"\(byte (\d+)\)", error):
        index = len(text.encode()[: int(place[1])].decode(errors="ignore"))
    else:
        return ""
    return _name_lookalike(text, index)


def _lookalike_in(text: str, error: str) -> str:
    """Name such a character in the key or value that an error quotes, where it may not show."""
    quote = re.search(rf"\w{{0,20}}({_LOOKALIKE.pattern})\w{{0,20}}", error)
    if quote is None or (start := text.find(quote[0])) < 0:
        return ""
    return _name_lookalike(text, start + quote.start(1) - quote.start())


def _name_lookalike(text: str, index: int) -> str:
    if not (found := _LOOKALIKE.match(text, index)):
        return ""
    name = f"{unicodedata.name(found[0]).lower()} (U+{ord(found[0]):04X})"
    return f" Line {_line_of(text, index)} has a {name} there. Retype it in a plain text editor."


def _line_of(text: str, index: int) -> int:
    return text.count("\n", 0, index) + 1


def _extended(table: Table, current: Ruleset | None = None) -> Table:
    changes = dict(table)
    base = changes.pop("extends", None)
    if base is None:
        return changes
    if base == "current":
        if current is None:
            raise RulesetError(
                '`extends = "current"` needs a running world. Give the file to'
                " `midgard admin ruleset`, with --dry-run if you only want to check it."
            )
        return _merged(msgspec.json.decode(msgspec.json.encode(current)), changes)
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
