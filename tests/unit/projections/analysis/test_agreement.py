"""SQL, `ledger`, the leaderboards and time travel give the same figures, day by day."""

from collections import Counter
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

import pytest

from midgard_contracts.records import WORLD_LOG
from midgard_contracts.state.training import village_at
from midgard_contracts.values import DAY_MS, GRAINS, RESOURCES
from midgard_contracts.visibility import Viewer
from midgard_projections.analysis import segments
from midgard_projections.cookbook import recipes
from midgard_projections.views.rankings import LEADERBOARDS
from midgard_projections.views.villages import village_view
from midgard_services.infra.archive import open_archive
from midgard_services.operations.disputes.ledger import Ledger, world_ledger
from midgard_services.operations.disputes.moments import START, Moment
from midgard_services.operations.disputes.timeline import Period, Timeline
from tests.support.editions import edition_of, rows
from tests.support.eventful_round import eventful_round
from tests.support.rounds import short_round

pytestmark = pytest.mark.slow

RELEASED = Path(__file__).parents[3] / "releases" / "v1" / "midgard.jsonl.gz"
SCORES = ("population", "villages", "attack", "defence", "plunder", "holds")
WEEKLY = {"climbers": 0, "attackers": 2, "defenders": 3, "raiders": 4}
AMOUNTS = ", ".join(RESOURCES)
# A day's ledger ends a millisecond before midnight, and less than this accrues in a millisecond.
LAST_MS = 1


def released():
    with open_archive(RELEASED) as archive:
        return [line for log, line in archive.entries() if log == WORLD_LOG]


ROUNDS = {
    "bots": lambda: short_round().lines,
    "scripted saga": lambda: eventful_round().lines,
    "release 1": released,
}


class Day(NamedTuple):
    """A day's books, and the state in its last millisecond. The dicts are by player."""

    ledger: Ledger
    scores: dict
    alliance: dict
    banned: set
    stock: dict
    army: dict
    villages: list


class Onward:
    """A timeline that goes on from where the last period ended, and so reads the log once."""

    def __init__(self, cursor):
        self.cursor = cursor

    @contextmanager
    def before(self, period):
        self.cursor.wait_until(period.start)
        yield self.cursor


def day_of(ledger, world):
    at_ms, stock, army = ledger.end.at_ms, {}, {}
    owned = [village for village in world.villages.values() if village.player]
    for each in owned:
        view = village_view(world, Viewer(each.player), each.id, at_ms)
        stock[each.player] = stock.get(each.player, 0) + view.stock.total()
        army.setdefault(each.player, Counter()).update(village_at(world, each, at_ms).units)
    for each in (*world.marches.values(), *world.offers.values()):
        stock[each.player] = stock.get(each.player, 0) + each.stock.total() // GRAINS
    for each in (*world.marches.values(), *world.garrisons.values()):
        army.setdefault(each.player, Counter()).update(each.units)
    players = world.players.values()
    points = ("attack_points", "defence_points", "plunder", "strongholds_razed")
    return Day(
        ledger,
        {p.id: (p.population, len(p.villages), *(getattr(p, n) for n in points)) for p in players},
        {p.id: p.alliance for p in players if p.alliance},
        {p.id for p in players if p.is_shut_out},
        stock,
        army,
        sorted((each.x, each.y, each.player, each.population) for each in owned),
    )


@pytest.fixture(scope="module", params=ROUNDS)
def lines(request):
    return ROUNDS[request.param]()


