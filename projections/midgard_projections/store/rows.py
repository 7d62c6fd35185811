"""The rows of the internal tables. Their fields are the columns of `sql/tables.sql`."""

from collections.abc import Mapping
from typing import Final

from msgspec import Struct

from midgard_contracts.commands.admin import CreateWorld
from midgard_contracts.commands.holds import EndHold, PayTribute
from midgard_contracts.events import AnyEvent
from midgard_contracts.fields import Meaning, rewrite
from midgard_contracts.geometry import Grid
from midgard_contracts.records import Record
from midgard_contracts.ruleset.schema import MapRules, Ruleset
from midgard_contracts.state.entities import Oasis, Player
from midgard_contracts.state.world import World, kind_of
from midgard_contracts.values import CellKind, Units
from midgard_projections.store.spelled_out import spelled_out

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


class Version(Row, frozen=True, kw_only=True):
    """How something stood after a record. Only a row of history has these filled in."""

    position: int | None = None
    at_ms: int | None = None
    wall_us: int | None = None


class SiteRow(Version, frozen=True):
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
    oasis_type: str | None = None
    animals: Units | None = None
    tier: int | None = None
    gone: bool = False
    former_player_id: int | None = None


class PlayerRow(Version, frozen=True):
    player_id: int
    name: str
    alliance_id: int | None
    population: int
    villages: int
    attack: int
    defence: int
    plunder: int
    holds: int
    banned: bool


class AllianceRow(Version, frozen=True):
    alliance_id: int
    name: str
    tag: str
    stands: bool


class ErasureRow(Row, frozen=True):
    position: int
    player_id: int
    name: str


class RecordRow(Row, frozen=True):
    position: int
    at_ms: int
    wall_us: int
    events: tuple[object, ...] | None
    command: object = None
    player_id: int | None = None
    operator: str | None = None
    refusal: str | None = None
    detail: str | None = None
    failed: bool = False
    sitter_id: int | None = None
    under_reset: bool = False


class StaffActionRow(Row, frozen=True):
    position: int
    at_ms: int
    wall_us: int
    operator: str
    moderator: bool
    command: object
    refusal: str | None


class RulesetRow(Row, frozen=True):
    """The rules from this record on. With no `ruleset`, only their revision changed."""

    position: int
    ruleset: Ruleset | None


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
    tier = (site.npc.tier or None) if site.npc else None
    return SiteRow(
        tile, x, y, kind, site.id, owner, site.name, site.population, site.capital, tier=tier
    )


def player_row(player: Player) -> PlayerRow:
    return PlayerRow(
        player.id,
        player.name,
        player.alliance or None,
        player.population,
        len(player.villages),
        player.attack_points,
        player.defence_points,
        player.plunder,
        player.strongholds_razed,
        player.is_shut_out,
    )


def record_row(record: Record, line: bytes) -> RecordRow:
    """It leaves out the seed, the salt, the key's digest, and the text of a failure."""
    order, refusal = record.order, record.refusal
    command, spelled = spelled_out(line)
    events: tuple[object, ...] | None = spelled or None
    if order and type(order.command) is CreateWorld:
        command = {"type": "create_world"}
        events = tuple(map(_creation, spelled)) or None
    if order is None:
        return RecordRow(record.position, record.at_ms, record.wall_us, events)
    return RecordRow(
        record.position,
        record.at_ms,
        record.wall_us,
        events,
        command,
        order.player or None,
        order.operator or None,
        refusal.code if refusal else None,
        refusal.detail if refusal else None,
        record.failure is not None,
        order.sitter or None,
        order.under_reset,
    )


def staff_action_row(record: Record) -> StaffActionRow | None:
    """A hold's news comes under an operator's name, but is nobody's action."""
    order = record.order
    if not (order and order.operator) or isinstance(order.command, PayTribute | EndHold):
        return None
    refusal = "failed" if record.failure else record.refusal and record.refusal.code
    command = rewrite(order.command, Meaning.SECRET, lambda *_: "")
    return StaffActionRow(
        record.position,
        record.at_ms,
        record.wall_us,
        order.operator,
        order.moderator,
        command,
        refusal or None,
    )


def _creation(created: Struct) -> dict[str, object]:
    """The first event without its seed, and without the map, which has tables of its own."""
    kept = ("ruleset", "rules_revision", "clock", "speed_thousandths", "starts_us", "registration")
    return {"type": "world_created"} | {name: getattr(created, name) for name in kept}
