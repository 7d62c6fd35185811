"""Intercepting a settler party on its way."""

from msgspec.structs import replace

from midgard_contracts.commands.combat import Intercept
from midgard_contracts.events.combat import BattleFought
from midgard_contracts.events.players import AggressionNoted
from midgard_contracts.facts import Facts
from midgard_contracts.state.entities import March
from midgard_contracts.state.world import World
from midgard_services.game.combat.attack import muster_army
from midgard_services.game.combat.battle import fight
from midgard_services.game.combat.clash import force_of, odds_of, wage
from midgard_services.game.kernel.books import move_units
from midgard_services.game.kernel.relations import require_no_treaty
from midgard_services.game.kernel.rule import Events, RefusedError, Sender
from midgard_services.game.movements.marching import start_of, turn_home, vanish
from midgard_services.game.movements.pursuit import meeting
from midgard_services.game.movements.travel import speed_of


def intercept(world: World, sender: Sender, command: Intercept) -> Events:
    village = muster_army(world, sender, command.village, command.units)
    party = _require_prey(world, sender.player, command.march)
    home = world.villages[party.village]
    met = meeting(village, speed_of(world.rules, command.units), home, party, world.now_ms)
    if met is None:
        detail = "These units cannot reach the party before it arrives. Send faster or nearer ones."
        raise RefusedError("cannot_intercept", detail)
    yield AggressionNoted(village.player, ends_shield=True)
    start = start_of(world, village, sender.new_id, "intercept", met.cell, met.after_ms, home)
    yield replace(start, party=party.id)
    yield from move_units(world, command.units, village, world.marches[sender.new_id])


def interception_lands(world: World, march: March) -> Events:
    party = _require_prey(world, march.player, march.party)
    odds = odds_of(world, march.player, party.player, wall=0)
    outcome = fight(world.rules, "intercept", march.units, [party.units], odds)
    battle = BattleFought(
        march=march.id,
        mission="intercept",
        x=march.x,
        y=march.y,
        cell=None,
        target=party.id,
        defender=party.player,
        attacker=force_of(march, outcome.attacker_survivors),
        defenders=(force_of(party, outcome.defender_survivors[0]),),
        odds=odds,
        winner=outcome.winner,
    )
    yield from wage(world, battle, [party], outcome.strengths.weights)
    if not party.units:
        yield from vanish(world, party)
    yield from turn_home(world, march)


def _require_prey(world: World, player_id: int, march_id: int) -> March:
    # One answer for any other march and for none, or guessing ids would give away hidden ones.
    party = world.marches.get(march_id)
    if party is None or party.mission != "found_village" or party.returning:
        detail = f"No settler party {march_id} is on its way out. Name one that `marches` lists."
        raise RefusedError("invalid_target", detail, Facts(reason="gone"))
    if party.player == player_id:
        detail = f"Party {march_id} is yours. Name another player's."
        raise RefusedError("invalid_target", detail, Facts(reason="own"))
    require_no_treaty(world, player_id, party.player)
    return party
