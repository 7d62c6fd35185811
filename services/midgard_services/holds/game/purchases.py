"""The commands that spend the treasury on buildings and skills."""

from midgard_contracts.decoding import quoted, suggest
from midgard_contracts.facts import Facts
from midgard_contracts.holds.commands import ImproveBuilding, PlaceBuilding, ResearchSkill
from midgard_contracts.holds.events import BuildingImproved, BuildingPlaced, SkillResearched
from midgard_contracts.holds.rules import ROAD
from midgard_services.game.kernel.rule import RefusedError
from midgard_services.holds.game.entities import Building
from midgard_services.holds.game.gold import move_gold, require_gold
from midgard_services.holds.game.placement import require_placeable
from midgard_services.holds.game.state import Hold
from midgard_services.holds.game.town import standing


def place_building(hold: Hold, command: PlaceBuilding) -> None:
    kind, x, y = command.kind, command.x, command.y
    require_placeable(hold, kind, x, y)

    plan = hold.rules.buildings[kind]
    building = Building(hold.new_id(), x, y, kind, plan.hp, plan.hp, plan.radius, hold.tick)
    if kind == ROAD:
        hold.roads[hold.tile_of(building)] = building
        hold.roads_changed()
    else:
        hold.buildings[building.id] = building
    paid = move_gold(hold, hold, "building", plan.gold)
    hold.events.append(BuildingPlaced(building.id, kind, x, y, tick=hold.tick, gold=paid))


def improve_building(hold: Hold, command: ImproveBuilding) -> None:
    building = own_building(hold, command.building)
    prices = () if building is hold.castle else hold.rules.buildings[building.kind].upgrades
    if building.level > len(prices):
        detail = f"The {building.kind} has no level above {building.level}."
        raise RefusedError("max_level", detail, Facts(limit=building.level, building=building.kind))
    price = prices[building.level - 1]
    require_gold(hold, price, f"Level {building.level + 1} of the {building.kind}")

    building.level += 1
    paid = move_gold(hold, hold, "building", price)
    hold.events.append(BuildingImproved(building.id, building.level, tick=hold.tick, gold=paid))


def research_skill(hold: Hold, command: ResearchSkill) -> None:
    name, skills = command.skill, hold.rules.skills
    if name not in skills:
        detail = f"There is no skill {quoted(name)}. {suggest(name, skills)}"
        raise RefusedError("unknown_skill", detail)
    if name in hold.skills:
        raise RefusedError("already_researched", f"Your adventurers already know {name}.")
    skill = skills[name]
    if not any(plan.teaches and built.level >= skill.level for built, plan in standing(hold)):
        detail = f"Researching {name} needs a library of level {skill.level}."
        facts = Facts(reason="library", limit=skill.level)
        raise RefusedError("requirements_not_met", detail, facts)
    require_gold(hold, skill.gold, f"Researching {name}")

    hold.skills.append(name)
    paid = move_gold(hold, hold, "research", skill.gold)
    hold.events.append(SkillResearched(name, tick=hold.tick, gold=paid))


def own_building(hold: Hold, building: int) -> Building:
    if building in hold.buildings:
        return hold.buildings[building]
    if any(road.id == building for road in hold.roads.values()):
        raise RefusedError("invalid_target", "A road cannot be improved or defended.")
    raise RefusedError("invalid_target", f"Your hold has no building {building}.")
