"""Settling: raise the residence, train the settlers, and send them with an escort."""

from typing import Final

from midgard_contracts.commands.map import FoundVillage
from midgard_contracts.geometry import Grid, distance_squared
from midgard_services.lab.bots.memory import Cell
from midgard_services.lab.bots.steward import Steward
from midgard_services.lab.bots.troops import fighters, heads, in_role, share_of

_FURTHEST: Final = 18
_LEAST_SPACING: Final = 6
_PLOTS_WEIGHED: Final = 12
_ESCORT: Final = 12
# More than a new village can feed.
_RASH_ESCORT: Final = 90


def settle(steward: Steward) -> None:
    rules, temperament = steward.rules, steward.temperament
    if not steward.is_seat or len(steward.sight.villages) >= temperament.villages:
        return
    kind = next((kind for kind, unit in rules.units.items() if unit.role == "settler"), None)
    if kind is None or steward.field_level() < temperament.settles_at:
        return
    steward.goals += rules.settling.needs.items()
    ready = all(steward.standing(each) >= level for each, level in rules.settling.needs.items())
    if not ready or not steward.can_train(kind):
        return
    missing = rules.settling.settlers - steward.army[kind]
    if missing > 0 and not steward.train(kind, missing):
        steward.set_aside(steward.price_of(kind))
    waiting = heads(in_role(rules, steward.at_home, "settler")) >= rules.settling.settlers
    plot = _best_plot(steward) if waiting and steward.memory.seeks_land else None
    steward.memory.seeks_land = waiting and plot is None
    if plot:
        army = fighters(rules, steward.at_home)
        escort = _RASH_ESCORT if temperament.overreaches else _ESCORT
        party = share_of(army, 100 * escort // max(1, heads(army)))
        party[kind] = rules.settling.settlers
        steward.commands.append(FoundVillage(steward.village.id, *plot, party))
        steward.take(party)


def _best_plot(steward: Steward) -> Cell | None:
    """Of a few free cells, the one with the most oases in reach. A rival's draws the spiteful."""
    village, chance, memory = steward.village, steward.chance, steward.memory
    taken = {(cell.x, cell.y) for cell in steward.sight.cells or ()}
    grid, reach = Grid(steward.rules.map.radius), steward.rules.oases.reach
    rival_worth = 1 + steward.temperament.spite_percent // 10
    plots = []
    for _ in range(_PLOTS_WEIGHED):
        x, y = (at + chance.between(-_FURTHEST, _FURTHEST) for at in (village.x, village.y))
        room = min(distance_squared(own.x, own.y, x, y) for own in steward.sight.villages)
        if grid.holds(x, y) and (x, y) not in taken and room >= _LEAST_SPACING**2:
            near = [o for o in memory.oases if distance_squared(o.x, o.y, x, y) <= reach**2]
            rivals = [o for o in near if o.player_id and not memory.is_friend(o.player_id)]
            wild = [o for o in near if not o.player_id]
            plots.append((len(wild) + rival_worth * len(rivals), (x, y)))
    return max(plots)[1] if plots else None
