"""Events of a village's life, economy and queues."""

from typing import Annotated

from midgard_contracts.events.base import OwnEvent, PublicEvent, ReportEvent
from midgard_contracts.events.world import NpcPlan
from midgard_contracts.revisions import Since
from midgard_contracts.values import (
    JobRef,
    PlayerRef,
    Resources,
    ServerText,
    Units,
    VillageName,
    VillageRef,
)


class VillageFounded(PublicEvent, frozen=True, tag="village_founded"):
    """A new village. `capital` marks a player's first."""

    player: PlayerRef
    village: VillageRef
    name: VillageName
    x: int
    y: int
    buildings: dict[str, tuple[int, ...]]
    capital: bool = False


class VillageRenamed(PublicEvent, frozen=True, tag="village_renamed"):
    """A village has a new name."""

    village: VillageRef
    name: VillageName


class VillageLost(PublicEvent, frozen=True, tag="village_lost"):
    """A village was razed, became the `npc` village described, or was `taken_by` a player."""

    player: PlayerRef
    village: VillageRef
    x: int
    y: int
    npc: NpcPlan | None = None
    taken_by: Annotated[PlayerRef, Since(2)] = 0


class VillageLoyaltySet(OwnEvent, frozen=True, tag="village_loyalty_set"):
    """A village's `loyalty` in grains, from which it grows again."""

    village: VillageRef
    loyalty: int


class EconomyChanged(OwnEvent, frozen=True, tag="economy_changed"):
    """A village's new hourly production, capacity and population."""

    village: VillageRef
    production: Resources
    capacity: Resources
    population: int


class UpkeepChanged(OwnEvent, frozen=True, tag="upkeep_changed"):
    """The wheat that a village now eats in an hour."""

    village: VillageRef
    upkeep: int


class FamineStruck(OwnEvent, frozen=True, tag="famine_struck"):
    """A village's famine clock completed a turn. Those who `starved` follow as `units_moved`."""

    village: VillageRef
    deficit: int
    production: int
    starved: Annotated[Units | None, Since(2)] = None


class BuildQueued(OwnEvent, frozen=True, tag="build_queued"):
    """A job was paid for, at the price of `level`. A `demolition` is free, and takes one off."""

    village: VillageRef
    job: JobRef
    building: ServerText
    index: int
    level: int
    paid: Resources
    demolition: Annotated[bool, Since(2)] = False


class BuildStarted(OwnEvent, frozen=True, tag="build_started"):
    """The first job in the queue is running."""

    village: VillageRef
    job: JobRef
    done_ms: int


class BuildEnded(OwnEvent, frozen=True, tag="build_ended"):
    """A job left the queue, finished or cancelled."""

    village: VillageRef
    job: JobRef
    cancelled: bool = False


class BuildingChanged(OwnEvent, frozen=True, tag="building_changed"):
    """A building stands at a new level."""

    village: VillageRef
    building: ServerText
    index: int
    level: int


class BuildingDemolished(ReportEvent, frozen=True, tag="building_demolished"):
    """A demolition is finished, and left the building at `level`."""

    village: VillageRef
    building: ServerText
    index: int
    level: int


class TrainingQueued(OwnEvent, frozen=True, tag="training_queued"):
    """A batch was paid for. Its first unit appears at `first_ms`, and then one `each_ms`."""

    village: VillageRef
    batch: int
    building: ServerText
    unit: ServerText
    count: int
    first_ms: int
    each_ms: int
    each_cost: Annotated[Resources | None, Since(2)] = None


class TrainingRescheduled(OwnEvent, frozen=True, tag="training_rescheduled"):
    """A batch's next unit now appears at `next_ms`."""

    village: VillageRef
    batch: int
    next_ms: int


class TrainingCancelled(ReportEvent, frozen=True, tag="training_cancelled"):
    """A batch was ended with `count` units not yet made."""

    village: VillageRef
    batch: int
    unit: ServerText
    count: int
    refund: Resources


class UnitsDisbanded(ReportEvent, frozen=True, tag="units_disbanded"):
    """Their owner sent these units away for good."""

    village: VillageRef
    units: Units


class UnitTrained(OwnEvent, frozen=True, tag="unit_trained"):
    """One unit of a batch is ready, and `left` are still to come.

    The event may come later than the unit, together with others. `training_queued` gives the times.
    """

    village: VillageRef
    batch: int
    left: int


VillagesEvent = (
    VillageFounded
    | VillageRenamed
    | VillageLost
    | EconomyChanged
    | UpkeepChanged
    | FamineStruck
    | BuildQueued
    | BuildStarted
    | BuildEnded
    | BuildingChanged
    | TrainingQueued
    | UnitTrained
    | VillageLoyaltySet
    | BuildingDemolished
    | TrainingRescheduled
    | TrainingCancelled
    | UnitsDisbanded
)
