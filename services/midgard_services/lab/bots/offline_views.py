"""What a bot sees of an in-memory world. It uses the same views that the API serves."""

import re
from collections import defaultdict, deque
from typing import Final, TypeVar

from msgspec.structs import replace

from midgard_contracts import alliance_views as alliances
from midgard_contracts.diplomacy import alliance_with, relation
from midgard_contracts.events.marches import MarchStarted
from midgard_contracts.records import Record
from midgard_contracts.state.world import EMPTY_CELL, World
from midgard_contracts.views import CellView, MarchesQuery, MarchView, OffersQuery, Report
from midgard_contracts.visibility import PUBLIC, REPORTED, Viewer, reports_of
from midgard_projections.store.rows import site_row
from midgard_projections.views.alliances import alliance_view
from midgard_projections.views.players import player_view
from midgard_projections.views.targets import farm_lists_view
from midgard_projections.views.villages import marches_view, offers_view, village_view
from midgard_projections.views.world import yggdrasil_view
from midgard_services.lab.bots.mind import Bot
from midgard_services.lab.bots.sight import MOST_REPORTS, SURVEY_RADIUS, Fellowship, Sight

T = TypeVar("T")

_TAKEN_CELL: Final = re.compile(b"[^%c]" % EMPTY_CELL)


class OfflineViews:
    """Pass every record to `follow`, which tracks the players' reports and settler parties."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._unread: dict[int, deque[Report]] = defaultdict(lambda: deque(maxlen=MOST_REPORTS))
        self._parties: list[int] = []

    def follow(self, record: Record) -> None:
        for event in record.events:
            if type(event) is MarchStarted and event.mission == "found_village":
                self._parties.append(event.march)
            elif type(event) in REPORTED:
                for player, shown in reports_of(event).items():
                    tag = str(shown.__struct_config__.tag)
                    self._unread[player].append(Report(record.position, record.at_ms, tag, shown))

    def sight(self, bot: Bot, now_ms: int) -> Sight:
        world, viewer = self._world, Viewer(bot.id)

        def ask(query: alliances.AnyAllianceQuery, answer: type[T]) -> T:
            view = alliance_view(world, viewer, query, now_ms)
            assert isinstance(view, answer)
            return view

        me = player_view(world, viewer, now_ms)
        villages = [village_view(world, viewer, own.id, now_ms) for own in me.villages]
        unread = self._unread.pop(bot.id, ())
        sight = Sight(
            world.rules,
            me,
            villages,
            unread,
            parties=self._parties_at(now_ms),
            farm_lists=farm_lists_view(world, viewer, now_ms).lists,
            holder=yggdrasil_view(world),
        )
        if world.rules.alliances:
            membership = ask(alliances.MembershipQuery(), alliances.MembershipView)
            own = membership.alliance and Fellowship(
                ask(alliances.AllianceQuery(membership.alliance.id), alliances.AllianceView),
                ask(alliances.MembersQuery(membership.alliance.id), alliances.MembersView).members,
                ask(alliances.PendingQuery(membership.alliance.id), alliances.PendingView),
                ask(alliances.PlansQuery(membership.alliance.id), alliances.PlansView).plans,
            )
            sight = replace(sight, membership=membership, fellowship=own)
        if not villages or not bot.memory.wants_survey(now_ms):
            return sight
        return replace(
            sight,
            cells=survey(world, bot.id, villages[0].x, villages[0].y, bot.memory.seeks_land),
            offers=offers_view(world, OffersQuery(), now_ms).offers,
            alliances=ask(alliances.AlliancesQuery(), alliances.AlliancesView).alliances,
        )

    def _parties_at(self, now_ms: int) -> list[MarchView]:
        world = self._world
        self._parties = [party for party in self._parties if party in world.marches]
        if not self._parties:
            return []
        return marches_view(world, PUBLIC, MarchesQuery(), self._parties, now_ms).marches


def survey(world: World, player: int, x: int, y: int, reserved: bool = False) -> list[CellView]:
    """The cells around x, y that are not empty, or are `reserved`, as the map shows them."""
    tiles: list[int] = []
    for row in world.grid.window(x, y, SURVEY_RADIUS):
        if reserved:
            tiles += [tile for tile in row if world.cells[tile] or tile in world.reserved_tiles]
        else:
            taken = _TAKEN_CELL.finditer(world.cells, row.start, row.stop)
            tiles += [found.start() for found in taken]
    return [_cell(world, player, tile) for tile in tiles]


def _cell(world: World, viewer: int, tile: int) -> CellView:
    """A simulation has no DuckDB, so this reads the row that the projector would write there."""
    row = site_row(world, *world.grid.cell(tile))
    zone, reserved = world.rules.map.zone_at(row.x, row.y), tile in world.reserved_tiles
    cell = CellView(
        row.x,
        row.y,
        row.kind,
        zone,
        reserved,
        row.oasis_type,
        row.animals,
        row.village_id,
        row.name,
        row.population,
        tier=row.tier,
    )
    if row.player_id is None:
        return cell
    owner, alliance = world.players[row.player_id], alliance_with(world, row.player_id)
    return replace(
        cell,
        player_id=owner.id,
        player_name=owner.name,
        alliance_id=alliance.id if alliance else None,
        alliance_tag=alliance.tag if alliance else None,
        relation=relation(world, viewer, owner.id),
    )
