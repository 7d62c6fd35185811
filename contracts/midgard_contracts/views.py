"""What clients are answered. They must ignore fields and event types that they do not know."""

from typing import Annotated, Final, Literal

from msgspec import Meta, Struct

from midgard_contracts.commands.admin import ClockMode
from midgard_contracts.events import AnyEvent
from midgard_contracts.ruleset.schema import Ruleset
from midgard_contracts.values import (
    MAX_ID,
    CellKind,
    Coordinate,
    Id,
    Mission,
    Relation,
    Resources,
    Units,
)

MAX_MAP_RADIUS: Final = 50
MAX_PAGE: Final = 1_000
MAX_PASSWORD_LENGTH: Final = 256

AccountName = Annotated[str, Meta(min_length=1, max_length=40)]
PageSize = Annotated[int, Meta(ge=1, le=MAX_PAGE)]
Offset = Annotated[int, Meta(ge=0, le=MAX_ID)]


class Receipt(Struct, frozen=True, gc=False):
    """A command's record is stored. `events` are those that the sender may see."""

    epoch: int
    position: int
    at_ms: int
    hash: str
    events: list[AnyEvent]


class Frame(Struct, frozen=True, tag_field="type", gc=False):
    """A message on the stream. Connecting with `after=cursor` resumes with no gap or repeat."""

    cursor: str
    epoch: int
    position: int


class RecordFrame(Frame, frozen=True, tag="record"):
    at_ms: int
    hash: str
    events: list[AnyEvent]


class Heartbeat(Frame, frozen=True, tag="heartbeat"):
    """Every record up to `position` that the client may see has been sent."""


class ErrorFrame(Struct, frozen=True, tag_field="type", tag="error"):
    """The last frame of a stream that the server ends. `code` is also the close's reason."""

    code: str
    detail: str


AnyFrame = RecordFrame | Heartbeat | ErrorFrame


class StreamQuery(Struct, frozen=True):
    """`after` is a frame's cursor or a bare position. Without it, the stream starts from now."""

    ticket: str = ""
    after: str = ""


class SignUp(Struct, frozen=True, forbid_unknown_fields=True):
    name: AccountName
    password: Annotated[str, Meta(min_length=8, max_length=MAX_PASSWORD_LENGTH)]


class Login(Struct, frozen=True, forbid_unknown_fields=True):
    name: AccountName
    password: Annotated[str, Meta(max_length=MAX_PASSWORD_LENGTH)]


class Token(Struct, frozen=True):
    """`id` is the account's id, which is its player's id in every world."""

    token: str
    expires_at: str
    id: int
    name: str


class Ticket(Struct, frozen=True):
    """Opens one stream, once."""

    ticket: str
    expires_at: str


class WorldEntry(Struct, frozen=True):
    name: str
    ruleset: str


class WorldList(Struct, frozen=True):
    worlds: list[WorldEntry]


class ReadyQuery(Struct, frozen=True):
    """With no `world`, a gateway is ready as long as any one world works."""

    world: str | None = None


class Health(Struct, frozen=True, omit_defaults=True):
    """`waiting_for` names what other worlds lack."""

    status: Literal["alive", "ready"]
    waiting_for: tuple[str, ...] = ()


class View(Struct, frozen=True):
    """The world after the record at `position`, with stock grown to the game time `as_of_ms`."""

    epoch: int
    position: int
    as_of_ms: int


class WinnerView(Struct, frozen=True):
    player_id: int
    name: str
    alliance_id: int | None
    at_ms: int


class WorldView(View, frozen=True):
    """`hash` is that of the record at `position`. `server_time` is RFC 3339."""

    name: str
    hash: str
    now_ms: int
    speed: float
    paused: bool
    clock: ClockMode
    server_time: str
    ruleset: str
    players: int
    winner: WinnerView | None


class RulesetView(View, frozen=True):
    ruleset: Ruleset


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


class MarchView(Struct, frozen=True, omit_defaults=True):
    """A march from `from_x`, `from_y`, its home, to `x`, `y`, or `returning` the other way.

    Only its owner is shown its `units`, `load`, `merchants` and `building`.
    """

    id: int
    mission: Mission
    player_id: int
    village_id: int
    from_x: int
    from_y: int
    x: int
    y: int
    departed_ms: int
    arrives_ms: int
    returning: bool
    at_oasis: bool
    units: Units | None = None
    load: Resources | None = None
    merchants: int | None = None
    building: str | None = None


class GarrisonView(Struct, frozen=True):
    """Units of the home village `village_id` that stand at `x`, `y`."""

    id: int
    player_id: int
    village_id: int
    x: int
    y: int
    units: Units


class JobView(Struct, frozen=True):
    """Only the running job has a `done_ms`."""

    id: int
    building: str
    index: int
    level: int
    paid: Resources
    done_ms: int | None


class BatchView(Struct, frozen=True):
    id: int
    building: str
    unit: str
    left: int
    next_ms: int
    done_ms: int


