"""Checks that the rules of alliances begin with."""

from collections.abc import Sized

from midgard_contracts.diplomacy import LEAST_ROLE, Power, alliance_with, may
from midgard_contracts.facts import Facts
from midgard_contracts.ruleset.schema import AllianceRules
from midgard_contracts.state.alliances import Alliance, Member
from midgard_contracts.state.world import World
from midgard_services.game.kernel.guards import playing
from midgard_services.game.kernel.rule import RefusedError, Sender


def rules_of(world: World) -> AllianceRules:
    if world.rules.alliances is None:
        raise RefusedError("no_alliances", "This world's ruleset has no alliances.")
    return world.rules.alliances


def any_alliance(world: World, alliance_id: int) -> Alliance:
    rules_of(world)
    alliance = world.alliances.get(alliance_id)
    if alliance is None:
        raise RefusedError("not_found", f"There is no alliance {alliance_id}. Name a listed one.")
    return alliance


def own_alliance(world: World, sender: Sender, power: Power | None = None) -> Alliance:
    """The sender's alliance, if their role in it has this power."""
    rules_of(world)
    alliance = alliance_with(world, playing(world, sender.player).id)
    if alliance is None:
        raise RefusedError("not_in_alliance", "You are in no alliance. Join or found one first.")
    role = alliance.members[sender.player].role
    if power and not may(role, power):
        detail = f"It takes a {LEAST_ROLE[power]} to {power}, and you are a {role}."
        raise RefusedError("forbidden", detail, Facts(reason="rank_needed", role=LEAST_ROLE[power]))
    return alliance


def member_of(alliance: Alliance, player_id: int) -> Member:
    member = alliance.members.get(player_id)
    if member is None:
        raise RefusedError("not_found", f"Player {player_id} is no member. Name one who is.")
    return member


def require_pending_room(world: World, pending: Sized, whose: str) -> None:
    if len(pending) >= (most := rules_of(world).pending):
        detail = f"{whose} are at their limit of {most}. One must be answered or withdrawn first."
        raise RefusedError("too_many_pending", detail, Facts(limit=most))


def require_length(field: str, text: str, least: int, most: int) -> None:
    if not least <= len(text) <= most:
        detail = f"`{field}` has {len(text)} characters; here it must have {least} to {most}."
        raise RefusedError("invalid_command", detail)
