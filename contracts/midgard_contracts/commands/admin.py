"""Commands that need an operator's token, and those that only Midgard itself gives."""

from typing import Annotated, Final, Literal

from msgspec import Meta

from midgard_contracts.commands.alliances import Name
from midgard_contracts.commands.base import BuildingIndex, Command, LevelOfBuilding
from midgard_contracts.revisions import FIRST_REVISION, require_known
from midgard_contracts.ruleset.schema import Ruleset
from midgard_contracts.values import (
    DAY_MS,
    MAX_ID,
    AllianceId,
    Army,
    BuildingKind,
    Coordinate,
    Count,
    Goods,
    OtherId,
    OtherKind,
    PlayerId,
    PlayerName,
    Secret,
    ServerText,
    SiteId,
    Text,
    VillageId,
    VillageName,
)

MAX_ADVANCE_MS: Final = 1_000 * DAY_MS
MAX_SPEED: Final = 1_000_000
MAX_INVITATIONS: Final = 5_000

ClockMode = Literal["wall", "manual"]
Registration = Literal["open", "invitation", "closed"]
# Microseconds since 1970, in UTC.
WallTime = Annotated[int, Meta(ge=0, le=MAX_ID)]
GameHours = Annotated[int, Meta(ge=1, le=100_000)]
CodeHash = Annotated[Secret, Meta(min_length=64, max_length=64)]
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
    """Refuse a player's orders, for good or for `hours`, and end all that acts for them.

    The player is shown the `reason`.
    """

    player: PlayerId
    hours: GameHours | None = None


class UnbanPlayer(ModeratorCommand, frozen=True, tag="unban_player"):
    """Take a banned player's orders again."""

    player: PlayerId


class MutePlayer(ModeratorCommand, frozen=True, tag="mute_player"):
    """Keep a player from writing mail, chat and names, for good or for `hours`."""

    player: PlayerId
    hours: GameHours | None = None


class UnmutePlayer(ModeratorCommand, frozen=True, tag="unmute_player"):
    """Let a muted player write again."""

    player: PlayerId


class RenamePlayer(ModeratorCommand, frozen=True, tag="rename_player"):
    """Give a player another name in this world. They go on logging in under their account's."""

    player: PlayerId
    name: Annotated[PlayerName, Meta(min_length=1, max_length=40)]


class SetVillageName(ModeratorCommand, frozen=True, tag="set_village_name"):
    """Give any player's village another name."""

    village: VillageId
    name: Annotated[VillageName, Meta(min_length=1, max_length=40)]


class SetAllianceName(ModeratorCommand, frozen=True, tag="set_alliance_name"):
    """Give an alliance another name and tag, and clear its description.

    Leave out `name_key` and `tag_key`, which the service adds.
    """

    alliance: AllianceId
    name: Name
    tag: Name
    name_key: ServerText = ""
    tag_key: ServerText = ""


class BreakUpAlliance(ModeratorCommand, frozen=True, tag="break_up_alliance"):
    """Dissolve an alliance, as its jarl could."""

    alliance: AllianceId


class SetStart(OperatorCommand, frozen=True, tag="set_start"):
    """Move the start of a round that has not yet started."""

    starts_us: WallTime


class SetRegistration(OperatorCommand, frozen=True, tag="set_registration"):
    """Let anyone join, only those who have an invitation code, or nobody."""

    registration: Registration


class SetInvitations(OperatorCommand, frozen=True, tag="set_invitations"):
    """Let each code, given as its SHA-256 in hex, be used so many times. 0 withdraws it."""

    hashes: Annotated[tuple[CodeHash, ...], Meta(min_length=1, max_length=500)]
    uses: Count = 1


class EndRound(OperatorCommand, frozen=True, tag="end_round"):
    """End the round now, with or without a `winner`."""

    winner: PlayerId | None = None


class NotePasswordReset(OperatorCommand, frozen=True, tag="note_password_reset"):
    """Put on record that the sender reset a player's password, and tell the player."""

    player: PlayerId


class NoteStaffToken(OperatorCommand, frozen=True, tag="note_staff_token"):
    """Put on record that `holder` has a new staff token."""

    holder: Annotated[Text, Meta(min_length=1, max_length=100)]
    role: Literal["operator", "moderator", "analyst"]


class NoteLogKey(OperatorCommand, frozen=True, tag="note_log_key"):
    """Put on record that the key which signs the world's checkpoints is being replaced by `key`."""

    key: Annotated[Text, Meta(min_length=1, max_length=200)]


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
    | MutePlayer
    | UnmutePlayer
    | RenamePlayer
    | SetVillageName
    | SetAllianceName
    | BreakUpAlliance
    | SetStart
    | SetRegistration
    | SetInvitations
    | EndRound
    | NotePasswordReset
    | NoteStaffToken
    | NoteLogKey
)


class CreateWorld(OperatorCommand, frozen=True, tag="create_world"):
    """A world's first order. The seed is 64 hex digits, and is secret."""

    seed: Secret
    ruleset: Ruleset
    clock: ClockMode
    speed_thousandths: SpeedThousandths
    # Release 1 wrote no revision. It also rejects this field, and so leaves a newer world alone.
    revision: Annotated[int, Meta(ge=FIRST_REVISION)] = FIRST_REVISION
    starts_us: WallTime = 0
    registration: Registration = "open"

    def __post_init__(self) -> None:
        require_known(self.revision)


class BeginEpoch(OperatorCommand, frozen=True, tag="begin_epoch"):
    """The first order after a restore or an import, which `dropped` so many records, if known."""

    epoch: int
    dropped: int | None = None


class SkipOutage(OperatorCommand, frozen=True, tag="skip_outage"):
    """Stands the clock still from `since_us` to `until_us`, in which no resolver ran."""

    since_us: WallTime
    until_us: WallTime


class ReviseRules(OperatorCommand, frozen=True, tag="revise_rules"):
    """Moves a world to a newer revision of the rules. A resolver gives it when it takes over."""

    revision: int


# No service takes these from a client.
SystemCommand = CreateWorld | BeginEpoch | ReviseRules | SkipOutage
