"""Who is protected from whom, and until when. The rules enforce it, and the views show it."""

from typing import Literal

from msgspec import Struct

from midgard_contracts.revisions import Change
from midgard_contracts.state.entities import March, Player, Site, Village
from midgard_contracts.state.world import World
from midgard_contracts.values import DAY_MS, HOUR_MS, MINUTE_MS, OPEN_ATTACKS


class Protection(Struct, frozen=True, gc=False):
    """Why a cell cannot be attacked. A small player's protection has no `until_ms`."""

    reason: Literal["shield", "small", "vacation"]
    until_ms: int | None = None


def protection_of(world: World, site: Site, at_ms: int) -> Protection | None:
    if not site.player:
        return None
    owner = world.players[site.player]
    if owner.vacation and owner.is_away:
        return Protection("vacation", owner.vacation.until_ms)
    village = site if isinstance(site, Village) else world.villages[site.village]
    is_lifted = world.has(Change.GUESTS_LIFT_SHIELD) and _hosts_others(world, village)
    if village.capital and at_ms < owner.shield_until_ms and not is_lifted:
        return Protection("shield", owner.shield_until_ms)
    return Protection("small") if is_small(world, owner, at_ms) else None


def is_small(world: World, player: Player, at_ms: int) -> bool:
    fair = world.rules.fair_play
    if fair is None or player.population >= fair.protected_under_population:
        return False
    aggressed_ms = player.aggressed_ms
    if aggressed_ms is not None and at_ms - aggressed_ms < fair.aggression_hours * HOUR_MS:
        return False
    villages = [world.villages[each] for each in player.villages]
    if any(village.oases or _hosts_others(world, village) for village in villages):
        return False
    return not (world.has(Change.AGGRESSION_LASTS) and _is_at_war(world, villages))


def is_conquerable(world: World, village: Village) -> bool:
    """Whether it is a player's, and neither their first village nor their only one."""
    owner = world.players.get(village.player)
    return owner is not None and not village.capital and len(owner.villages) > 1


def is_hostile(march: March) -> bool:
    """Whether a march is on its way out to fight the player whom it left for."""
    return bool(march.watcher) and march.mission in OPEN_ATTACKS and not march.returning


def shipped_today(player: Player, at_ms: int) -> int:
    return player.shipped if player.shipped_day == at_ms // DAY_MS else 0


def cooldown_ends_ms(world: World, village: Village, tile: int) -> int:
    """From when on a village may march against a player's cell again."""
    fair, earlier = world.rules.fair_play, village.strikes.get(tile)
    return earlier.last_ms + fair.cooldown_minutes * MINUTE_MS if fair and earlier else 0


def raid_limit_ends_ms(world: World, village: Village, tile: int) -> int:
    """From when on a village has fewer than the most raids on a player's cell behind it."""
    fair, earlier = world.rules.fair_play, village.strikes.get(tile)
    if not (fair and earlier) or len(earlier.raids_ms) < fair.raids:
        return 0
    return earlier.raids_ms[-fair.raids] + fair.raid_window_hours * HOUR_MS


def _hosts_others(world: World, village: Village) -> bool:
    return any(world.garrisons[guest].player != village.player for guest in village.guests)


def _is_at_war(world: World, villages: list[Village]) -> bool:
    tree = world.yggdrasil.id
    for village in villages:
        if any(world.garrisons[own].site == tree for own in village.abroad):
            return True
        for march in map(world.marches.__getitem__, village.marches):
            if is_hostile(march) or (march.target == tree and not march.returning):
                return True
    return False