@pytest.fixture(scope="module")
def db(lines, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(segments, "SEALED_RECORDS", len(lines) // 2 + 1)
        edition = edition_of(lines, tmp_path_factory.mktemp("round"))
    with closing(edition):
        yield edition


@pytest.fixture(scope="module")
def timeline(lines):
    return Timeline(lambda after: (line for line in lines[after:]))


@pytest.fixture(scope="module")
def days(timeline):
    found = []
    with timeline.at(START) as cursor:
        for day in range(timeline.end.at_ms // DAY_MS + 1):
            period = Period(Moment("at_ms", day * DAY_MS), Moment("at_ms", (day + 1) * DAY_MS - 1))
            found.append(day_of(world_ledger(Onward(cursor), period), cursor.world))
    assert len(found) > 1
    return found


def whole(grains):
    return [grains.get(resource, 0) / GRAINS for resource in RESOURCES]


def flat(table):
    return {(key, i): n for key, amounts in table.items() for i, n in enumerate(amounts)}


def assert_close(found, wanted, within):
    found, wanted = flat(found), flat(wanted)
    zeroes = dict.fromkeys(found | wanted, 0)
    assert zeroes | found == pytest.approx(zeroes | wanted, abs=within, rel=1e-12)


def accounts(book):
    sides = {"source": book.sources, "sink": book.sinks}
    sides |= {"opening": {"balance": book.opening}, "closing": {"balance": book.closing}}
    return {(side, name): whole(each) for side, own in sides.items() for name, each in own.items()}


def test_each_days_flows_and_balances_are_the_ledgers(db, days):
    found = rows(
        db,
        f"""SELECT day, if(is_gain, 'source', 'sink'), if(is_gain, source, sink), {AMOUNTS}
        FROM resource_days WHERE is_gain OR is_loss
        UNION ALL SELECT day, moment, 'balance', {AMOUNTS} FROM resource_balances""",
    )
    summed = {}
    for day, side, name, *amounts in found:
        before = summed.get((day, side, name), [0] * 4)
        summed[day, side, name] = [a + b for a, b in zip(before, amounts, strict=True)]
    wanted = {
        (day, *key): amounts
        for day, each in enumerate(days)
        for key, amounts in accounts(each.ledger.resources).items()
    }
    assert all(each.ledger.balanced for each in days)
    assert_close(summed, wanted, LAST_MS)


def test_the_recipe_of_sources_and_sinks_is_the_whole_ledger(db, timeline):
    [query] = [each.query for each in recipes() if each.name == "sources_and_sinks"]
    found = {(side, name): amounts for side, name, *amounts in rows(db, query)}
    assert_close(found, accounts(world_ledger(timeline, Period()).resources), 0.5)


def test_each_players_day_is_the_state_at_its_end(db, days):
    columns = (
        f"day, player_id, alliance_id, banned, wood + clay + iron + wheat, {', '.join(SCORES)}"
    )
    found = rows(db, f"SELECT {columns} FROM player_days")
    assert {(day, player): tuple(rest[3:]) for day, player, *rest in found} == {
        (day, player): scores for day, d in enumerate(days) for player, scores in d.scores.items()
    }
    for day, player, alliance, banned, stock, *_ in found:
        state = days[day]
        assert (alliance, banned) == (state.alliance.get(player), player in state.banned)
        # In its last millisecond, each stock may pass a whole number.
        assert stock == pytest.approx(state.stock.get(player, 0), abs=4 * state.scores[player][1])
    assert sorted(rows(db, "SELECT day, player_id, unit, count FROM army_days")) == sorted(
        (day, player, *stack)
        for day, each in enumerate(days)
        for player, army in each.army.items()
        for stack in army.items()
    )


def boards_of(day, week_before):
    ranked = {p: s for p, s in day.scores.items() if s[1] and p not in day.banned}
    boards = {name: {p: s[i] for p, s in ranked.items()} for i, name in enumerate(SCORES)}
    for name, i in WEEKLY.items():
        gains = {p: s[i] - week_before.get(p, [0] * 6)[i] for p, s in ranked.items()}
        boards[f"week_{name}"] = {player: gain for player, gain in gains.items() if gain > 0}
    members = Counter(day.alliance.values())
    for i, name in enumerate(("population", "territory", "attack", "defence")):
        boards[f"alliance_{name}"] = {
            alliance: sum(day.scores[p][i] for p, own in day.alliance.items() if own == alliance)
            for alliance in members
        }
    totals = boards["alliance_population"].items()
    return boards | {"alliance_average": {a: int(n / members[a] + 0.5) for a, n in totals}}


def test_the_leaderboards_and_the_map_of_each_day_are_the_state_at_its_end(db, days):
    ends = (
        "(SELECT DISTINCT day, least(day_ms(day + 1) - 1, as_of_ms) AS ms FROM player_days, world)"
    )
    boards = f"unnest({list(LEADERBOARDS)}) AS boards(board)"
    ranked = rows(
        db, f"SELECT board, day, id, score FROM {ends}, {boards}, leaderboard_at(board, ms)"
    )
    found = {row[:3]: row[3] for row in ranked}
    wanted = {
        (name, number, id_): score
        for number, day in enumerate(days)
        for before in [days[number // 7 * 7 - 1].scores if number >= 7 else {}]
        for name, board in boards_of(day, before).items()
        for id_, score in board.items()
    }
    assert found == wanted

    for name in ("population", "attack", "defence"):
        sums = rows(db, f"SELECT 'alliance_{name}', day, alliance_id, {name} FROM alliance_days")
        assert {row[:3]: row[3] for row in sums} == {
            key: score for key, score in wanted.items() if key[0] == f"alliance_{name}"
        }
    query = f"SELECT day, x, y, player_id, population FROM {ends}, map_at(ms)"
    assert sorted(rows(db, f"{query} WHERE kind = 'player_village'")) == [
        (number, *village) for number, day in enumerate(days) for village in day.villages
    ]


def test_the_loot_of_each_days_battles_is_the_plunder_that_it_added(db):
    looted = "SELECT at_ms // day_ms(1), attacker_id, sum(wood + clay + iron + wheat) FROM battles"
    gained = """SELECT day, player_id, plunder - coalesce(
        lag(plunder) OVER (PARTITION BY player_id ORDER BY day), 0) AS gain FROM player_days"""
    found = rows(db, f"{looted} WHERE loot > 0 GROUP BY ALL ORDER BY ALL")
    assert found == rows(db, f"{gained} QUALIFY gain > 0 ORDER BY ALL") != []
