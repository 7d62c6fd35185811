"""The return of animals and of NPC guards. Only a site that has lost some has a timer."""

from midgard_contracts.events.combat import BattleFought
from midgard_contracts.events.world import TimerSet
from midgard_contracts.state.entities import Oasis, Village
from midgard_contracts.state.world import World
from midgard_contracts.values import DAY_MS, Units
from midgard_services.game.kernel.arithmetic import round_up
from midgard_services.game.kernel.books import move_units
from midgard_services.game.kernel.rule import Events


def after_battle(world: World, battle: BattleFought) -> Events:
    site = world.site(battle.target)
    if site is None or world.keeper_of(site):
        return
    if isinstance(site, Oasis):
        yield from await_animals(world, site)
    else:
        yield from await_guards(world, site)


def await_animals(world: World, oasis: Oasis) -> Events:
    awaited = world.agenda.due_ms("oasis_regrowth", oasis.id) is not None
    if not awaited and _missing(oasis.full_animals, oasis.units):
        due_ms = world.now_ms + world.rules.oases.regrowth_days * DAY_MS
        yield TimerSet("oasis_regrowth", oasis.id, due_ms)


def animals_return(world: World, oasis_id: int) -> Events:
    oasis = world.oases[oasis_id]
    yield from move_units(world, _missing(oasis.full_animals, oasis.units), "regrowth", oasis)


def guards_return(world: World, village_id: int) -> Events:
    village = world.villages[village_id]
    full, percent = _full_guard(village), world.rules.npc.regrowth_percent
    regained = {
        kind: min(missing, round_up(full[kind] * percent, 100))
        for kind, missing in _missing(full, village.units).items()
    }
    yield from move_units(world, regained, "regrowth", village)
    yield from await_guards(world, village)


def await_guards(world: World, village: Village) -> Events:
    awaited = world.agenda.due_ms("npc_regrowth", village.id) is not None
    regrows = world.rules.npc.regrowth_percent
    if regrows and not awaited and _missing(_full_guard(village), village.units):
        yield TimerSet("npc_regrowth", village.id, (world.now_ms // DAY_MS + 1) * DAY_MS)


def _full_guard(village: Village) -> Units:
    return village.npc.units if village.npc else {}


def _missing(full: Units, units: Units) -> Units:
    gaps = {kind: count - units.get(kind, 0) for kind, count in full.items()}
    return {kind: gap for kind, gap in gaps.items() if gap > 0}
