"""Running a world: its clock, its epochs and the revision of its rules."""

from midgard_contracts.commands.admin import (
    AdvanceClock,
    BeginEpoch,
    CreateWorld,
    PauseWorld,
    ResumeWorld,
    ReviseRules,
    SetSpeed,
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
    yield ClockSet(world.clock.speed_thousandths, paused=False)


def pause_world(world: World, sender: Sender, command: PauseWorld) -> Events:
    yield ClockSet(world.clock.speed_thousandths, paused=True)


def resume_world(world: World, sender: Sender, command: ResumeWorld) -> Events:
    yield ClockSet(world.clock.speed_thousandths, paused=False)


def set_speed(world: World, sender: Sender, command: SetSpeed) -> Events:
    yield ClockSet(command.speed_thousandths, world.clock.paused)


def create_again(world: World, sender: Sender, command: CreateWorld) -> Events:
    raise RefusedError("world_exists", "This world exists already. Give the new one another name.")


def begin_epoch(world: World, sender: Sender, command: BeginEpoch) -> Events:
    yield EpochBegun(command.epoch)
    yield ClockSet(world.clock.speed_thousandths, paused=True)


def revise_rules(world: World, sender: Sender, command: ReviseRules) -> Events:
    if command.revision <= world.rules_revision:
        detail = f"The world is at revision {world.rules_revision}, and can only move forward."
        raise RefusedError("requirements_not_met", detail)
    yield RulesRevised(command.revision)
    yield HoldRulesRevised(command.revision)
