"""Running a world: its clock, its epochs and the revision of its rules."""

from msgspec.structs import replace

from midgard_contracts.commands.admin import (
    AdvanceClock,
    BeginEpoch,
    CreateWorld,
    PauseWorld,
    ResumeWorld,
    ReviseRules,
    SetSpeed,
    SkipOutage,
)
from midgard_contracts.events.holds import HoldRulesRevised
from midgard_contracts.events.world import ClockSet, EpochBegun, RulesRevised
from midgard_contracts.records import Order
from midgard_contracts.state.world import World
from midgard_services.game.kernel.rule import Events, RefusedError, Sender


def time_of(world: World, order: Order, wall_us: int) -> int:
    """When an order takes effect. All that is due by then comes first."""
    command, clock = order.command, world.clock
    if isinstance(command, BeginEpoch | ReviseRules):
        return world.now_ms
    if isinstance(command, SkipOutage):
        return world.time_at(min(command.since_us, wall_us))
    if isinstance(command, AdvanceClock) and order.operator:
        moves = clock.mode == "manual" and not clock.paused and not world.winner
        if moves:
            return clock.anchor_ms + command.ms
    return world.time_at(wall_us)


def advance_clock(world: World, sender: Sender, command: AdvanceClock) -> Events:
    if world.clock.mode != "manual":
        detail = (
            "This world runs by the wall clock. Only one made with `--clock manual` is stepped."
        )
        raise RefusedError("clock_not_manual", detail)
    if world.clock.paused:
        raise RefusedError("world_paused", "The world is paused. Send `resume_world` first.")
    yield _clock(world, paused=False)


def pause_world(world: World, sender: Sender, command: PauseWorld) -> Events:
    yield _clock(world, paused=True)


def resume_world(world: World, sender: Sender, command: ResumeWorld) -> Events:
    yield _clock(world, paused=False)


def set_speed(world: World, sender: Sender, command: SetSpeed) -> Events:
    yield replace(_clock(world, world.clock.paused), speed_thousandths=command.speed_thousandths)


def skip_outage(world: World, sender: Sender, command: SkipOutage) -> Events:
    runs_from_us = max(command.until_us, world.clock.anchor_us)
    yield replace(_clock(world, world.clock.paused), runs_from_us=runs_from_us)


def create_again(world: World, sender: Sender, command: CreateWorld) -> Events:
    raise RefusedError("world_exists", "This world exists already. Give the new one another name.")


def begin_epoch(world: World, sender: Sender, command: BeginEpoch) -> Events:
    yield EpochBegun(command.epoch, command.dropped)
    yield _clock(world, paused=True)


def revise_rules(world: World, sender: Sender, command: ReviseRules) -> Events:
    if command.revision <= world.rules_revision:
        detail = f"The world is at revision {world.rules_revision}, and can only move forward."
        raise RefusedError("requirements_not_met", detail)
    yield RulesRevised(command.revision)
    yield HoldRulesRevised(command.revision)


def _clock(world: World, paused: bool) -> ClockSet:
    """Setting the clock must not start a round that is still to come, or undo a skipped outage."""
    stands_until_us = max(world.starts_us, world.clock.anchor_us)
    runs_from_us = stands_until_us if world.wall_us < stands_until_us else 0
    return ClockSet(world.clock.speed_thousandths, paused, runs_from_us)
