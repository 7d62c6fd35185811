"""Events of the world as a whole: its making, its clock and its end."""

from typing import Annotated

from msgspec import Struct

from midgard_contracts.commands.admin import ClockMode, Registration
from midgard_contracts.events.base import DueKind, Event, PublicEvent
from midgard_contracts.revisions import Since, require_known
from midgard_contracts.ruleset.schema import Ruleset
from midgard_contracts.values import AllianceRef, PlayerRef, Resources, Secret, ServerText, Units


class OasisPlan(Struct, frozen=True, omit_defaults=True, gc=False):
    tile: int
    type: ServerText
    animals: Units


class NpcPlan(Struct, frozen=True, omit_defaults=True, gc=False):
    """An NPC village of one tier, or Yggdrasil, at full strength."""

    tier: int
    units: Units
    wall: int
    production: Resources
    capacity: Resources


class WorldCreated(Event, frozen=True, tag="world_created"):
    """The first event. `npc_villages` gives each tile's tier; `reserved` each zone's tiles."""

    seed: Secret
    ruleset: Ruleset
    rules_revision: int
    clock: ClockMode
    speed_thousandths: int
    oases: tuple[OasisPlan, ...]
    oasis_stock: Resources
    tiers: tuple[NpcPlan, ...]
    npc_villages: dict[int, int]
    yggdrasil: NpcPlan
    reserved: dict[str, tuple[int, ...]]
    starts_us: Annotated[int, Since(2)] = 0
    registration: Annotated[Registration | None, Since(2)] = None

    def __post_init__(self) -> None:
        require_known(self.rules_revision)


class ClockSet(PublicEvent, frozen=True, tag="clock_set"):
    """From this record's game and wall time on, the clock runs like this.

    It stands still until the wall time `runs_from_us`, if that is later.
    """

    speed_thousandths: int
    paused: bool
    runs_from_us: Annotated[int, Since(2)] = 0


class StartSet(PublicEvent, frozen=True, tag="start_set"):
    """The round now starts at this wall time."""

    starts_us: int


class RegistrationSet(PublicEvent, frozen=True, tag="registration_set"):
    """Who may join from now on."""

    registration: Registration


class InvitationsChanged(Event, frozen=True, tag="invitations_changed"):
    """How often each invitation code, named by its hash, may still be used."""

    uses: dict[str, int]


class EpochBegun(PublicEvent, frozen=True, tag="epoch_begun"):
    """The world was restored or imported. Anything once logged after this position is gone.

    `dropped` counts those records, if the one who restored it could tell.
    """

    epoch: int
    dropped: Annotated[int | None, Since(2)] = None


class RulesRevised(Event, frozen=True, tag="rules_revised"):
    """Later records were decided by this revision of the rules."""

    revision: int

    def __post_init__(self) -> None:
        require_known(self.revision)


class RulesetActivated(Event, frozen=True, tag="ruleset_activated"):
    """Later records were decided under this ruleset."""

    ruleset: Ruleset


class RulesetAnnounced(PublicEvent, frozen=True, tag="ruleset_announced"):
    """The figures have changed. Read the world's `ruleset` again.

    `changes` has a line for each of the first figures that differ.
    """

    name: ServerText
    changes: Annotated[tuple[ServerText, ...], Since(2)] = ()


class DueUnparked(Event, frozen=True, tag="due_unparked"):
    """A due thing that had failed no longer waits for an operator."""

    kind: DueKind
    subject: int


class TimerSet(Event, frozen=True, tag="timer_set"):
    """Something will fall due for `subject` at `due_ms`, or no longer will."""

    kind: DueKind
    subject: int
    due_ms: int | None


class RoundWon(PublicEvent, frozen=True, tag="round_won"):
    """Yggdrasil is won, or the operator has named a winner. The world stands still."""

    player: PlayerRef
    alliance: AllianceRef = 0


class RoundEnded(PublicEvent, frozen=True, tag="round_ended"):
    """The operator ended the round with no winner. The world stands still."""


WorldEvent = (
    WorldCreated
    | ClockSet
    | EpochBegun
    | RulesRevised
    | RulesetActivated
    | RulesetAnnounced
    | DueUnparked
    | TimerSet
    | RoundWon
    | RoundEnded
    | StartSet
    | RegistrationSet
    | InvitationsChanged
)
