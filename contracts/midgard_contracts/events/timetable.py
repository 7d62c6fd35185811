"""Events of marches that were ordered with `arrive_at_ms`."""

from midgard_contracts.commands.combat import CombatMarch
from midgard_contracts.commands.map import MapCommand
from midgard_contracts.commands.movements import MovementsCommand
from midgard_contracts.events.base import OwnEvent, ReportEvent
from midgard_contracts.values import MarchRef, ServerText, VillageRef

MarchCommand = MapCommand | MovementsCommand | CombatMarch


class TimedMarchSet(OwnEvent, frozen=True, tag="timed_march_set"):
    """The `command` will be carried out at `leaves_ms`, and start the march of this id."""

    march: MarchRef
    village: VillageRef
    command: MarchCommand
    leaves_ms: int
    arrives_ms: int


class TimedMarchLeft(OwnEvent, frozen=True, tag="timed_march_left"):
    """It is on its way."""

    march: MarchRef


class TimedMarchCancelled(OwnEvent, frozen=True, tag="timed_march_cancelled"):
    """Its owner called it off."""

    march: MarchRef


class TimedMarchFailed(ReportEvent, frozen=True, tag="timed_march_failed"):
    """It could not leave, for the reason that would have refused its `command`."""

    march: MarchRef
    command: MarchCommand
    code: ServerText
    detail: ServerText


TimetableEvent = TimedMarchSet | TimedMarchLeft | TimedMarchCancelled | TimedMarchFailed
