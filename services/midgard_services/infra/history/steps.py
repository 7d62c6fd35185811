"""Records as an answer shows them: with no seed, salt or key, and with players' latest names."""

from collections.abc import Iterable
from typing import Any, Final, Self

import msgspec
from msgspec.structs import replace

from midgard_contracts.commands.base import Command
from midgard_contracts.events.base import Event
from midgard_contracts.fields import Meaning, find, rewrite
from midgard_contracts.history import Given, Step
from midgard_contracts.records import Record
from midgard_contracts.state.world import World
from midgard_contracts.values import ERASED_VILLAGE
from midgard_contracts.visibility import Viewer, visible_events

OPERATOR: Final = Viewer(operator=True)


class Names(dict[int, str]):
    """Players' latest names, so that no answer shows one that has since been erased."""

    def __init__(self, players: Iterable[tuple[int, str, bool]]) -> None:
        listed = list(players)
        super().__init__({player: name for player, name, _ in listed})
        self._erased = {player for player, _, is_erased in listed if is_erased}

    @classmethod
    def of(cls, world: World) -> Self:
        return cls((each.id, each.name, each.erased) for each in world.players.values())

    def of_village(self, player: int, name: str) -> str:
        """What to show for a name that this player gave to a village."""
        return ERASED_VILLAGE if player in self._erased else name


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


def step_for(
    viewer: Viewer, record: Record, names: Names, origin: Record | None = None
) -> Step | None:
    """Only what the viewer may know of a record, or None if that is nothing."""
    if viewer.operator:
        return step_of(record, names, origin)
    events = tuple(visible_events(record.events, viewer))
    if record.order and record.order.player == viewer.player:
        return step_of(replace(record, events=events, failure=record.failure and "failed"), names)
    if not events:
        return None
    own = origin if origin and origin.order and origin.order.player == viewer.player else None
    due = record.due if own else None
    return step_of(replace(record, events=events, order=None, due=due, refusal=None), names, own)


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
    return Given(
        record.position, record.at_ms, command, *giver, order.sitter or None, order.under_reset
    )


def as_shown(item: Command | Event) -> dict[str, Any]:
    """Plain data, without its secrets, and with a ruleset's name in place of its text."""
    plain: dict[str, Any] = msgspec.to_builtins(rewrite(item, Meaning.SECRET, lambda *_: ""))
    for field, _ in find(item, Meaning.SECRET):
        plain.pop(field, None)
    if isinstance(plain.get("ruleset"), dict):
        plain["ruleset"] = plain["ruleset"]["name"]
    return plain
