"""A new ruleset for a standing world."""

from collections.abc import Iterator
from operator import attrgetter
from typing import Final

from midgard_contracts.commands.admin import ActivateRuleset
from midgard_contracts.events.world import RulesetActivated, RulesetAnnounced
from midgard_contracts.holds.checks import find_hold_faults
from midgard_contracts.ruleset.checks import find_faults
from midgard_contracts.ruleset.differences import differences
from midgard_contracts.ruleset.schema import Ruleset
from midgard_contracts.state.entities import Village
from midgard_contracts.state.world import World
from midgard_services.game.kernel.books import catch_up
from midgard_services.game.kernel.rule import Events, RefusedError, Sender
from midgard_services.game.kernel.sweeps import sweep, sweep_from
from midgard_services.game.map.idleness import watch
from midgard_services.game.villages.economy import review_economy, review_upkeep

_MAX_FAULTS_SHOWN: Final = 10
_MAX_CHANGES_TOLD: Final = 50

# Oases accrue lazily from these figures, so a change would reach into the past.
_FIXED: Final = (
    "map",
    "oases.wild_stock",
    "oases.wild_daily_output",
    "oases.loyalty",
    "oases.loyalty_per_hour",
    "settling.settlers",
)
# So does the loyalty of villages.
_FIXED_IN_CONQUEST: Final = ("building", "loyalty", "regained_per_level", "least_regained")
_ONLY_GROWING: Final = ("units", "animals", "buildings", "oases.types")


def activate_ruleset(world: World, sender: Sender, command: ActivateRuleset) -> Events:
    rules = command.ruleset
    if misfits := list(find_misfits(world.rules, rules)):
        raise RefusedError("ruleset_does_not_fit", " ".join(misfits[:_MAX_FAULTS_SHOWN]))
    if faults := find_faults(rules) + find_hold_faults(rules):
        raise RefusedError("invalid_command", " ".join(faults[:_MAX_FAULTS_SHOWN]))
    changes = differences(world.rules, rules)
    if (more := len(changes) - _MAX_CHANGES_TOLD) > 0:
        changes[_MAX_CHANGES_TOLD:] = [f"and {more} more"]
    yield RulesetActivated(rules)
    yield RulesetAnnounced(rules.name, tuple(changes))
    yield from sweep_from(world, "rate_review", 0)


def review_rates(world: World, tile: int) -> Events:
    """Bring the next few villages under the new rules."""
    yield from sweep(world, "rate_review", tile, _review_village)


def find_misfits(old: Ruleset, new: Ruleset) -> Iterator[str]:
    """Why a world that has been played under `old` cannot go on under `new`."""
    for key in _FIXED:
        if attrgetter(key)(old) != attrgetter(key)(new):
            yield f"`{key}` cannot change in a standing world."
    for key in _ONLY_GROWING:
        kept = attrgetter(key)(new)
        for name in attrgetter(key)(old):
            if name not in kept:
                yield f"`{key}.{name}` cannot be removed from a standing world."
    for key in ("alliances", "holds", "conquest", "yggdrasil.hold_hours"):
        if attrgetter(key)(old) and not attrgetter(key)(new):
            yield f"`{key}` cannot be switched off in a standing world."
    for key in _FIXED_IN_CONQUEST if old.conquest and new.conquest else ():
        if getattr(old.conquest, key) != getattr(new.conquest, key):
            yield f"`conquest.{key}` cannot change in a standing world."
    if old.holds and new.holds and len(new.holds.strongholds) < len(old.holds.strongholds):
        yield "`holds.strongholds` cannot become fewer in a standing world."
    yield from _changed_kinds(old, new)


def _changed_kinds(old: Ruleset, new: Ruleset) -> Iterator[str]:
    for name, unit in old.units.items():
        now = new.units.get(name, unit)
        if (now.unit_class, now.role) != (unit.unit_class, unit.role):
            yield f"`units.{name}` must keep its `unit_class` and `role` in a standing world."
    for name, building in old.buildings.items():
        built = new.buildings.get(name, building)
        if built.copies != building.copies or len(built.levels) < len(building.levels):
            yield f"`buildings.{name}` must keep its `copies` and levels in a standing world."


def _review_village(world: World, village: Village) -> Events:
    yield from catch_up(world, village)
    yield from review_economy(world, village)
    yield from review_upkeep(world, village)
    if world.agenda.due_ms("idleness", village.player) is None:
        yield from watch(world, world.players[village.player])
