import pytest

from midgard_contracts.errors import ProblemError
from midgard_contracts.events.books import UnitsMoved
from midgard_contracts.events.marches import GarrisonFormed, MarchEnded
from midgard_contracts.state.snapshot import decode_snapshot, encode_snapshot
from midgard_contracts.values import Resources
from midgard_contracts.views import MarchesQuery
from midgard_contracts.visibility import PUBLIC, Viewer
from midgard_projections.store.projection import Projection
from midgard_projections.views import villages
from midgard_projections.views.players import player_view
from midgard_projections.views.world import view_time, world_view
from tests.support.scripted_log import GRID, NPC, OASIS, RULES, ScriptedLog, village_of

OPERATOR = Viewer(operator=True)


@pytest.fixture
def log():
    log = ScriptedLog(clock="wall")
    for player in (1, 2, 3):
        log.join(player, player, 5)
    return log


def marches_seen(projection, viewer, **paging):
    query = MarchesQuery(**paging)
    return villages.marches_view(projection.world, viewer, query, projection.public_marches, 0)


def projected(log):
    projection = Projection()
    projection.fold(log.lines)
    return projection


def test_a_views_time_stops_short_of_what_is_not_yet_resolved(log):
    assert view_time(log.world, 60_000_000) == 60_000
    log.march(50, 1, "raid", NPC, arrives_ms=9_000)
    assert view_time(log.world, 8_000_000) == 8_000
    assert view_time(log.world, 9_000_000) == 8_999
    log.march(51, 1, "raid", NPC, arrives_ms=5_000)
    assert view_time(log.world, 60_000_000) == log.world.now_ms == 5_000

    view = world_view(log.world, "main", 60_000_000)
    assert (view.as_of_ms, view.now_ms, view.players) == (5_000, 60_000, 3)
    assert view.server_time == "1970-01-01T00:01:00.000Z"


def test_a_village_shows_whole_stock_and_every_copy_of_every_building(log):
    before = encode_snapshot(log.world)
    view = villages.village_view(log.world, Viewer(1), village_of(1), 8_500)
    assert view.stock == Resources.each(7)
    assert view.buildings.keys() == RULES.buildings.keys()
    assert view.buildings["woodcutter"] == [1, 0, 0, 0]
    assert view.buildings["wall"] == [0]
    assert encode_snapshot(log.world) == before


@pytest.mark.parametrize(
    ("viewer", "village", "status"),
    [
        (Viewer(2), village_of(1), 403),
        (PUBLIC, village_of(1), 403),
        (PUBLIC, GRID.tile(*NPC), 403),
        (Viewer(1), village_of(9), 404),
    ],
)
def test_a_village_is_hidden_from_all_but_its_owner(log, viewer, village, status):
    with pytest.raises(ProblemError) as raised:
        villages.village_view(log.world, viewer, village, 0)
    assert raised.value.problem.status == status


def test_me_is_not_found_before_joining(log):
    assert [v.id for v in player_view(log.world, Viewer(2), 0).villages] == [2_000_002]
    with pytest.raises(ProblemError, match="join_world"):
        player_view(log.world, Viewer(9), 0)


def test_incoming_covers_oases_and_shows_neither_units_nor_scouts(log):
    oasis, home = log.world.site_at(*OASIS), log.world.villages[village_of(2)]
    oasis.player, oasis.village, home.oases = 2, home.id, [oasis.id]
    log.march(50, 1, "raid", (2, 5), 90_000)
    log.march(51, 1, "attack", OASIS, 80_000)
    log.march(52, 1, "scout", (2, 5), 70_000)
    view = villages.village_view(log.world, Viewer(2), home.id, 9_000)
    assert [(m.id, m.at_oasis, m.units, m.load) for m in view.incoming] == [
        (51, True, None, None),
        (50, False, None, None),
    ]
    own = villages.village_view(log.world, Viewer(1), village_of(1), 9_000)
    assert [(m.id, m.units) for m in own.marches] == [(i, {"huskarl": 5}) for i in (52, 51, 50)]


def test_a_garrison_is_a_guest_where_it_stands(log):
    host = village_of(2)
    log.add(
        GarrisonFormed(1, 70, 2, village_of(1), host, host),
        UnitsMoved((1,), "operator", 0, "garrison", 70, {"huskarl": 4}),
    )
    [guest] = villages.village_view(log.world, Viewer(2), host, 9_000).guests
    assert (guest.player_id, guest.x, guest.y, guest.units) == (1, 2, 5, {"huskarl": 4})
    assert villages.village_view(log.world, OPERATOR, village_of(1), 9_000).garrisons == [guest]


def test_marches_are_ones_own_the_incoming_and_the_public(log):
    log.march(50, 1, "raid", (2, 5), 90_000)
    log.march(51, 1, "raid", NPC, 80_000)
    log.march(52, 3, "found_village", (9, 9), 70_000)
    projection = projected(log)
    restarted = Projection(decode_snapshot(encode_snapshot(projection.world))[0])
    for viewer, ids in [
        (Viewer(1), [52, 51, 50]),
        (Viewer(2), [52, 50]),
        (PUBLIC, [52]),
        (OPERATOR, [52, 51, 50]),
    ]:
        assert [march.id for march in marches_seen(projection, viewer).marches] == ids
        assert marches_seen(restarted, viewer) == marches_seen(projection, viewer)
    assert marches_seen(projection, PUBLIC).marches[0].units is None

    first = marches_seen(projection, Viewer(1), limit=2)
    last = marches_seen(projection, Viewer(1), limit=2, offset=first.next_offset)
    assert ([march.id for march in last.marches], last.next_offset) == ([50], None)

    log.add(
        UnitsMoved((3,), "march", 52, "battle", 0, {"huskarl": 5}),
        MarchEnded(3, 52, "found_village", 0),
    )
    assert marches_seen(projected(log), PUBLIC).marches == []
