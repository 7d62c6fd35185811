"""The picture of a hold: all that its owner may see."""

from midgard_contracts.holds import views
from midgard_services.holds.game.bounties import takers_of
from midgard_services.holds.game.entities import Adventurer, Bounty, Building
from midgard_services.holds.game.foes import next_wave_tick
from midgard_services.holds.game.fog import in_view
from midgard_services.holds.game.state import Hold


def picture(hold: Hold) -> views.Picture:
    chart, size = hold.chart.decode("ascii"), hold.size
    buildings = sorted([*hold.buildings.values(), *hold.roads.values()], key=lambda one: one.id)
    return views.Picture(
        tick=hold.tick,
        status=hold.status,
        gold=hold.gold,
        strongholds_left=len(hold.strongholds),
        skills=tuple(hold.skills),
        land=tuple([chart[row : row + size] for row in range(0, len(chart), size)]),
        buildings=tuple(map(_building, buildings)),
        adventurers=tuple(map(_adventurer, hold.adventurers.values())),
        enemies=tuple(
            views.EnemyView(one.id, one.x, one.y, one.kind, one.hp, one.max_hp)
            for one in hold.enemies.values()
            if in_view(hold, one)
        ),
        strongholds=tuple(
            views.StrongholdView(one.id, one.x, one.y, one.hp, one.max_hp)
            for one in hold.strongholds.values()
            if in_view(hold, one)
        ),
        chests=tuple(
            views.ChestView(one.id, one.x, one.y)
            for one in hold.chests.values()
            if in_view(hold, one)
        ),
        bounties=tuple(_bounty(hold, bounty) for bounty in hold.bounties.values()),
        next_wave_tick=min(
            (next_wave_tick(hold, one) for one in hold.strongholds.values()), default=0
        ),
    )


def _building(one: Building) -> views.BuildingView:
    return views.BuildingView(
        one.id, one.x, one.y, one.kind, one.radius, one.level, one.hp, one.max_hp
    )


def _adventurer(one: Adventurer) -> views.AdventurerView:
    return views.AdventurerView(
        id=one.id,
        x=one.x,
        y=one.y,
        kind=one.kind,
        level=one.level,
        xp=one.xp,
        hp=one.hp,
        max_hp=one.max_hp,
        gold=one.gold,
        weapon=one.weapon,
        armour=one.armour,
        greed=one.greed,
        glory=one.glory,
        safety=one.safety,
        curiosity=one.curiosity,
        activity=one.activity,
        home=one.home or None,
        inside=one.inside or None,
        bounty=one.bounty or None,
    )


def _bounty(hold: Hold, one: Bounty) -> views.BountyView:
    takers = tuple(taker.id for taker in takers_of(hold, one))
    return views.BountyView(one.id, one.x, one.y, one.kind, one.target or None, one.reward, takers)
