"""Answers requests for a world's key, its signed checkpoints, and proofs from its Merkle tree."""

import asyncio
import time
from typing import Final, NamedTuple, assert_never

import msgspec
import structlog

from midgard_contracts import proofs
from midgard_contracts.chain import Head
from midgard_contracts.errors import ProblemError, problem
from midgard_services.infra.bus import Bus, BusError, OrderLog, RecordLog
from midgard_services.infra.replies import reply_with
from midgard_services.infra.transparency import merkle
from midgard_services.infra.transparency.checkpoints import log_name, sign_checkpoint
from midgard_services.infra.transparency.keys import LogKeys, open_log_keys
from midgard_services.infra.transparency.notes import Signer
from midgard_services.infra.transparency.signed_sizes import SignedSizes, open_signed_sizes
from midgard_services.projector.follower import Follower
from midgard_services.projector.tree_file import TreeFileError
from midgard_services.projector.tree_keeper import TreeKeeper

WAIT_S: Final = 5.0
MAX_WAITING: Final = 2_000
# However many requests come, the broker is asked at most this often. They share its answer.
LOOK_UP_EVERY_S: Final = 0.05
_KEY_RETRY_S: Final = 30.0
_RETRY_AFTER_S: Final = 1

_decode_query: Final = msgspec.json.Decoder(proofs.AnyProofQuery).decode

logger = structlog.get_logger()


class _Stored(NamedTuple):
    """What the broker held at some time after `asked_at`."""

    asked_at: float
    head: Head
    epoch: int | None
    signer: Signer
    handovers: tuple[str, ...]


