"""The orders that a hold sends to its world: tribute, its ending, and its owner's activity."""

from typing import Final

from midgard_contracts.commands.holds import EndHold, PayTribute
from midgard_contracts.commands.villages import NoteActivity
from midgard_contracts.records import Order
from midgard_contracts.state.entities import Charter
from midgard_contracts.wire import OrderBatch
from midgard_services.game.genesis import SYSTEM
from midgard_services.holds.game.engine import HoldEngine
from midgard_services.holds.service.context import Context
from midgard_services.infra.bus import OrderLog

TRIBUTE_WAIT_S: Final = 2.0

Result = PayTribute | EndHold


class WorldOrders:
    def __init__(self, context: Context, charter: Charter, engine: HoldEngine) -> None:
        self._context = context
        self._charter = charter
        self._engine = engine
        self._sent: set[Result] = set()

    async def note_activity(self) -> None:
        await self._send([Order(NoteActivity(), self._charter.player)])

    async def send_results(self) -> None:
        """Send each result that the world has not recorded yet.

        A new host may repeat what the last one sent. That is safe, as the world pays only once.
        """
        if results := self.unsent_results():
            await self._send([Order(each, operator=SYSTEM, key=_key_of(each)) for each in results])
            self._sent.update(results)

    def unsent_results(self) -> list[Result]:
        return [each for each in self._unrecorded_results() if each not in self._sent]

    async def wait_until_recorded(self) -> None:
        """Wait until the world has recorded every result, or `TRIBUTE_WAIT_S` has passed."""
        await self._context.follower.until(lambda: not self._unrecorded_results(), TRIBUTE_WAIT_S)

    def _unrecorded_results(self) -> list[Result]:
        charter, status = self._charter, self._engine.hold.status
        if charter.ending:
            return []
        unpaid = [each for each in self._engine.razed if each not in charter.paid]
        results: list[Result] = [PayTribute(charter.id, each) for each in unpaid]
        if status in ("won", "lost"):
            results.append(EndHold(charter.id, "won" if status == "won" else "lost"))
        return results

    async def _send(self, orders: list[Order]) -> None:
        await OrderLog(self._context.bus, self._context.world).append(OrderBatch(orders))


def _key_of(result: Result) -> str:
    """An idempotency key, so that a result that is sent twice usually makes only one record."""
    return f"hold:{result.hold}:{result.stronghold if isinstance(result, PayTribute) else 'end'}"
