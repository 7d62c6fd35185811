"""Events of a player as a whole."""

from typing import Annotated, Literal

from midgard_contracts.events.base import OwnEvent, PublicEvent, ReportEvent
from midgard_contracts.revisions import Since
from midgard_contracts.values import PlayerName, PlayerRef, ServerText, Text

# A vacation is `blocked` if a hostile march was on its way when the notice ran out.
VacationState = Literal["announced", "away", "over", "blocked"]


class PlayerJoined(PublicEvent, frozen=True, tag="player_joined"):
    """A player entered the world, or came back to it after retiring."""

    player: PlayerRef
    name: PlayerName
    quadrant: int
    shield_until_ms: int
    bonus_until_ms: int


class PlayerRetired(PublicEvent, frozen=True, tag="player_retired"):
    """An idle player lost all their villages. They may join again."""

    player: PlayerRef


class AggressionNoted(OwnEvent, frozen=True, tag="aggression_noted"):
    """A player marched against another player, which ends their shield, or against Yggdrasil."""

    ends_shield: bool


class ShieldEnded(OwnEvent, frozen=True, tag="shield_ended"):
    """A beginner scouted another player, which ends their shield."""


class PointsScored(OwnEvent, frozen=True, tag="points_scored"):
    """Points for the leaderboards."""

    attack: int = 0
    defence: int = 0
    plunder: int = 0


class BanChanged(OwnEvent, frozen=True, tag="ban_changed"):
    """Staff banned a player, for good or `until_ms`, or the ban is over."""

    banned: bool
    reason: Annotated[Text, Since(2)] = ""
    until_ms: Annotated[int | None, Since(2)] = None


class MuteChanged(ReportEvent, frozen=True, tag="mute_changed"):
    """A player may not write to others, for good or `until_ms`, or may do so again."""

    muted: bool
    reason: Text = ""
    until_ms: int | None = None


class PlayerRenamed(PublicEvent, frozen=True, tag="player_renamed"):
    """Staff gave a player a new name in this world."""

    player: PlayerRef
    name: PlayerName


class PasswordWasReset(ReportEvent, frozen=True, tag="password_was_reset"):
    """The named `operator` reset this player's password."""

    operator: ServerText


class VacationChanged(ReportEvent, frozen=True, tag="vacation_changed"):
    """A vacation's new `state`, and when that state ends.

    `days` are those booked, and `days_used` all that the player has used up in this round.
    """

    state: VacationState
    days_used: int
    days: int = 0
    until_ms: int = 0


class PlayerErased(PublicEvent, frozen=True, tag="player_erased"):
    """A player's account is gone. Show them under this `name`, in the past too."""

    player: PlayerRef
    name: ServerText


PlayersEvent = (
    PlayerJoined
    | PlayerRetired
    | AggressionNoted
    | PointsScored
    | BanChanged
    | PlayerErased
    | ShieldEnded
    | MuteChanged
    | PlayerRenamed
    | PasswordWasReset
    | VacationChanged
)