class HeldOasisView(Struct, frozen=True):
    x: int
    y: int
    type: str
    loyalty: int


class OfferView(Struct, frozen=True):
    """The village at `x`, `y` gives one resource to whoever sends what it `wants`."""

    id: int
    player_id: int
    village_id: int
    x: int
    y: int
    gives: Resources
    wants: Resources


class OffersView(View, frozen=True):
    """Oldest first."""

    offers: list[OfferView]
    next_offset: int | None


class VillageView(View, frozen=True):
    """`production` is hourly and before `upkeep`. `buildings` gives the level of each copy.

    `famine_ms` is when units will next starve, if nothing changes.
    """

    id: int
    player_id: int | None
    name: str
    x: int
    y: int
    capital: bool
    population: int
    stock: Resources
    capacity: Resources
    production: Resources
    upkeep: int
    buildings: dict[str, list[int]]
    build_queue: list[JobView]
    training_queue: list[BatchView]
    units: Units
    oases: list[HeldOasisView]
    marches: list[MarchView]
    incoming: list[MarchView]
    guests: list[GarrisonView]
    garrisons: list[GarrisonView]
    oasis_slots: int
    merchants: int
    free_merchants: int
    offers: list[OfferView]
    famine_ms: int | None


class MarchesView(View, frozen=True):
    marches: list[MarchView]
    next_offset: int | None


class CellView(Struct, frozen=True, omit_defaults=True, gc=False):
    """On a held oasis, `village_id` and `player_id` name its holder."""

    x: int
    y: int
    kind: CellKind
    zone: str
    reserved: bool
    oasis_type: str | None = None
    animals: Units | None = None
    village_id: int | None = None
    name: str | None = None
    population: int | None = None
    player_id: int | None = None
    player_name: str | None = None
    alliance_id: int | None = None
    alliance_tag: str | None = None
    relation: Relation | None = None


class MapView(View, frozen=True):
    cells: list[CellView]


class AtlasView(View, frozen=True):
    """All that stands on the map, in reading order. Each row is an array:

    - `alliances`: id, tag, name
    - `players`: id, name, alliance id
    - `villages`: x, y, id, player id, population, name
    - `npc_villages`: x, y, id; the one at 0, 0 is Yggdrasil
    - `oases`: x, y, type, player id, village id
    """

    alliances: list[tuple[int, str, str]]
    players: list[tuple[int, str, int | None]]
    villages: list[tuple[int, int, int, int, int, str]]
    npc_villages: list[tuple[int, int, int]]
    oases: list[tuple[int, int, str, int | None, int | None]]


class LeaderboardRow(Struct, frozen=True):
    rank: int
    id: int
    name: str
    score: int


class LeaderboardView(View, frozen=True):
    name: str
    rows: list[LeaderboardRow]
    next_offset: int | None


class Report(Struct, frozen=True):
    """An event worth keeping, as this player may see it. `type` is the event's."""

    position: int
    at_ms: int
    type: str
    event: AnyEvent


class ReportsView(View, frozen=True):
    """Newest first. To page on while reports arrive, keep `before` at the first `position` + 1."""

    reports: list[Report]
    next_offset: int | None


class Query(Struct, frozen=True, tag_field="type", omit_defaults=True, kw_only=True):
    """What a view is asked for with. It waits until the projection has `min_position`."""

    min_position: Offset = 0


class PagedQuery(Query, frozen=True, kw_only=True):
    limit: PageSize = 100
    offset: Offset = 0


class WorldQuery(Query, frozen=True, tag="world"):
    pass


class RulesetQuery(Query, frozen=True, tag="ruleset"):
    pass


class PlayerQuery(Query, frozen=True, tag="me"):
    pass


class VillageQuery(Query, frozen=True, tag="village"):
    id: Id


class MarchesQuery(PagedQuery, frozen=True, tag="marches"):
    pass


class OffersQuery(PagedQuery, frozen=True, tag="offers"):
    pass


class MapQuery(Query, frozen=True, tag="map"):
    x: Coordinate = 0
    y: Coordinate = 0
    radius: Annotated[int, Meta(ge=0, le=MAX_MAP_RADIUS)] = 7
    at_ms: Offset | None = None


class AtlasQuery(Query, frozen=True, tag="atlas"):
    at_ms: Offset | None = None


class LeaderboardQuery(PagedQuery, frozen=True, tag="leaderboard"):
    """`find` asks for the page that has this player or alliance, in place of `offset`."""

    name: str
    at_ms: Offset | None = None
    find: Id | None = None


class ReportsQuery(PagedQuery, frozen=True, tag="reports"):
    before: Id | None = None


class MapDumpQuery(Query, frozen=True, tag="map_dump"):
    pass


AnyQuery = (
    WorldQuery
    | RulesetQuery
    | PlayerQuery
    | VillageQuery
    | MarchesQuery
    | OffersQuery
    | MapQuery
    | AtlasQuery
    | LeaderboardQuery
    | ReportsQuery
    | MapDumpQuery
)
