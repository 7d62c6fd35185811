"""The atlas with an object for each row, for clients whose types do not keep tuples apart."""

from msgspec import Struct

from midgard_contracts.views.base import View
from midgard_contracts.views.map import AtlasQuery


class AtlasAlliance(Struct, frozen=True, gc=False):
    id: int
    tag: str
    name: str


class AtlasPlayer(Struct, frozen=True, gc=False):
    id: int
    name: str
    alliance_id: int | None


class AtlasVillage(Struct, frozen=True, gc=False):
    x: int
    y: int
    id: int
    player_id: int
    population: int
    name: str


class AtlasNpcVillage(Struct, frozen=True, gc=False):
    x: int
    y: int
    id: int


class AtlasOasis(Struct, frozen=True, gc=False):
    x: int
    y: int
    type: str
    player_id: int | None
    village_id: int | None


class NamedAtlasView(View, frozen=True):
    """What `AtlasView` holds, with a name for each value."""

    alliances: list[AtlasAlliance]
    players: list[AtlasPlayer]
    villages: list[AtlasVillage]
    npc_villages: list[AtlasNpcVillage]
    oases: list[AtlasOasis]


class NamedAtlasQuery(AtlasQuery, frozen=True, tag="named_atlas"):
    pass
