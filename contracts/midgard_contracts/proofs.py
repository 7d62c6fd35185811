"""Requests for a world's signed checkpoints and Merkle proofs, and their answers."""

from typing import Annotated

from msgspec import Meta, Struct, field

from midgard_contracts.values import MAX_ID
from midgard_contracts.views.base import Offset

Position = Annotated[int, Meta(ge=1, le=MAX_ID)]


def proofs_subject(world: str) -> str:
    return f"midgard.{world}.proofs"


class _ProofQuery(Struct, frozen=True, tag_field="type"):
    pass


class LogKeyQuery(_ProofQuery, frozen=True, tag="log_key"):
    """The answer is a verifier key for signed notes: `NAME+ID+BASE64`."""


class HandoversQuery(_ProofQuery, frozen=True, tag="log_handovers"):
    pass


class CheckpointQuery(_ProofQuery, frozen=True, tag="log_checkpoint"):
    """The checkpoint covers every record that was stored when the request arrived."""

    min_position: Offset = 0


class InclusionQuery(_ProofQuery, frozen=True, tag="log_proof"):
    """`size` is that of a checkpoint."""

    position: Position
    size: Position


class ConsistencyQuery(_ProofQuery, frozen=True, tag="log_consistency"):
    """`from` and `to` are the sizes of two checkpoints."""

    from_size: Position = field(name="from")
    to_size: Position = field(name="to")


AnyProofQuery = LogKeyQuery | HandoversQuery | CheckpointQuery | InclusionQuery | ConsistencyQuery


class Handovers(Struct, frozen=True):
    """The signed notes in which each of the log's earlier keys named the next, oldest first."""

    handovers: tuple[str, ...]


class InclusionProof(Struct, frozen=True):
    """`hashes` is the audit path of RFC 6962 for the record whose hash is `record_hash`."""

    hashes: list[bytes]
    record_hash: str


class ConsistencyProof(Struct, frozen=True):
    """`hashes` is the consistency proof of RFC 6962."""

    hashes: list[bytes]
