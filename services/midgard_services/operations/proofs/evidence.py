"""What players and witnesses hold against a log: signed checkpoints, and receipts.

Both are JSON objects in a file. A witness writes one to a line, a browser saves a list, and a bot
may keep the API's answers in either way.
"""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Final, NamedTuple

import msgspec
from msgspec import Meta, Struct

from midgard_contracts.proofs import Position
from midgard_services.infra.transparency.checkpoints import Checkpoint
from midgard_services.infra.transparency.notes import NoteError, VerifierKey
from midgard_services.operations.errors import ToolError

MAX_FILE_BYTES: Final = 256 * 1024 * 1024

_Hash = Annotated[str, Meta(pattern=r"\A[0-9a-f]{64}\Z")]
_SPACE: Final = re.compile(r"[ \t\r\n]*")


class SavedCheckpoint(Struct, frozen=True, omit_defaults=True):
    """`round_over` is true if the server said that the round had ended by this checkpoint."""

    key: str
    checkpoint: str
    seen_at: str = ""
    round_over: bool = False

    def open(self) -> Checkpoint:
        return Checkpoint.open(self.checkpoint, VerifierKey.parse(self.key))


class SavedReceipt(Struct, frozen=True):
    """A receipt, a refusal with its `code`, a stream's frame, or a report shown to `player`.

    `events` stay plain data, so that a field which a later release adds is not looked for.
    """

    position: Position
    hash: _Hash
    epoch: int = 1
    at_ms: int | None = None
    events: list[dict[str, Any]] | None = None
    type: str | None = None
    code: str | None = None
    player: int | None = None
    hold: int | None = None
    hold_position: Position | None = None
    hold_hash: _Hash | None = None


class SeenCheckpoint(NamedTuple):
    checkpoint: Checkpoint
    round_over: bool


class Evidence(NamedTuple):
    """Every checkpoint's signature has been checked."""

    checkpoints: list[SeenCheckpoint]
    receipts: list[SavedReceipt]


def read_evidence(paths: list[Path]) -> Evidence:
    evidence = Evidence([], [])
    for path in paths:
        count = len(evidence.checkpoints) + len(evidence.receipts)
        for number, entry in enumerate(_entries(path), 1):
            try:
                _add(entry, evidence)
            except (msgspec.ValidationError, NoteError) as error:
                cause = f"entry {number} is neither a receipt nor a signed checkpoint"
                raise ToolError(f"{path}: {cause}: {error}.") from None
        if count == len(evidence.checkpoints) + len(evidence.receipts):
            raise ToolError(f"{path} holds no receipt and no checkpoint.")
    return evidence


def _add(entry: object, evidence: Evidence) -> None:
    if isinstance(entry, dict) and "checkpoint" in entry:
        saved = msgspec.convert(entry, SavedCheckpoint)
        evidence.checkpoints.append(SeenCheckpoint(saved.open(), saved.round_over))
    # An error that never reached the log, such as `rate_limited`, says nothing about it.
    elif not (isinstance(entry, dict) and "code" in entry and "position" not in entry):
        evidence.receipts.append(msgspec.convert(entry, SavedReceipt))


def _entries(path: Path) -> Iterator[object]:
    text, decoder, end = _text_of(path), json.JSONDecoder(), 0
    while (space := _SPACE.match(text, end)) and space.end() < len(text):
        try:
            value, end = decoder.raw_decode(text, space.end())
        except (ValueError, RecursionError) as error:
            raise ToolError(f"{path} is not JSON: {error}.") from None
        # The answer to a list of commands is itself a list.
        for item in value if isinstance(value, list) else [value]:
            yield from item if isinstance(item, list) else [item]


def _text_of(path: Path) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
        if len(content) > MAX_FILE_BYTES:
            raise ToolError(f"{path} is longer than {MAX_FILE_BYTES:,} bytes. Split it.")
        return content.decode("utf-8-sig")
    except OSError as error:
        raise ToolError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeError:
        raise ToolError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
