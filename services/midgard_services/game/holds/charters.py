"""A hold as the world knows it: its founding, its tribute and its end."""

from midgard_contracts.commands.holds import EndHold, FoundHold, PayTribute
from midgard_contracts.events.holds import HoldEnded, HoldFounded, TributePaid
from midgard_contracts.events.villages import VillageLost
from midgard_contracts.events.world import RoundEnded, RoundWon
from midgard_contracts.facts import Facts
from midgard_contracts.holds.rules import HoldRules
from midgard_contracts.state.entities import Charter
from midgard_contracts.state.world import World
from midgard_contracts.values import DAY_MS, Resources
from midgard_services.game.kernel.books import move_resources, overflow_of, pay
from midgard_services.game.kernel.guards import own_village, require_buildings
from midgard_services.game.kernel.phrases import moment
from midgard_services.game.kernel.rule import Events, RefusedError, Sender


def found_hold(world: World, sender: Sender, command: FoundHold) -> Events:
    village = own_village(world, sender, command.village)
    rules = _rules(world)
    require_buildings(village, rules.founding_needs, "A hold")
    if latest := _latest(world, sender.player):
        if not latest.ending:
            detail = f"You have the living hold {latest.id}. Win or lose it before you found more."
            raise RefusedError("hold_exists", detail)
        days = rules.founding_interval_days
        next_ms = latest.founded_ms + days * DAY_MS
        if world.now_ms < next_ms:
            detail = f"You may found one hold in {days} days: the next at {moment(next_ms)}."
            raise RefusedError("hold_cooldown", detail, Facts(until_ms=next_ms))
    yield from pay(world, village, Resources.each(rules.founding_cost), "hold")
    yield HoldFounded(sender.player, sender.new_id, village.id)


def pay_tribute(world: World, sender: Sender, command: PayTribute) -> Events:
    charter = _living(world, command.hold)
    if command.stronghold in charter.paid:
        raise RefusedError("already_paid", f"Stronghold {command.stronghold} has paid its tribute.")
    tribute = Resources.each(_rules(world).tribute)
    village = world.villages[charter.village]
    lost = overflow_of(world, village, tribute)
    yield TributePaid(charter.player, charter.id, village.id, command.stronghold, lost)
    yield from move_resources(world, tribute, "tribute", village)


def end_hold(world: World, sender: Sender, command: EndHold) -> Events:
    charter = _living(world, command.hold)
    yield HoldEnded(charter.player, charter.id, command.outcome)


def turn_away(world: World, sender: Sender, command: object) -> Events:
    raise RefusedError("invalid_command", "This is for a hold's log. Send it to the holds service.")


def end_with_village(world: World, lost: VillageLost) -> Events:
    charter = _latest(world, lost.player)
    if charter and not charter.ending and charter.village == lost.village:
        yield HoldEnded(charter.player, charter.id, "village_lost")


def end_with_ban(world: World, player_id: int) -> Events:
    if (charter := _latest(world, player_id)) and not charter.ending:
        yield HoldEnded(charter.player, charter.id, "banned")


def end_with_round(world: World, end: RoundWon | RoundEnded) -> Events:
    for hold_id in sorted(world.holds):
        if not (charter := world.holds[hold_id]).ending:
            yield HoldEnded(charter.player, charter.id, "round_over")


def _rules(world: World) -> HoldRules:
    if world.rules.holds is None:
        raise RefusedError("requirements_not_met", "This world's ruleset has no holds.")
    return world.rules.holds


def _latest(world: World, player_id: int) -> Charter | None:
    return world.holds.get(world.players[player_id].hold)


def _living(world: World, hold_id: int) -> Charter:
    charter = world.holds.get(hold_id)
    if charter is None:
        raise RefusedError("not_found", f"There is no hold {hold_id}.")
    if charter.ending:
        raise RefusedError("hold_over", f"Hold {hold_id} has ended: {charter.ending}.")
    return charter
