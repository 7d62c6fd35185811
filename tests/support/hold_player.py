"""A scripted player. It knows the rules and sees the picture, as any client does."""

from collections import Counter
from collections.abc import Iterator
from math import isqrt
from typing import Final

from midgard_contracts.holds.commands import (
    HoldCommand,
    ImproveBuilding,
    PlaceBuilding,
    PostBounty,
    RaiseBounty,
    ResearchSkill,
)
from midgard_contracts.holds.rules import HoldRules
from midgard_contracts.holds.views import FOG, WATER, Picture, Thing

# It looks this often, as a person might.
TURN_TICKS: Final = 25

# A building to place, a building to improve, or a skill. What falls is bought again.
_PLAN: Final = (
    ("place", "ranger_lodge"),
    ("place", "barracks"),
    ("place", "smithy"),
    ("place", "guard_post"),
    ("place", "market"),
    ("place", "mage_tower"),
    ("improve", "smithy"),
    ("place", "builders_guild"),
    ("place", "barracks"),
    ("place", "ranger_lodge"),
    ("place", "library"),
    ("research", "swordplay"),
    ("improve", "smithy"),
    ("place", "barracks"),
    ("research", "herb_lore"),
    ("place", "mage_tower"),
    ("place", "arrow_tower"),
    ("improve", "library"),
    ("research", "shield_wall"),
    ("improve", "library"),
    ("research", "battle_runes"),
)
# The sum of its fighters' levels, and what it adds for each stronghold razed.
_LEVELS_TO_ATTACK: Final = 60
_MORE_LEVELS: Final = 18
_ASSAULT_REWARD: Final = 300
_MAX_REWARD: Final = 1_500
_RAISE: Final = 100
_SCOUTING_REWARD: Final = 200
_DISTRICT: Final = 20


def sensible_command(rules: HoldRules, hold: int, seen: Picture) -> HoldCommand | None:
    """Builds a town, and once it has a host, pays it to raze one stronghold after another."""
    if seen.status != "living":
        return None
    levels = [one.level for one in seen.adventurers if not rules.classes[one.kind].repairs]
    razed = len(rules.strongholds) - seen.strongholds_left
    ready = sum(levels) >= _LEVELS_TO_ATTACK + razed * _MORE_LEVELS
    wishes = [_campaign(rules, hold, seen, len(levels))] if ready or seen.bounties else []
    for wish in [*wishes, _purchase(rules, hold, seen)]:
        if wish:
            command, price = wish
            return command if price <= seen.gold else None
    return None


def _campaign(
    rules: HoldRules, hold: int, seen: Picture, fighters: int
) -> tuple[HoldCommand, int] | None:
    if seen.bounties:
        bounty = seen.bounties[0]
        enough = fighters * 2 // 3 if bounty.kind == "kill" else 1
        if len(bounty.takers) < enough and bounty.reward < _MAX_REWARD:
            return RaiseBounty(hold, bounty.id, _RAISE), _RAISE
        return None
    if seen.strongholds:
        weakest = min(seen.strongholds, key=lambda stronghold: stronghold.hp)
        return PostBounty(hold, "kill", target=weakest.id, reward=_ASSAULT_REWARD), _ASSAULT_REWARD
    spot = _likeliest_fog(rules, seen)
    return PostBounty(hold, "explore", *spot, reward=_SCOUTING_REWARD), _SCOUTING_REWARD


def _likeliest_fog(rules: HoldRules, seen: Picture) -> tuple[int, int]:
    """In the district with the most fog at the distances where strongholds stand."""
    districts: dict[tuple[int, int], list[tuple[int, int]]] = {}
    for stronghold in rules.strongholds:
        for x, y in _outwards(seen, stronghold.distance - 1, stronghold.distance + 1):
            if seen.land[y][x] == FOG:
                districts.setdefault((x // _DISTRICT, y // _DISTRICT), []).append((x, y))
    # The circles miss a few tiles, and the last of the fog may lie on those.
    anywhere = [(row.index(FOG), y) for y, row in enumerate(seen.land) if FOG in row]
    fog = max(districts.values(), key=len, default=anywhere)
    return sorted(fog)[len(fog) // 2]


def _purchase(rules: HoldRules, hold: int, seen: Picture) -> tuple[HoldCommand, int] | None:
    """The first thing in the plan that the hold lacks, and that its rules have."""
    planned: Counter[tuple[str, str]] = Counter()
    for verb, name in _PLAN:
        planned[verb, name] += 1
        count, plan = planned[verb, name], rules.buildings.get(name)
        built = [building for building in seen.buildings if building.kind == name]
        if verb == "research" and name in rules.skills and name not in seen.skills:
            return ResearchSkill(hold, name), rules.skills[name].gold
        if (
            verb == "improve"
            and plan
            and built
            and built[0].level <= min(count, len(plan.upgrades))
        ):
            return ImproveBuilding(hold, built[0].id), plan.upgrades[built[0].level - 1]
        if verb == "place" and plan and len(built) < count and (site := _site(seen, plan.radius)):
            return PlaceBuilding(hold, name, *site), plan.gold
    return None


def _site(seen: Picture, radius: int) -> tuple[int, int] | None:
    castle, *others = seen.buildings
    obstacles: list[tuple[Thing, int]] = [(building, building.radius + 1) for building in others]
    obstacles += [(thing, 0) for thing in (*seen.chests, *seen.strongholds)]
    span, least = range(-radius, radius + 1), castle.radius + 2 * radius + 1
    for x, y in _outwards(seen, least, min(3 * least, len(seen.land) // 2 - radius - 1)):
        if all(
            max(abs(thing.x - x), abs(thing.y - y)) > radius + room for thing, room in obstacles
        ) and all(seen.land[y + j][x + i] not in (FOG, WATER) for j in span for i in span):
            return x, y
    return None


def _outwards(seen: Picture, least: int, most: int) -> Iterator[tuple[int, int]]:
    """Tiles on ever wider circles round the castle."""
    castle = seen.buildings[0]
    for radius in range(least, most + 1):
        for along in range(radius * 3 // 4 + 1):
            out = isqrt(radius * radius - along * along)
            for across, down in ((along, out), (out, along)):
                for _ in range(4):
                    across, down = down, -across
                    yield castle.x + across, castle.y + down
