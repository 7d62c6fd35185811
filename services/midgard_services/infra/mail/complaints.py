"""Players' complaints. Each author's are one value, which bounds what one account can store."""

from typing import Final

from msgspec.structs import replace

from midgard_contracts.complaints import Complaint
from midgard_contracts.errors import ProblemError
from midgard_services.infra.documents import Documents

MAX_OPEN: Final = 10
MAX_CLOSED: Final = 10


class Complaints:
    def __init__(self, documents: Documents[list[Complaint]]) -> None:
        self._documents = documents

    async def by(self, world: str, author: int) -> list[Complaint]:
        return await self._documents.get(f"{world}.{author}") or []

    async def in_world(self, world: str) -> list[Complaint]:
        """Oldest first."""
        found = (await self._documents.scan(f"{world}.*")).values()
        return sorted((each for own in found for each in own), key=lambda each: each.id)

    async def file(self, world: str, new: Complaint) -> Complaint:
        """One that is open already is not doubled, so a retry is safe."""

        def is_same(other: Complaint) -> bool:
            return replace(other, id=new.id, sent_at=new.sent_at) == new

        def add(own: list[Complaint] | None) -> list[Complaint]:
            waiting = [each for each in own or () if not each.closed_by]
            closed = [each for each in own or () if each.closed_by]
            if not any(map(is_same, waiting)):
                if len(waiting) >= MAX_OPEN:
                    detail = f"Staff have yet to answer {MAX_OPEN} of yours. Wait for them."
                    raise ProblemError("too_many_complaints", detail)
                waiting.append(new)
            return sorted([*closed[-MAX_CLOSED:], *waiting], key=lambda each: each.id)

        return next(filter(is_same, await self._documents.change(f"{world}.{new.from_id}", add)))

    async def close(self, world: str, complaint_id: int, by: str, resolution: str) -> Complaint:
        found = [each for each in await self.in_world(world) if each.id == complaint_id]
        if not found:
            raise ProblemError("not_found", f"There is no complaint {complaint_id}.")
        closed = replace(found[0], closed_by=by, resolution=resolution)
        await self._documents.change(
            f"{world}.{closed.from_id}",
            lambda own: [closed if each.id == closed.id else each for each in own or ()],
        )
        return closed

    async def erase(self, player: int) -> None:
        """Remove the complaints by a player, and those about them, which hold their words."""
        for key, own in (await self._documents.scan()).items():
            if key.endswith(f".{player}"):
                await self._documents.delete(key)
            elif any(each.player_id == player for each in own):
                await self._documents.change(
                    key, lambda now: [each for each in now or () if each.player_id != player]
                )
