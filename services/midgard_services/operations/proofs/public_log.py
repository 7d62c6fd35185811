"""What anyone can ask a server about a world's log. Its answers are not trusted."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from http import HTTPStatus
from typing import Any, Final, NamedTuple, TypeVar

import httpx
import msgspec

from midgard_contracts import proofs
from midgard_contracts.errors import Problem
from midgard_contracts.views.base import MAX_PAGE
from midgard_services.infra.transparency import merkle
from midgard_services.infra.transparency.checkpoints import Checkpoint
from midgard_services.infra.transparency.merkle import TreeHead
from midgard_services.infra.transparency.notes import NoteError, VerifierKey
from midgard_services.operations.disputes.wording import quote
from midgard_services.operations.errors import ToolError

TIMEOUT_S: Final = 30
MAX_ANSWER_BYTES: Final = 8 * 1024 * 1024
MAX_PAGES: Final = 1_000
ATTEMPTS: Final = 3
_RETRY_S: Final = 1
_NO_SUCH_WORLD: Final = (
    " Name the world with --world. If it has been retired, check its published archive with"
    " `midgard verify`."
)
_ASK_AGAIN: Final = (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE)

T = TypeVar("T")


class ServerError(ToolError):
    """The server gave no usable answer. It may give one later."""


class WorldFacts(msgspec.Struct, frozen=True):
    position: int
    seed_commitment: str
    ended_ms: int | None = None


class Restore(NamedTuple):
    """A declared restore. The records before `position` were kept."""

    epoch: int
    position: int
    operator: str
    reason: str
    dropped: int | None

    def __str__(self) -> str:
        why = f"with the reason {quote(self.reason)}" if self.reason else "and gave no reason"
        count = "an unknown number" if self.dropped is None else f"{self.dropped:,}"
        return (
            f"{quote(self.operator)} restored the world to position {self.position - 1}, {why}."
            f" Epoch {self.epoch} began. Records declared as dropped: {count}."
        )


class _Action(msgspec.Struct):
    position: int
    operator: str
    type: str
    reason: str
    details: dict[str, Any]
    refusal: str | None


class _Actions(msgspec.Struct):
    actions: list[_Action]
    next: str | None = None


class _Beginning(msgspec.Struct):
    epoch: int
    dropped: int | None = None


@asynccontextmanager
async def open_public_log(url: str, world: str) -> AsyncIterator["PublicLog"]:
    try:
        address = httpx.URL(f"{url.rstrip('/')}/v1/worlds/{world}")
    except httpx.InvalidURL:
        address = httpx.URL()
    if address.scheme not in ("http", "https") or not address.host or address.query:
        raise ToolError(f"{quote(url)} is no server's address. Give one like https://play.example.")
    # A compressed answer could unpack to any size before its length is checked.
    async with httpx.AsyncClient(timeout=None, headers={"accept-encoding": "identity"}) as http:
        yield PublicLog(http, str(address))


class PublicLog:
    def __init__(self, http: httpx.AsyncClient, address: str) -> None:
        self._http = http
        self._address = address

    async def checkpoint(self, known_key: VerifierKey | None) -> Checkpoint:
        """The latest one, opened with the key that is known, or else with the one now served."""
        note = (await self._get("/log/checkpoint")).decode(errors="replace")
        try:
            if known_key and known_key.has_signed(note):
                return Checkpoint.open(note, known_key)
            key = VerifierKey.parse((await self._get("/log/key")).decode(errors="replace"))
            return Checkpoint.open(note, key)
        except NoteError as error:
            raise ServerError(f"The server's key or checkpoint is of no use: {error}.") from None

    async def handovers(self) -> tuple[str, ...]:
        return (await self._read(proofs.Handovers, "/log/handovers")).handovers

    async def facts(self, min_position: int) -> WorldFacts:
        return await self._read(WorldFacts, "", min_position=min_position)

    async def extends(self, old: TreeHead, new: TreeHead) -> bool:
        """Whether the server proves that `new` begins with all the records of `old`."""
        if old.size >= new.size:
            return old == new
        sizes = {"from": old.size, "to": new.size}
        proof = await self._read(proofs.ConsistencyProof, "/log/consistency", **sizes)
        return merkle.is_consistent(old, new, proof.hashes)

    async def includes(self, position: int, record_hash: str, head: TreeHead) -> bool:
        if position > head.size:
            return False
        proof = await self.inclusion_proof(position, head.size)
        return merkle.is_included(record_hash, position, head, proof.hashes)

    async def inclusion_proof(self, position: int, size: int) -> proofs.InclusionProof:
        return await self._read(proofs.InclusionProof, "/log/proof", position=position, size=size)

    async def restores(self, size: int) -> list[Restore]:
        """Those that the public list of staff actions declares, up to a position."""
        found, after = [], ""
        for _ in range(MAX_PAGES):
            query = {"min_position": size, "limit": MAX_PAGE, "after": after}
            page = await self._read(_Actions, "/staff-actions", **query)
            found += [
                _restore_in(each)
                for each in page.actions
                if each.type == "begin_epoch" and not each.refusal and each.position <= size
            ]
            if not (after := page.next or ""):
                return found
        raise ServerError(f"The list of staff actions has more than {MAX_PAGES:,} pages.")

    async def _read(self, shape: type[T], path: str, **query: Any) -> T:
        try:
            return msgspec.json.decode(await self._get(path, **query), type=shape)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise ServerError(f"{self._address}{path} gave a malformed answer: {error}.") from None

    async def _get(self, path: str, **query: Any) -> bytes:
        url = self._address + path
        for attempt in range(ATTEMPTS):
            await asyncio.sleep(_RETRY_S if attempt else 0)
            status, body = await self._fetch(url, query)
            if status == HTTPStatus.OK:
                return body
            if status not in _ASK_AGAIN:
                break
        advice = _NO_SUCH_WORLD if status == HTTPStatus.NOT_FOUND else ""
        raise ServerError(f"{url} answered {status}{_detail_in(body)}{advice}")

    async def _fetch(self, url: str, query: dict[str, Any]) -> tuple[int, bytes]:
        body, request = bytearray(), self._http.stream("GET", url, params=query)
        try:
            async with asyncio.timeout(TIMEOUT_S), request as response:
                async for piece in response.aiter_raw():
                    body += piece
                    if len(body) > MAX_ANSWER_BYTES:
                        raise ServerError(f"{url} sent more than {MAX_ANSWER_BYTES:,} bytes.")
        except (httpx.HTTPError, TimeoutError) as error:
            raise ServerError(f"Cannot read {url}: {str(error) or 'no answer in time'}.") from None
        return response.status_code, bytes(body)


def _restore_in(action: _Action) -> Restore:
    try:
        begun = msgspec.convert(action.details, _Beginning)
    except msgspec.ValidationError as error:
        raise ServerError(f"The staff action at {action.position} is malformed: {error}.") from None
    return Restore(begun.epoch, action.position, action.operator, action.reason, begun.dropped)


def _detail_in(body: bytes) -> str:
    try:
        return f": {quote(msgspec.json.decode(body, type=Problem).detail[:500])}"
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return "."