class ProofRequests:
    """A checkpoint is always of the head that the broker has when it is asked for.

    So no projector signs what is not stored, and one that lags behind another does not answer
    with a shorter log, which a witness would take for dropped records.
    """

    def __init__(self, bus: Bus, world: str, follower: Follower, keeper: TreeKeeper) -> None:
        self._bus = bus
        self._world = world
        self._follower = follower
        self._keeper = keeper
        self._keys: LogKeys | None = None
        self._sizes: SignedSizes | None = None
        self._stored: _Stored | None = None
        self._looking_up = asyncio.Lock()
        self._signed: tuple[_Stored, str] | None = None
        self._waiting = 0

    async def make_key(self) -> None:
        """Make the key before anyone asks for it, so that the first backup has it."""
        while True:
            try:
                await self._look_up()
                return
            except BusError as error:
                logger.warning("signing_key_unavailable", cause=str(error))
            await asyncio.sleep(_KEY_RETRY_S)

    async def answer(self, data: bytes) -> bytes:
        try:
            answer = await self._in_time(_decode_query(data))
        except msgspec.DecodeError as error:
            answer = problem("invalid_request", f"This is not a request for a proof: {error}.")
        except ProblemError as error:
            answer = error.problem
        except BusError as error:
            answer = _unavailable(str(error)).problem
        except TreeFileError as error:
            self._keeper.discard(error)
            answer = _unavailable("The tree is being built again from the log.").problem
        return msgspec.json.encode(reply_with(answer))

    async def _in_time(self, query: proofs.AnyProofQuery) -> object:
        if self._waiting >= MAX_WAITING:
            raise _unavailable(f"{MAX_WAITING} requests for proofs are already waiting.")
        self._waiting += 1
        try:
            async with asyncio.timeout(WAIT_S):
                return await self._answer(query)
        except TimeoutError:
            raise _unavailable(self._why_late(query)) from None
        finally:
            self._waiting -= 1

    async def _answer(self, query: proofs.AnyProofQuery) -> object:
        match query:
            case proofs.LogKeyQuery():
                return str((await self._look_up()).signer.key)
            case proofs.HandoversQuery():
                return proofs.Handovers((await self._look_up()).handovers)
            case proofs.CheckpointQuery():
                await self._keeper.grown.reach(query.min_position)
                return await self._checkpoint()
            case proofs.InclusionQuery(position, size):
                await self._require_sizes("position", position, "size", size)
                tree = self._keeper.tree
                hashes = merkle.inclusion_proof(tree.subtree, position, size)
                return proofs.InclusionProof(hashes, tree.record_hash(position))
            case proofs.ConsistencyQuery(old_size, size):
                await self._require_sizes("from", old_size, "to", size)
                subtree = self._keeper.tree.subtree
                return proofs.ConsistencyProof(merkle.consistency_proof(subtree, old_size, size))
            case _:
                assert_never(query)

    async def _checkpoint(self) -> str:
        epoch, stored = self._follower.projection.world.epoch, await self._look_up()
        # Until a restore is on record, a checkpoint would show a shorter log with no explanation.
        while epoch != stored.epoch:
            epoch, stored = self._follower.projection.world.epoch, await self._look_up()
        size = stored.head.position
        await self._reach(size)
        if self._signed and self._signed[0] is stored:
            return self._signed[1]
        tree = self._keeper.tree
        if not size or tree.record_hash(size) != stored.head.hash:
            raise _unavailable("The log has been replaced, and the projector has yet to follow.")
        head = merkle.TreeHead(size, merkle.root_at(tree.subtree, size))
        self._signed = stored, sign_checkpoint(stored.signer, epoch, head)
        return self._signed[1]

    async def _require_sizes(self, low_name: str, low: int, high_name: str, high: int) -> None:
        if low > high:
            detail = f"`{low_name}` is {low}, but must be at most `{high_name}`, which is {high}."
            raise ProblemError("invalid_request", detail)
        if high > self._keeper.tree.size and high > (size := (await self._look_up()).head.position):
            detail = f"`{high_name}` is {high}, but the log has {size} records."
            raise ProblemError("not_found", f"{detail} Take it from a checkpoint.")
        await self._reach(high)

    async def _reach(self, size: int) -> None:
        while self._keeper.tree.size < size:  # The tree can be discarded before this task wakes.
            await self._keeper.grown.reach(size)

    async def _look_up(self) -> _Stored:
        wanted_at = time.monotonic()
        async with self._looking_up:
            if self._stored and self._stored.asked_at >= wanted_at:
                return self._stored
            if self._stored:
                await asyncio.sleep(self._stored.asked_at + LOOK_UP_EVERY_S - time.monotonic())
            self._keys = self._keys or await open_log_keys(self._bus)
            asked_at, world = time.monotonic(), self._follower.projection.world
            key = await self._keys.of(self._world)
            self._stored = _Stored(
                asked_at,
                await self._head(world.epoch),
                await OrderLog(self._bus, self._world).epoch(),
                key.signer(log_name(self._world, world.seed)),
                key.handovers,
            )
            return self._stored

    async def _head(self, epoch: int) -> Head:
        log = RecordLog(self._bus, self._world)
        if not self._bus.streams.clustered:
            return await log.head()
        self._sizes = self._sizes or await open_signed_sizes(self._bus)
        return await self._sizes.confirmed_head(log, epoch)

    def _why_late(self, query: proofs.AnyProofQuery) -> str:
        size = self._keeper.tree.size
        if isinstance(query, proofs.CheckpointQuery) and size < query.min_position:
            cause = f"short of `min_position` {query.min_position}"
        elif self._stored and self._stored.epoch != self._follower.projection.world.epoch:
            return "The world has been restored, and its new epoch has not begun."
        elif self._stored and size < self._stored.head.position:
            cause = f"and the log has {self._stored.head.position}"
        else:
            return "The broker has not given the world's signing key and the head of its log."
        return f"After {WAIT_S:g} s the tree has {size} records, {cause}."


def _unavailable(cause: str) -> ProblemError:
    return ProblemError("unavailable", f"{cause} Ask again shortly.", _RETRY_AFTER_S)
