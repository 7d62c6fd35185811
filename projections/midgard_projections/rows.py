"""The rows of the internal tables. Their fields are the columns of `sql/tables.sql`."""

from collections.abc import Mapping
from typing import Final

from msgspec import Struct

from midgard_contracts.events import AnyEvent
from midgard_contracts.events.combat import BattleFought
from midgard_contracts.events.world import WorldCreated
from midgard_contracts.geometry import Grid
from midgard_contracts.ruleset.schema import MapRules
from midgard_contracts.state.entities import Oasis, Player
from midgard_contracts.state.world import World, kind_of
from midgard_contracts.values import CellKind, Units

# The tables of current state, each with its key. All others are history, and only grow.
KEY_OF: Final[Mapping[str, str]] = {"sites": "tile", "players": "player_id"}


class Terrain(Struct, frozen=True):
    """What never changes about the map."""

    rules: MapRules
    reserved: frozenset[int]

    @property
    def grid(self) -> Grid:
        return Grid(self.rules.radius)


class Row(Struct, frozen=True, omit_defaults=True, gc=False):
    pass


class SiteRow(Row, frozen=True):
    """One that is `gone` deletes its tile's row."""

    tile: int
    x: int
    y: int
    kind: CellKind
    village_id: int | None = None
    player_id: int | None = None
    name: str | None = None
    population: int | None = None
    capital: bool | None = None
    founded_ms: int | None = None
    oasis_type: str | None = None
    animals: Units | None = None
    gone: bool = False


class PlayerRow(Row, frozen=True):
    player_id: int
    name: str
    population: int
    villages: int
    attack: int
    defence: int
    plunder: int
    joined_ms: int
    active_ms: int


class EventRow(Row, frozen=True):
    position: int
    event_index: int
    at_ms: int
    type: str
    data: object


class BattleRow(Row, frozen=True):
    position: int
    event_index: int
    at_ms: int
    mission: str
    attacker_id: int | None
    defender_id: int | None
    x: int
    y: int
    kind: CellKind | None
    winner: str | None
    loot: int


class ReportRow(Row, frozen=True):
    player_id: int
    position: int
    event_index: int
    at_ms: int
    type: str
    data: AnyEvent


def terrain_of(world: World) -> Terrain:
    return Terrain(world.rules.map, world.reserved_tiles)


def site_row(world: World, x: int, y: int) -> SiteRow:
    tile = world.grid.tile(x, y)
    site = world.sites.get(tile)
    kind = kind_of(site)
    if site is None:
        return SiteRow(tile, x, y, kind, gone=True)
    owner = site.player or None
    if isinstance(site, Oasis):
        holder, animals = site.village or None, dict(site.units)
        return SiteRow(tile, x, y, kind, holder, owner, oasis_type=site.type, animals=animals)
    return SiteRow(
        tile, x, y, kind, site.id, owner, site.name, site.population, site.capital, site.founded_ms
    )


def player_row(player: Player) -> PlayerRow:
    return PlayerRow(
        player_id=player.id,
        name=player.name,
        population=player.population,
        villages=len(player.villages),
        attack=player.attack_points,
        defence=player.defence_points,
        plunder=player.plunder,
        joined_ms=player.joined_ms,
        active_ms=player.active_ms,
    )


def battle_row(position: int, event_index: int, at_ms: int, battle: BattleFought) -> BattleRow:
    return BattleRow(
        position=position,
        event_index=event_index,
        at_ms=at_ms,
        mission=battle.mission,
        attacker_id=battle.attacker.player or None,
        defender_id=battle.defender or None,
        x=battle.x,
        y=battle.y,
        kind=battle.cell,
        winner=battle.winner,
        loot=battle.loot.total() if battle.loot else 0,
    )


def creation_data(created: WorldCreated) -> dict[str, object]:
    """The first event without its seed, and without the map, which has tables of its own."""
    return {
        "type": created.__struct_config__.tag,
        "ruleset": created.ruleset,
        "rules_revision": created.rules_revision,
        "clock": created.clock,
        "speed_thousandths": created.speed_thousandths,
    }
