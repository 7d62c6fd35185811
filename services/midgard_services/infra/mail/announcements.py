"""What staff have announced in each world."""

from typing import Final

from midgard_contracts.errors import ProblemError
from midgard_contracts.mail import Announcement
from midgard_services.infra.documents import Documents

MAX_ANNOUNCEMENTS: Final = 30


class Announcements:
    """A world's announcements are one value, newest first. The oldest makes room for a new one."""

    def __init__(self, documents: Documents[list[Announcement]]) -> None:
        self._documents = documents

    async def of(self, world: str) -> list[Announcement]:
        return await self._documents.get(world) or []

    async def post(self, world: str, new: Announcement) -> Announcement:
        """The newest one is not doubled, so a retry is safe."""

        def add(standing: list[Announcement] | None) -> list[Announcement]:
            if standing and (standing[0].by, standing[0].text) == (new.by, new.text):
                return standing
            return [new, *(standing or ())][:MAX_ANNOUNCEMENTS]

        return (await self._documents.change(world, add))[0]

    async def take_down(self, world: str, announcement_id: int) -> None:
        def remove(standing: list[Announcement] | None) -> list[Announcement]:
            left = [each for each in standing or () if each.id != announcement_id]
            if len(left) == len(standing or ()):
                raise ProblemError("not_found", f"There is no announcement {announcement_id}.")
            return left

        await self._documents.change(world, remove)
