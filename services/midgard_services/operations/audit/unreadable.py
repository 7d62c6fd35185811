"""Tells a forgery from a newer release's work, in a record that has a sound hash but won't read."""

import re
from typing import Final

import msgspec

from midgard_contracts.chain import Link
from midgard_contracts.records import Record
from midgard_contracts.state.world import World
from midgard_services.game.kernel.dice import salt
from midgard_services.operations.audit.difference import MismatchError, require_equal, shown

# A release may add tags, fields and values, but never drops a field or changes its type.
_NEVER_WRITTEN: Final = re.compile(r"Expected `[^`]+`, got |Object missing required field")


class _Envelope(Link, frozen=True, kw_only=True):
    epoch: int
    salt: str


def require_plausible(line: bytes, position: int, world: World | None) -> None:
    """Raise `MismatchError` if no release could have written this line."""
    try:
        envelope = msgspec.json.decode(line, type=_Envelope)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise _malformed(error) from None
    require_equal("position", position, envelope.position)
    if world:
        require_equal("salt", salt(world.seed, envelope.epoch, position), envelope.salt)
    try:
        msgspec.json.decode(line, type=Record)
    except msgspec.ValidationError as error:
        if _NEVER_WRITTEN.match(str(error)):
            raise _malformed(error) from None
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise _malformed(error) from None


def _malformed(error: Exception) -> MismatchError:
    return MismatchError("record", "a well-formed record", shown(str(error)))
