"""Commands that need an operator's token, and those that only Midgard itself gives."""

from typing import Annotated, Final, Literal

from msgspec import Meta

from midgard_contracts.commands.base import BuildingIndex, Command, LevelOfBuilding
from midgard_contracts.revisions import FIRST_REVISION, require_known
from midgard_contracts.ruleset.schema import Ruleset
from midgard_contracts.values import (
    DAY_MS,
    Army,
    BuildingKind,
    Coordinate,
    Goods,
    OtherId,
    OtherKind,
    PlayerId,
    Secret,
    SiteId,
    Text,
    VillageId,
)

MAX_ADVANCE_MS: Final = 1_000 * DAY_MS
MAX_SPEED: Final = 1_000_000

ClockMode = Literal["wall", "manual"]
SpeedThousandths = Annotated[int, Meta(ge=1, le=MAX_SPEED * 1_000)]


class OperatorCommand(Command, frozen=True, kw_only=True):
    reason: Annotated[Text, Meta(max_length=500)] = ""


class ModeratorCommand(OperatorCommand, frozen=True, kw_only=True):
    """A moderator may give it too."""


class AdvanceClock(OperatorCommand, frozen=True, tag="advance_clock"):
    """Move a manual clock on. The receipt comes after all that fell due on the way."""

    ms: Annotated[int, Meta(ge=1, le=MAX_ADVANCE_MS)]


class PauseWorld(OperatorCommand, frozen=True, tag="pause_world"):
    """Stop the clock. Players' commands get `world_paused`."""


class ResumeWorld(OperatorCommand, frozen=True, tag="resume_world"):
    """Start the clock again where it stopped."""


class SetSpeed(OperatorCommand, frozen=True, tag="set_speed"):
    """Set how fast game time runs: 1000 is real time."""

    speed_thousandths: SpeedThousandths


class GrantVillage(OperatorCommand, frozen=True, tag="grant_village"):
    """Give a player a village, as if founded, on any empty cell."""

    player: PlayerId
    x: Coordinate
    y: Coordinate


class GrantResources(OperatorCommand, frozen=True, tag="grant_resources"):
    """Add to a village's stock. What its stores cannot hold is lost."""

    village: VillageId
    resources: Goods


class GrantUnits(OperatorCommand, frozen=True, tag="grant_units"):
    """Add to a village's own units."""

    village: VillageId
    units: Army


class SetBuilding(OperatorCommand, frozen=True, tag="set_building"):
    """Put a building at a level, whatever it costs or needs."""

    village: VillageId
    building: BuildingKind
    level: LevelOfBuilding
    index: BuildingIndex = 0


class TakeResources(OperatorCommand, frozen=True, tag="take_resources"):
    """Remove from a village's stock, which must hold that much."""

    village: VillageId
    resources: Goods


class TakeUnits(OperatorCommand, frozen=True, tag="take_units"):
    """Remove a village's own units: from home, or from its garrison in the site `stationed_at`."""

    village: VillageId
    units: Army
    stationed_at: SiteId | None = None


class BanPlayer(ModeratorCommand, frozen=True, tag="ban_player"):
    """Refuse a player's orders with `banned`. What they have under way goes on."""

    player: PlayerId


class UnbanPlayer(ModeratorCommand, frozen=True, tag="unban_player"):
    """Take a banned player's orders again."""

    player: PlayerId


class ErasePlayer(OperatorCommand, frozen=True, tag="erase_player"):
    """Give a player and their villages anonymous names, and refuse their orders for good."""

    player: PlayerId


class ActivateRuleset(OperatorCommand, frozen=True, tag="activate_ruleset"):
    """Play on under a new ruleset. Rates change at once; what is under way keeps its times."""

    ruleset: Ruleset


class RetryDue(OperatorCommand, frozen=True, tag="retry_due"):
    """Make a due thing that failed and was parked fall due now, or else `discard` it."""

    kind: OtherKind
    subject: OtherId
    discard: bool = False


AdminCommand = (
    AdvanceClock
    | PauseWorld
    | ResumeWorld
    | SetSpeed
    | GrantVillage
    | GrantResources
    | GrantUnits
    | SetBuilding
    | TakeResources
    | TakeUnits
    | BanPlayer
    | UnbanPlayer
    | ErasePlayer
    | ActivateRuleset
    | RetryDue
)


class CreateWorld(OperatorCommand, frozen=True, tag="create_world"):
    """A world's first order. The seed is 64 hex digits, and is secret."""

    seed: Secret
    ruleset: Ruleset
    clock: ClockMode
    speed_thousandths: SpeedThousandths
    # Release 1 wrote no revision. It also rejects this field, and so leaves a newer world alone.
    revision: Annotated[int, Meta(ge=FIRST_REVISION)] = FIRST_REVISION

    def __post_init__(self) -> None:
        require_known(self.revision)


class BeginEpoch(OperatorCommand, frozen=True, tag="begin_epoch"):
    """The first order after a restore or an import."""

    epoch: int


class ReviseRules(OperatorCommand, frozen=True, tag="revise_rules"):
    """Moves a world to a newer revision of the rules. A resolver gives it when it takes over."""

    revision: int


# No service takes these from a client.
SystemCommand = CreateWorld | BeginEpoch | ReviseRules
