"""The whole state of one world."""

from collections.abc import Callable, Mapping
from typing import Annotated, Any, Final

from msgspec import Struct

from midgard_contracts.chain import EMPTY, Head
from midgard_contracts.commands.admin import Registration
from midgard_contracts.geometry import Grid, quadrant_of
from midgard_contracts.records import Due
from midgard_contracts.revisions import Change, Since
from midgard_contracts.ruleset.schema import Ruleset
from midgard_contracts.state.agenda import Agenda, Entry
from midgard_contracts.state.alliances import Alliance, Suitor, TimedMarch
from midgard_contracts.state.clock import Clock
from midgard_contracts.state.entities import (
    Batch,
    Charter,
    Entity,
    Garrison,
    March,
    Oasis,
    Offer,
    Player,
    Site,
    Village,
)
from midgard_contracts.state.farm_lists import FarmList
from midgard_contracts.state.parts import Parts
from midgard_contracts.state.spacing import Spacing
from midgard_contracts.values import CellKind

# A byte for each tile, so that a stretch of the map can be searched at once.
EMPTY_CELL: Final = 0
PLAYER_CELL: Final = 1
OTHER_CELL: Final = 2

# What the map was made with is named by its tile. Later ids start above every tile.
_FIRST_ID: Final = 1_000_000
_IDS_PER_ORDER: Final = 10


class Holder(Struct, frozen=True, omit_defaults=True, gc=False):
    """The player who holds Yggdrasil, for their `alliance` or, if that is 0, alone."""

    player: int
    alliance: int
    wins_at_ms: int


class Winner(Struct, frozen=True, omit_defaults=True, gc=False):
    """How the round ended. `player` is 0 if nobody won it."""

    player: int
    alliance: int
    at_ms: int


class World(Struct, omit_defaults=True, dict=True):
    """The fields are the state. The indexes that `__post_init__` adds follow from them.

    `orders` counts the orders so far, except `revise_rules`, and one that made many things
    counts several times. `parked` are due things that failed, until they are retried.
    `invitations` gives the uses left of each code, by its hash.
    """

    seed: str
    rules: Ruleset
    rules_revision: int
    clock: Clock
    reserved: dict[str, tuple[int, ...]]
    agenda: Agenda
    position: int = 0
    hash: str = EMPTY.hash
    epoch: int = 1
    place: tuple[int, int] = (0, 0)
    now_ms: int = 0
    wall_us: int = 0
    orders: int = 0
    winner: Winner | None = None
    parked: list[Due] = []
    players: dict[int, Player] = {}
    villages: dict[int, Village] = {}
    oases: dict[int, Oasis] = {}
    batches: dict[int, Batch] = {}
    marches: dict[int, March] = {}
    garrisons: dict[int, Garrison] = {}
    offers: dict[int, Offer] = {}
    timed_marches: dict[int, TimedMarch] = {}
    alliances: dict[int, Alliance] = {}
    suitors: dict[int, Suitor] = {}
    holds: dict[int, Charter] = {}
    farm_lists: Annotated[dict[int, FarmList], Since(2)] = {}
    holder: Annotated[Holder | None, Since(2)] = None
    starts_us: Annotated[int, Since(2)] = 0
    registration: Annotated[Registration | None, Since(2)] = None
    invitations: Annotated[dict[str, int], Since(2)] = {}

    def __post_init__(self) -> None:
        self.grid = Grid(self.rules.map.radius)
        self.sites: dict[int, Site] = {}
        self.cells = bytearray([OTHER_CELL]) + bytearray(self.grid.side**2)
        self.spacing = Spacing(
            self.cells, PLAYER_CELL, self.grid.side, self.rules.map.spawn_spacing
        )
        self.reserved_tiles = frozenset(tile for zone in self.reserved.values() for tile in zone)
        self.spawn_tiles = {zone: self._by_quadrant(tiles) for zone, tiles in self.reserved.items()}
        self.quadrant_players = [0, 0, 0, 0]
        # The entities that the latest record made, changed or removed; some more than once.
        self.touched: list[Entity] = []
        for village in self.villages.values():
            self.occupy(village)
        for oasis in self.oases.values():
            self.occupy(oasis)
        for player in self.players.values():
            self.quadrant_players[player.quadrant] += bool(player.villages)
        # The timed marches of each village.
        self.timetables: dict[int, list[int]] = {}
        for timed in self.timed_marches.values():
            self.timetables.setdefault(timed.village, []).append(timed.id)
        # Each table's ids, as the records' digests divide them.
        self.parts: dict[str, Parts] = {}
        self.agenda.sweep()

    @property
    def head(self) -> Head:
        return Head(self.position, self.hash)

    @property
    def yggdrasil(self) -> Village:
        return self.villages[self.grid.tile(0, 0)]

    def keeper_of(self, site: Site) -> int:
        """The player who owns a site, or who holds it if it is Yggdrasil. 0 is nobody."""
        return self.holder.player if self.holder and not (site.x or site.y) else site.player

    def has(self, change: Change) -> bool:
        """Whether the world's revision of the rules includes this change."""
        return self.rules_revision >= change.revision

    def time_at(self, wall_us: int) -> int:
        """The game time at a wall time. It never runs backwards, and stops with the round."""
        return self.now_ms if self.winner else max(self.now_ms, self.clock.game_ms(wall_us))

    def next_due(self) -> Entry | None:
        """What is to happen next. Once the round is over, only its final count still does."""
        return self.agenda.first_of("final_count") if self.winner else self.agenda.first()

    def new_id(self, slot: int = 0) -> int:
        """The id of the `slot`-th thing that the current order makes."""
        return _FIRST_ID + self.orders * _IDS_PER_ORDER + slot

    def reserve_ids(self, count: int) -> None:
        """Keep later orders from the first `count` ids of the current one."""
        self.orders += max(0, count - 1) // _IDS_PER_ORDER

    def site(self, site_id: int) -> Site | None:
        return self.villages.get(site_id) or self.oases.get(site_id)

    def site_at(self, x: int, y: int) -> Site | None:
        return self.sites.get(self.grid.tile(x, y)) if self.grid.holds(x, y) else None

    def occupy(self, site: Site) -> None:
        tile = self.grid.tile(site.x, site.y)
        if self.sites.setdefault(tile, site) is not site:
            raise ValueError(f"the cell {site.x},{site.y} is already taken")
        self.cells[tile] = PLAYER_CELL if kind_of(site) == "player_village" else OTHER_CELL

    def vacate(self, site: Site) -> None:
        tile = self.grid.tile(site.x, site.y)
        del self.sites[tile]
        self.cells[tile] = EMPTY_CELL

    def _by_quadrant(self, tiles: tuple[int, ...]) -> list[list[int]]:
        quadrants: list[list[int]] = [[], [], [], []]
        for tile in tiles:
            quadrants[quadrant_of(*self.grid.cell(tile))].append(tile)
        return quadrants


# How each type of event changes the world.
Appliers = Mapping[type, Callable[[World, Any], None]]


def kind_of(site: Site | None) -> CellKind:
    if site is None:
        return "empty"
    if isinstance(site, Oasis):
        return "oasis"
    if site.player:
        return "player_village"
    return "npc_village" if site.x or site.y else "yggdrasil"


def order_of(entity_id: int) -> int:
    """The number of the order that made an entity. The first order made the map."""
    return max(1, (entity_id - _FIRST_ID) // _IDS_PER_ORDER)
