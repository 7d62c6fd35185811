"""Records as an answer shows them: with no seed, salt or key, and with players' latest names."""

from typing import Any, Final

from msgspec import Struct

from midgard_contracts.commands.admin import ReviseRules
from midgard_contracts.commands.base import Command
from midgard_contracts.events.base import Event
from midgard_contracts.fields import Meaning, find, rewrite
from midgard_contracts.records import Due, Record, Refusal
from midgard_contracts.state.world import World, order_of
from midgard_services.game.admin.sanctions import ERASED_VILLAGE
from midgard_services.operations.audit.actions import as_shown

_FIRST_SWEEP: Final = 1_024


class Names(dict[int, str]):
    """Players' names as `world` has them."""

    def __init__(self, world: World) -> None:
        super().__init__({player.id: player.name for player in world.players.values()})
        self._erased = {player.id for player in world.players.values() if player.erased}

    def of_village(self, player: int, name: str) -> str:
        """What to show for a name that this player gave to a village."""
        return ERASED_VILLAGE if player in self._erased else name


class Given(Struct, frozen=True, omit_defaults=True):
    """An order, and the `player` or `operator` who gave it."""

    position: int
    at_ms: int
    command: dict[str, Any]
    player: int | None = None
    name: str | None = None
    operator: str | None = None


class Step(Struct, frozen=True, omit_defaults=True):
    """One record. A `due` thing may have the order that was its `origin`."""

    position: int
    at_ms: int
    wall_us: int
    events: list[dict[str, Any]]
    order: Given | None = None
    due: Due | None = None
    origin: Given | None = None
    refusal: Refusal | None = None
    failure: str | None = None


def step_of(record: Record, names: Names, origin: Record | None = None) -> Step:
    sender = record.order.player if record.order else 0
    events = [_shown(event, sender, names) for event in record.events]
    return Step(
        position=record.position,
        at_ms=record.at_ms,
        wall_us=record.wall_us,
        events=events,
        order=_given(record, names),
        due=record.due,
        origin=_given(origin, names) if origin else None,
        refusal=record.refusal,
        failure=record.failure,
    )


def _shown(message: Command | Event, sender: int, names: Names) -> dict[str, Any]:
    """A name belongs to the first player in its message, or else to the order's sender."""
    owner = next((player for _, player in find(message, Meaning.PLAYER_ID)), sender)
    message = rewrite(message, Meaning.PLAYER_NAME, lambda name, _: names.get(owner, ""))
    message = rewrite(message, Meaning.VILLAGE_NAME, lambda name, _: names.of_village(owner, name))
    return as_shown(message)


def _given(record: Record, names: Names) -> Given | None:
    if (order := record.order) is None:
        return None
    giver = order.player or None, names.get(order.player), order.operator or None
    command = _shown(order.command, order.player, names)
    return Given(record.position, record.at_ms, command, *giver)


class Origins:
    """The order behind each thing that is still to fall due. An id tells which order made it."""

    def __init__(self) -> None:
        self._by_number: dict[int, Record] = {}
        self._sweep_at = _FIRST_SWEEP

    def follow(self, world: World, record: Record) -> Record | None:
        """Take the record that `world` has just folded, and give its origin if it has one."""
        if record.order and record.events and type(record.order.command) is not ReviseRules:
            self._by_number[world.orders] = record
            if len(self._by_number) > self._sweep_at:
                self._sweep(world)
        if record.due is None:
            return None
        for event in record.events:
            for _, job in find(event, Meaning.JOB_ID):
                return self._by_number.get(order_of(job))
        subject = record.due.subject
        # What befalls a village or a player in time comes of no one order.
        if subject in world.players or world.site(subject):
            return None
        return self._by_number.get(order_of(subject))

    def _sweep(self, world: World) -> None:
        ids = [subject for entries in world.agenda.entries.values() for subject in entries]
        ids += world.garrisons
        ids += (job.id for village in world.villages.values() for job in village.jobs)
        known = self._by_number
        self._by_number = {n: known[n] for n in map(order_of, ids) if n in known}
        self._sweep_at = 2 * len(self._by_number) + len(world.sites) + _FIRST_SWEEP
