"""Leaving, expulsion and dissolution, and the garrisons that must then go home."""

from midgard_contracts.commands.alliances import DissolveAlliance, ExpelMember, LeaveAlliance
from midgard_contracts.diplomacy import alliance_with, members_in
from midgard_contracts.events.alliances import (
    AllianceDissolved,
    DiplomacyChanged,
    Farewell,
    MemberLeft,
)
from midgard_contracts.events.players import PlayerRetired
from midgard_contracts.state.alliances import Alliance
from midgard_contracts.state.world import World
from midgard_contracts.values import HOUR_MS
from midgard_services.game.alliances.guards import member_of, own_alliance, rules_of
from midgard_services.game.alliances.joining import suitor_of
from midgard_services.game.alliances.roles import fill_empty_seat, require_outranks
from midgard_services.game.alliances.treaties import change_state
from midgard_services.game.kernel.relations import are_allies
from midgard_services.game.kernel.rule import Events, Sender
from midgard_services.game.movements.garrisons import send_home


def leave_alliance(world: World, sender: Sender, command: LeaveAlliance) -> Events:
    yield from _part(world, own_alliance(world, sender), sender.player, "left")


def expel_member(world: World, sender: Sender, command: ExpelMember) -> Events:
    alliance = own_alliance(world, sender, "expel")
    require_outranks(alliance, sender, member_of(alliance, command.player).role)
    yield from _part(world, alliance, command.player, "expelled")


def leave_on_retiring(world: World, event: PlayerRetired) -> Events:
    if alliance := alliance_with(world, event.player):
        yield from _part(world, alliance, event.player, "retired")


def dissolve_alliance(world: World, sender: Sender, command: DissolveAlliance) -> Events:
    yield from dissolve(world, own_alliance(world, sender, "dissolve the alliance"))


def dissolve(world: World, alliance: Alliance) -> Events:
    farewells = [_farewell(world, alliance, player, "dissolved") for player in alliance.members]
    yield from _end_treaties(world, alliance)
    yield from farewells
    yield AllianceDissolved(alliance.id)


def part_garrisons_of_leaver(world: World, event: MemberLeft) -> Events:
    yield from _part_garrisons(world, event.player)


def part_garrisons_of_former_allies(world: World, event: DiplomacyChanged) -> Events:
    if event.state != "ally" and (alliance := world.alliances.get(event.alliance)):
        for player in alliance.members:
            yield from _part_garrisons(world, player)


def _part(world: World, alliance: Alliance, player_id: int, cause: Farewell) -> Events:
    led = alliance.members[player_id].role == "jarl"
    yield _farewell(world, alliance, player_id, cause)
    if not alliance.members:
        yield from _end_treaties(world, alliance)
        yield AllianceDissolved(alliance.id)
    elif led:
        yield from fill_empty_seat(world, alliance)


def _farewell(world: World, alliance: Alliance, player_id: int, cause: Farewell) -> MemberLeft:
    rules = rules_of(world)
    may_join_ms = world.now_ms + rules.leaver_wait_hours * HOUR_MS
    may_found_ms = max(may_join_ms, suitor_of(world, player_id).may_found_ms)
    if cause == "dissolved" and alliance.members[player_id].role == "jarl":
        may_found_ms = max(may_found_ms, world.now_ms + rules.dissolver_wait_hours * HOUR_MS)
    fellows = [player for player in alliance.members if player != player_id]
    return MemberLeft(
        alliance=alliance.id,
        player=player_id,
        cause=cause,
        may_join_ms=may_join_ms,
        may_found_ms=may_found_ms,
        spare=(*fellows, *members_in(world, alliance, "ally", "pact")),
        recipients=(player_id,) if cause == "dissolved" else (*alliance.members,),
    )


def _end_treaties(world: World, alliance: Alliance) -> Events:
    for other in list(alliance.treaties):
        yield change_state(alliance, world.alliances[other], "neutral")


def _part_garrisons(world: World, player_id: int) -> Events:
    for village in map(world.villages.__getitem__, world.players[player_id].villages):
        for garrison in map(world.garrisons.get, village.guests + village.abroad):
            if garrison and not are_allies(
                world, garrison.player, world.villages[garrison.fed_by].player
            ):
                yield from send_home(world, garrison)
