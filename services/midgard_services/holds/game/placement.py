"""Where a building may stand. The dry run and the command ask the same function."""

from midgard_contracts.decoding import quoted, suggest
from midgard_contracts.facts import Facts
from midgard_contracts.holds.rules import ROAD
from midgard_contracts.holds.views import WATER, PlacementCheck
from midgard_services.game.kernel.rule import RefusedError
from midgard_services.holds.game.entities import Placed
from midgard_services.holds.game.fog import FOGGED
from midgard_services.holds.game.gold import require_gold
from midgard_services.holds.game.outcome import require_living
from midgard_services.holds.game.state import Hold


def check_placement(hold: Hold, kind: str, x: int, y: int) -> PlacementCheck:
    try:
        require_living(hold)
        require_placeable(hold, kind, x, y)
    except RefusedError as refusal:
        return PlacementCheck(valid=False, code=refusal.code, detail=refusal.detail)
    return PlacementCheck(valid=True)


def require_placeable(hold: Hold, kind: str, x: int, y: int) -> None:
    rules = hold.rules
    if kind not in rules.buildings:
        detail = f"A hold has no building {quoted(kind)}. {suggest(kind, rules.buildings)}"
        raise RefusedError("unknown_building", detail)
    radius = rules.buildings[kind].radius
    require_on_land(hold, x, y, radius)
    span = range(-radius, radius + 1)
    _require_clear_ground(hold, [(x + across, y + down) for down in span for across in span])
    _require_vacant(hold, Placed(0, x, y), radius)
    if kind == ROAD and len(hold.roads) >= rules.town.max_roads:
        detail = f"A hold has at most {len(hold.roads)} roads."
        facts = Facts(limit=len(hold.roads), building=ROAD)
        raise RefusedError("too_many_buildings", detail, facts)
    if kind != ROAD and len(hold.buildings) > rules.town.max_buildings:
        detail = f"A hold has at most {rules.town.max_buildings} buildings, besides roads."
        raise RefusedError("too_many_buildings", detail, Facts(limit=rules.town.max_buildings))
    require_gold(hold, rules.buildings[kind].gold, f"The {kind}")


def require_on_land(hold: Hold, x: int, y: int, radius: int = 0) -> None:
    last = hold.size - 1 - radius
    if not (radius <= x <= last and radius <= y <= last):
        detail = f"({x}, {y}) is off the land: x and y must be from {radius} to {last}."
        raise RefusedError("off_the_land", detail)


def _require_clear_ground(hold: Hold, tiles: list[tuple[int, int]]) -> None:
    # Fog comes first, so that no refusal tells what is under it.
    for x, y in tiles:
        if hold.chart[y * hold.size + x] == FOGGED:
            detail = f"({x}, {y}) is under fog. Have it explored first."
            raise RefusedError("under_fog", detail, Facts(x=x, y=y))
    castle = hold.castle
    for x, y in tiles:
        if hold.chart[y * hold.size + x] == ord(WATER):
            raise RefusedError("on_water", f"({x}, {y}) is water.", Facts(x=x, y=y))
        if (x - castle.x) ** 2 + (y - castle.y) ** 2 <= castle.radius**2:
            detail = f"({x}, {y}) is within {castle.radius} tiles of the castle's middle."
            raise RefusedError("in_castle_area", detail, Facts(limit=castle.radius, x=x, y=y))
        if y * hold.size + x in hold.roads:
            detail = f"A road is in the way at ({x}, {y})."
            raise RefusedError("occupied", detail, Facts(building=ROAD, x=x, y=y))


def _require_vacant(hold: Hold, site: Placed, radius: int) -> None:
    def apart(thing: Placed) -> int:
        return max(abs(thing.x - site.x), abs(thing.y - site.y)) - radius

    for building in hold.buildings.values():
        if building is not hold.castle and apart(building) <= building.radius:
            detail = f"The {building.kind} at ({building.x}, {building.y}) is in the way."
            facts = Facts(building=building.kind, x=building.x, y=building.y)
            raise RefusedError("occupied", detail, facts)
    for stronghold in hold.strongholds.values():
        if apart(stronghold) <= 0:
            detail = f"The stronghold at ({stronghold.x}, {stronghold.y}) is in the way."
            facts = Facts(reason="stronghold", x=stronghold.x, y=stronghold.y)
            raise RefusedError("occupied", detail, facts)
    for chest in hold.chests.values():
        if apart(chest) <= 0:
            detail = f"A chest lies at ({chest.x}, {chest.y})."
            raise RefusedError("on_chest", detail, Facts(x=chest.x, y=chest.y))
