"""Attack plans."""

from midgard_contracts.commands.alliances import CancelPlan, Contingent, PlanAttack
from midgard_contracts.events.alliances import AttackPlanned, PlanCancelled, PlannedMarch
from midgard_contracts.facts import Facts
from midgard_contracts.state.alliances import Alliance
from midgard_contracts.state.world import World
from midgard_services.game.alliances.guards import own_alliance, rules_of
from midgard_services.game.alliances.timetable import time_to_leave
from midgard_services.game.kernel.guards import any_village
from midgard_services.game.kernel.rule import Events, RefusedError, Sender
from midgard_services.game.kernel.vocabulary import require_known
from midgard_services.game.movements.travel import speed_of


def plan_attack(world: World, sender: Sender, command: PlanAttack) -> Events:
    alliance, rules = own_alliance(world, sender, "plan attacks"), rules_of(world)
    if len(command.members) > (most := rules.marches_per_plan):
        detail = f"`members` has {len(command.members)} items; here it may have at most {most}."
        raise RefusedError("invalid_command", detail)
    if sum(plan.arrives_ms > world.now_ms for plan in alliance.plans.values()) >= rules.plans:
        detail = f"{rules.plans} plans stand. Cancel one first."
        raise RefusedError("too_many_plans", detail, Facts(limit=rules.plans))
    if world.site_at(command.x, command.y) is None:
        detail = "Name a cell with a village or an oasis."
        raise RefusedError("invalid_target", detail, Facts(reason="empty_cell"))
    yield AttackPlanned(
        alliance=alliance.id,
        plan=sender.new_id,
        player=sender.player,
        x=command.x,
        y=command.y,
        arrives_ms=command.arrive_at_ms,
        marches=tuple([_march(world, alliance, command, each) for each in command.members]),
        recipients=(*alliance.members,),
    )


def cancel_plan(world: World, sender: Sender, command: CancelPlan) -> Events:
    alliance = own_alliance(world, sender, "plan attacks")
    plan = alliance.plans.get(command.plan)
    if plan is None or plan.arrives_ms <= world.now_ms:
        raise RefusedError("not_found", f"There is no plan {command.plan}. Name one that stands.")
    yield PlanCancelled(alliance.id, plan.id, recipients=(*alliance.members,))


def _march(world: World, alliance: Alliance, plan: PlanAttack, part: Contingent) -> PlannedMarch:
    require_known("units", part.units, world.rules.units)
    village = any_village(world, part.village)
    if village.player not in alliance.members:
        detail = f"Village {village.id} would have to be a member's."
        raise RefusedError("not_allied", detail, Facts(village=village.id))
    speed = speed_of(world.rules, part.units)
    leaves_ms = time_to_leave(world, village, plan.x, plan.y, speed, plan.arrive_at_ms)
    return PlannedMarch(village.player, village.id, part.units, leaves_ms)
