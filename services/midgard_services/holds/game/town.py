"""What buildings do by themselves: recruit, pay, shoot and regrow."""

from collections.abc import Iterator
from itertools import islice

from midgard_contracts.holds.events import AdventurerRecruited, MarketPaid
from midgard_contracts.holds.rules import HoldBuilding
from midgard_services.holds.game.entities import Adventurer, Building, nearest
from midgard_services.holds.game.fighting import wound_foe
from midgard_services.holds.game.fog import lift_fog
from midgard_services.holds.game.gold import move_gold
from midgard_services.holds.game.growth import sight_of
from midgard_services.holds.game.state import Hold


def standing(hold: Hold) -> Iterator[tuple[Building, HoldBuilding]]:
    """Each building with its figures, but the castle and the roads."""
    plans = hold.rules.buildings
    for building in islice(hold.buildings.values(), 1, None):
        yield building, plans[building.kind]


def run_town(hold: Hold) -> None:
    town = hold.rules.town
    for building, plan in standing(hold):
        age = hold.tick - building.placed_tick
        if plan.recruits and building.housed < town.houses:
            building.waited += 1
            if building.waited == town.recruit_ticks:
                building.waited = 0
                recruit(hold, building, plan.recruits)
        if plan.pays and age % town.pay_ticks == 0:
            paid = move_gold(hold, "market", hold, plan.pays[building.level - 1])
            hold.events.append(MarketPaid(building.id, tick=hold.tick, gold=paid))
        if plan.shoots and age % town.shot_ticks == 0:
            _shoot(hold, building, plan.shoots[building.level - 1])
    if hold.tick % town.regrowth_ticks == 0:
        for building in hold.buildings.values():
            building.hp = min(building.max_hp, building.hp + town.regrowth_hp)


def recruit(hold: Hold, home: Building, name: str) -> Adventurer:
    kind = hold.rules.classes[name]
    hp = hold.roll(*kind.hp)
    adventurer = Adventurer(
        id=hold.new_id(),
        x=home.x,
        y=home.y,
        kind=name,
        hp=hp,
        max_hp=hp,
        rolled_hp=hp,
        greed=hold.roll(*kind.greed),
        glory=hold.roll(*kind.glory),
        safety=hold.roll(*kind.safety),
        curiosity=hold.roll(*kind.curiosity),
        home=home.id,
        recruited_tick=hold.tick,
    )
    hold.adventurers[adventurer.id] = adventurer
    home.housed += 1
    lift_fog(hold, adventurer, sight_of(hold, adventurer))
    hold.events.append(AdventurerRecruited(adventurer.id, name, home.id, tick=hold.tick))
    return adventurer


def _shoot(hold: Hold, tower: Building, damage: int) -> None:
    if enemy := nearest(tower, hold.enemies.values(), hold.rules.town.shot_range):
        wound_foe(hold, enemy, damage, None)
