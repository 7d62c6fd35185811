"""How two players stand to each other."""

from midgard_contracts.diplomacy import relation
from midgard_contracts.facts import Facts
from midgard_contracts.state.world import World
from midgard_services.game.kernel.phrases import moment
from midgard_services.game.kernel.rule import RefusedError


def are_allies(world: World, player_id: int, other_id: int) -> bool:
    """A player is their own ally."""
    return player_id == other_id or relation(world, player_id, other_id) == "ally"


def alliance_of(world: World, player_id: int) -> int:
    """The id of a player's alliance, or 0."""
    player = world.players.get(player_id)
    return player.alliance if player else 0


def require_no_treaty(world: World, player_id: int, other_id: int) -> None:
    """Refuse if the first player may not attack or scout the other, who may be 0: nobody."""
    if (bond := relation(world, player_id, other_id)) in ("ally", "pact"):
        tie = "is your ally" if bond == "ally" else "has a pact with you"
        detail = f"Player {other_id} {tie}. That would have to end."
        raise RefusedError("treaty_forbids", detail, Facts(reason=bond, player=other_id))
    leaver = world.suitors.get(player_id)
    if leaver and world.now_ms < leaver.may_join_ms and other_id in leaver.spare:
        until = moment(leaver.may_join_ms)
        detail = f"Having left an alliance, you must spare player {other_id} until {until}."
        facts = Facts(reason="left", until_ms=leaver.may_join_ms, player=other_id)
        raise RefusedError("treaty_forbids", detail, facts)


def require_at_home(world: World, sender_id: int, receiver_id: int) -> None:
    """A vacation must not be a safe, so others' goods and units are kept out from its notice on."""
    vacation = world.players[receiver_id].vacation
    if vacation and sender_id != receiver_id:
        detail = f"Player {receiver_id} is on vacation, or about to be, and takes nothing in."
        raise RefusedError("on_vacation", detail, Facts(player=receiver_id))


def attack_bonus_percent(world: World, attacker_id: int, defender_id: int) -> int:
    """What a declared war adds to an attack."""
    rules = world.rules.alliances
    at_war = relation(world, attacker_id, defender_id) == "enemy"
    return rules.war_bonus_percent if rules and at_war else 0
