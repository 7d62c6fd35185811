"""What the replies to all commands have in common, whichever log takes them."""

from http import HTTPStatus
from typing import Final

import msgspec
from msgspec.structs import replace

from midgard_contracts.errors import Problem, problem
from midgard_contracts.holds.records import HoldRecord, Seen
from midgard_contracts.records import Record
from midgard_contracts.wire import Reply

_FAILED: Final = "The command met a fault in the server, and had no effect. It is on record."
KEY_REUSED: Final = problem(
    "key_reused", "This Idempotency-Key was used with another body. Use a new key."
)
_OK: Final = int(HTTPStatus.OK)

_encode: Final = msgspec.json.Encoder().encode


def reply_with(answer: object) -> Reply:
    status = answer.status if isinstance(answer, Problem) else _OK
    return Reply(status, msgspec.Raw(_encode(answer)))


def problem_in(record: Record | HoldRecord, world: Record | Seen) -> Problem | None:
    """Why its order had no effect, if it had none, and where the world's log then stood."""
    if record.refusal:
        refusal = record.refusal
        why = replace(problem(refusal.code, refusal.detail), facts=refusal.facts)
    elif record.failure:
        why = problem("failed", _FAILED)
    else:
        return None
    return replace(
        why, epoch=world.epoch, position=world.position, at_ms=world.at_ms, hash=world.hash
    )
