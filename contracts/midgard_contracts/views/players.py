"""A player's own account in a world, with a list of their villages."""

from msgspec import Struct

from midgard_contracts.views.base import Query, View


class VillageEntry(Struct, frozen=True):
    id: int
    name: str
    x: int
    y: int
    population: int
    capital: bool


class PlayerView(View, frozen=True):
    id: int
    name: str
    population: int
    villages: list[VillageEntry]
    active_ms: int
    shield_until_ms: int
    bonus_until_ms: int
    alliance_id: int | None = None


class PlayerQuery(Query, frozen=True, tag="me"):
    pass
