"""A round's start, who may join it, and its end."""

from midgard_contracts.commands.admin import (
    MAX_INVITATIONS,
    EndRound,
    SetInvitations,
    SetRegistration,
    SetStart,
)
from midgard_contracts.events.world import (
    ClockSet,
    InvitationsChanged,
    RegistrationSet,
    RoundEnded,
    RoundWon,
    StartSet,
)
from midgard_contracts.facts import Facts
from midgard_contracts.state.world import World
from midgard_services.game.kernel.guards import playing, require_not_sidelined
from midgard_services.game.kernel.rule import Events, RefusedError, Sender


def set_start(world: World, sender: Sender, command: SetStart) -> Events:
    if world.starts_us <= world.wall_us:
        detail = "The round has started, and its start can no longer move. Pause it instead."
        raise RefusedError("requirements_not_met", detail, Facts(reason="started"))
    starts_us = max(command.starts_us, world.wall_us)
    yield StartSet(starts_us)
    yield ClockSet(world.clock.speed_thousandths, world.clock.paused, starts_us)


def set_registration(world: World, sender: Sender, command: SetRegistration) -> Events:
    yield RegistrationSet(command.registration)


def set_invitations(world: World, sender: Sender, command: SetInvitations) -> Events:
    uses = dict.fromkeys(command.hashes, command.uses)
    if command.uses and len(world.invitations | uses) > MAX_INVITATIONS:
        detail = f"A world may have {MAX_INVITATIONS} unused codes. Give a code several uses."
        raise RefusedError("too_many_pending", detail, Facts(limit=MAX_INVITATIONS))
    yield InvitationsChanged(uses)


def end_round(world: World, sender: Sender, command: EndRound) -> Events:
    if command.winner is None:
        yield RoundEnded()
        return
    winner = playing(world, command.winner)
    require_not_sidelined(world, winner.id)
    yield RoundWon(winner.id, winner.alliance)
