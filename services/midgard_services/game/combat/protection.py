"""Who may not be marched against: beginners, the small, and the recently struck."""

from midgard_contracts.events.marches import StrikeCounted
from midgard_contracts.events.players import AggressionNoted
from midgard_contracts.facts import Facts
from midgard_contracts.ruleset.schema import FairPlayRules
from midgard_contracts.state.entities import Player, Site, Village
from midgard_contracts.state.world import World, kind_of
from midgard_contracts.values import HOUR_MS, MINUTE_MS, Mission
from midgard_services.game.kernel.phrases import moment
from midgard_services.game.kernel.relations import require_no_treaty
from midgard_services.game.kernel.rule import Events, RefusedError


def require_approachable(world: World, player_id: int, site: Site) -> None:
    """What stops even a scout: the cell is one's own, or under a treaty or a shield."""
    if site.player == player_id:
        detail = f"{site.x},{site.y} is yours. Name another's cell."
        raise RefusedError("invalid_target", detail, Facts(reason="own"))
    if site.player:
        require_no_treaty(world, player_id, site.player)
        village = site if isinstance(site, Village) else world.villages[site.village]
        until_ms = world.players[site.player].shield_until_ms
        if village.capital and world.now_ms < until_ms:
            detail = f"A beginner's shield covers {site.x},{site.y} until {moment(until_ms)}."
            facts = Facts(reason="shield", until_ms=until_ms, player=site.player)
            raise RefusedError("target_protected", detail, facts)


def require_attackable(world: World, player_id: int, site: Site) -> None:
    """Asked when a hostile march leaves, and again when it arrives."""
    require_approachable(world, player_id, site)
    fair = world.rules.fair_play
    if fair and site.player and _is_small(world, fair, world.players[site.player]):
        least = fair.protected_under_population
        detail = f"The owner of {site.x},{site.y} is protected until their population is {least}."
        facts = Facts(reason="small", limit=least, player=site.player)
        raise RefusedError("target_protected", detail, facts)


def open_hostilities(world: World, village: Village, site: Site, mission: Mission) -> Events:
    """The last guard of a hostile departure, and its first step."""
    if kind_of(site) == "yggdrasil":
        yield AggressionNoted(village.player, ends_shield=False)
    if not site.player:
        return
    if fair := world.rules.fair_play:
        yield _count_strike(world, fair, village, world.grid.tile(site.x, site.y), mission)
    yield AggressionNoted(village.player, ends_shield=True)


def _is_small(world: World, fair: FairPlayRules, player: Player) -> bool:
    if player.population >= fair.protected_under_population:
        return False
    aggressed_ms = player.aggressed_ms
    if aggressed_ms is not None and world.now_ms - aggressed_ms < fair.aggression_hours * HOUR_MS:
        return False
    for village in map(world.villages.__getitem__, player.villages):
        if village.oases or any(world.garrisons[g].player != player.id for g in village.guests):
            return False
    return True


def _count_strike(
    world: World, fair: FairPlayRules, village: Village, tile: int, mission: Mission
) -> StrikeCounted:
    window_ms = fair.raid_window_hours * HOUR_MS
    raids: tuple[int, ...] = ()
    if earlier := village.strikes.get(tile):
        if world.now_ms < (free_ms := earlier.last_ms + fair.cooldown_minutes * MINUTE_MS):
            detail = f"This village may next march against that cell at {moment(free_ms)}."
            raise RefusedError("attack_cooldown", detail, Facts(until_ms=free_ms))
        raids = tuple([at_ms for at_ms in earlier.raids_ms if world.now_ms - at_ms < window_ms])
    if mission == "raid":
        if len(raids) >= fair.raids:
            free_ms = raids[-fair.raids] + window_ms
            detail = f"This village may next raid that cell at {moment(free_ms)}."
            raise RefusedError("raid_limit", detail, Facts(until_ms=free_ms, limit=fair.raids))
        raids += (world.now_ms,)
    return StrikeCounted(village.player, village.id, tile, raids)
