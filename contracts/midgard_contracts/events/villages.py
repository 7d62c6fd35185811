"""Events of a village's life, economy and queues."""

from midgard_contracts.events.base import OwnEvent, PublicEvent
from midgard_contracts.events.world import NpcPlan
from midgard_contracts.values import (
    JobRef,
    PlayerRef,
    Resources,
    ServerText,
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
    """A village was razed, or else became the `npc` village described."""

    player: PlayerRef
    village: VillageRef
    x: int
    y: int
    npc: NpcPlan | None = None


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
    """A village's famine clock completed a turn. The dead follow as `units_moved`."""

    village: VillageRef
    deficit: int
    production: int


class BuildQueued(OwnEvent, frozen=True, tag="build_queued"):
    """A job was paid for, at the price of `level`."""

    village: VillageRef
    job: JobRef
    building: ServerText
    index: int
    level: int
    paid: Resources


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


class TrainingQueued(OwnEvent, frozen=True, tag="training_queued"):
    """A batch was paid for. Its first unit appears at `first_ms`, and then one `each_ms`."""

    village: VillageRef
    batch: int
    building: ServerText
    unit: ServerText
    count: int
    first_ms: int
    each_ms: int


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
)
