"""Who may not be marched against: beginners, the small, those away, and the recently struck."""

from midgard_contracts.events.combat import BattleFought
from midgard_contracts.events.marches import StrikeCounted
from midgard_contracts.events.players import AggressionNoted
from midgard_contracts.facts import Facts
from midgard_contracts.revisions import Change
from midgard_contracts.ruleset.schema import FairPlayRules
from midgard_contracts.state.entities import March, Site, Village
from midgard_contracts.state.protection import (
    Protection,
    cooldown_ends_ms,
    protection_of,
    raid_limit_ends_ms,
)
from midgard_contracts.state.world import World, kind_of
from midgard_contracts.values import HOUR_MS, Mission
from midgard_services.game.kernel.phrases import moment
from midgard_services.game.kernel.relations import require_no_treaty
from midgard_services.game.kernel.rule import Events, RefusedError


def require_foe(world: World, player_id: int, site: Site) -> None:
    """What stops a march whenever it arises: the cell is one's own, or under a treaty."""
    if (keeper := world.keeper_of(site)) == player_id:
        detail = f"{site.x},{site.y} is yours. Name another's cell."
        raise RefusedError("invalid_target", detail, Facts(reason="own"))
    if keeper:
        require_no_treaty(world, player_id, keeper)


def require_approachable(world: World, player_id: int, site: Site) -> None:
    """What stops even a scout from leaving."""
    require_foe(world, player_id, site)
    protection = protection_of(world, site, world.now_ms)
    if protection and protection.reason != "small":
        raise _protected(world, site, protection)


def require_attackable(world: World, player_id: int, site: Site) -> None:
    require_foe(world, player_id, site)
    if protection := protection_of(world, site, world.now_ms):
        raise _protected(world, site, protection)


def require_lawful_landing(world: World, march: March, site: Site) -> None:
    """Protection counts when a march leaves, and again only if its target has changed hands."""
    if not world.has(Change.PROTECTION_AT_DEPARTURE):
        require_attackable(world, march.player, site)
    elif site.player in (0, march.watcher):
        require_foe(world, march.player, site)
    elif march.watcher:
        require_attackable(world, march.player, site)
    else:
        require_foe(world, march.player, site)
        detail = f"{site.x},{site.y} has become a player's since this march left. Send a new one."
        raise RefusedError("invalid_target", detail, Facts(reason="now_held", player=site.player))


def open_hostilities(world: World, village: Village, site: Site, mission: Mission) -> Events:
    """The last guard of a hostile departure, and its first step."""
    if kind_of(site) == "yggdrasil":
        # Where it must be held, the march may find a player there, or leave a garrison.
        yield AggressionNoted(village.player, ends_shield=bool(world.rules.yggdrasil.hold_hours))
    if not site.player:
        return
    if fair := world.rules.fair_play:
        yield _count_strike(world, fair, village, world.grid.tile(site.x, site.y), mission)
    yield AggressionNoted(village.player, ends_shield=True)


def renew_aggression(world: World, battle: BattleFought) -> Events:
    """A march may outlast the time for which it exposed a small player. Then it counts anew."""
    fair, attacker = world.rules.fair_play, world.players[battle.attacker.player]
    if not (fair and battle.defender and battle.mission != "scout"):
        return
    has_lapsed = world.now_ms - (attacker.aggressed_ms or 0) >= fair.aggression_hours * HOUR_MS
    if has_lapsed and world.has(Change.AGGRESSION_LASTS):
        yield AggressionNoted(attacker.id, ends_shield=True)


def _protected(world: World, site: Site, protection: Protection) -> RefusedError:
    cell, until_ms, least = f"{site.x},{site.y}", protection.until_ms, None
    if until_ms is None:
        assert world.rules.fair_play
        least = world.rules.fair_play.protected_under_population
        detail = f"The owner of {cell} is protected until their population is {least}."
    elif protection.reason == "shield":
        detail = f"A beginner's shield covers {cell} until {moment(until_ms)}."
    else:
        detail = f"The owner of {cell} is on vacation until {moment(until_ms)} at the latest."
    facts = Facts(reason=protection.reason, until_ms=until_ms, limit=least, player=site.player)
    return RefusedError("target_protected", detail, facts)


def _count_strike(
    world: World, fair: FairPlayRules, village: Village, tile: int, mission: Mission
) -> StrikeCounted:
    if world.now_ms < (free_ms := cooldown_ends_ms(world, village, tile)):
        detail = f"This village may next march against that cell at {moment(free_ms)}."
        raise RefusedError("attack_cooldown", detail, Facts(until_ms=free_ms))
    if mission == "raid" and world.now_ms < (free_ms := raid_limit_ends_ms(world, village, tile)):
        detail = f"This village may next raid that cell at {moment(free_ms)}."
        raise RefusedError("raid_limit", detail, Facts(until_ms=free_ms, limit=fair.raids))
    since_ms = world.now_ms - fair.raid_window_hours * HOUR_MS
    earlier = village.strikes[tile].raids_ms if tile in village.strikes else ()
    raids = [at_ms for at_ms in earlier if at_ms > since_ms]
    if mission == "raid":
        raids.append(world.now_ms)
    return StrikeCounted(village.player, village.id, tile, tuple(raids))
