"""Events of alliances."""

from typing import Literal

from msgspec import Struct

from midgard_contracts.commands.alliances import Role, Stance, Terms
from midgard_contracts.events.base import Event, PublicEvent
from midgard_contracts.values import (
    AllianceRef,
    MarchRef,
    Mission,
    PlayerRef,
    ServerText,
    Text,
    Units,
    VillageRef,
)

Farewell = Literal["left", "expelled", "dissolved", "retired"]


class AllianceFounded(PublicEvent, frozen=True, tag="alliance_founded"):
    """A new alliance, which its founder joins next."""

    alliance: AllianceRef
    name: Text
    tag: Text
    name_key: ServerText
    tag_key: ServerText


class AllianceRenamed(PublicEvent, frozen=True, tag="alliance_renamed"):
    """Staff gave an alliance a new name and tag."""

    alliance: AllianceRef
    name: Text
    tag: Text
    name_key: ServerText
    tag_key: ServerText


class AllianceDissolved(PublicEvent, frozen=True, tag="alliance_dissolved"):
    """An alliance with no member or treaty left is no more. Its name and tag are free."""

    alliance: AllianceRef


class AllianceNews(Event, frozen=True, kw_only=True):
    """Seen, and kept as a report, by its `recipients`, who are not shown that list."""

    recipients: tuple[PlayerRef, ...] = ()


class AllianceDescribed(AllianceNews, frozen=True, tag="alliance_described"):
    """The alliance's public page has a new text."""

    alliance: AllianceRef
    description: Text


class InvitationChanged(AllianceNews, frozen=True, tag="invitation_changed"):
    """An alliance invited a player, or the invitation no longer `stands`."""

    alliance: AllianceRef
    player: PlayerRef
    stands: bool


class ApplicationChanged(AllianceNews, frozen=True, tag="application_changed"):
    """A player applied to an alliance, or the application no longer `stands`."""

    alliance: AllianceRef
    player: PlayerRef
    stands: bool


class MemberJoined(AllianceNews, frozen=True, tag="member_joined"):
    """A player is now a member. All their invitations and applications lapse."""

    alliance: AllianceRef
    player: PlayerRef
    role: Role


class MemberLeft(AllianceNews, frozen=True, tag="member_left"):
    """Until `may_join_ms`, the player may not join, nor attack those whom they must `spare`."""

    alliance: AllianceRef
    player: PlayerRef
    cause: Farewell
    may_join_ms: int
    may_found_ms: int
    spare: tuple[PlayerRef, ...] = ()


class RoleChanged(AllianceNews, frozen=True, tag="role_changed"):
    """A member has a new role."""

    alliance: AllianceRef
    player: PlayerRef
    role: Role


class ProposalChanged(AllianceNews, frozen=True, tag="proposal_changed"):
    """`alliance` proposes a `state` to the `other`, or no longer proposes any."""

    alliance: AllianceRef
    other: AllianceRef
    state: Terms | None


class NoticeGiven(AllianceNews, frozen=True, tag="notice_given"):
    """`alliance` ends its treaty with the `other`, as of `ends_ms`. Proposals lapse."""

    alliance: AllianceRef
    other: AllianceRef
    ends_ms: int
    becomes: Stance


class DiplomacyChanged(AllianceNews, frozen=True, tag="diplomacy_changed"):
    """Two alliances now stand like this. Any proposal or notice between them lapses."""

    alliance: AllianceRef
    other: AllianceRef
    state: Stance


class PlannedMarch(Struct, frozen=True, omit_defaults=True, gc=False):
    player: PlayerRef
    village: VillageRef
    units: Units
    leaves_ms: int


class AttackPlanned(AllianceNews, frozen=True, tag="attack_planned"):
    """A new plan by `player`. Plans whose time has passed are forgotten."""

    alliance: AllianceRef
    plan: int
    player: PlayerRef
    x: int
    y: int
    arrives_ms: int
    marches: tuple[PlannedMarch, ...]


class PlanCancelled(AllianceNews, frozen=True, tag="plan_cancelled"):
    """An attack plan was dropped."""

    alliance: AllianceRef
    plan: int


class MarchNews(AllianceNews, frozen=True):
    """A hostile march of `attacker`, from its home `village`. Its units stay hidden."""

    march: MarchRef
    mission: Mission
    attacker: PlayerRef
    village: VillageRef
    x: int
    y: int
    arrives_ms: int


class MemberAttacked(MarchNews, frozen=True, tag="member_attacked"):
    """A march has set out against the member `player`."""

    player: PlayerRef


class EnemySighted(MarchNews, frozen=True, tag="enemy_sighted"):
    """An enemy's march is near enough to its target to be seen."""


class MemberLostVillage(AllianceNews, frozen=True, tag="member_lost_village"):
    """A member's village is gone."""

    player: PlayerRef
    x: int
    y: int


class MemberTookOasis(AllianceNews, frozen=True, tag="member_took_oasis"):
    """A member holds a new oasis."""

    player: PlayerRef
    x: int
    y: int


AlliancesEvent = (
    AllianceFounded
    | AllianceRenamed
    | AllianceDissolved
    | AllianceDescribed
    | InvitationChanged
    | ApplicationChanged
    | MemberJoined
    | MemberLeft
    | RoleChanged
    | ProposalChanged
    | NoticeGiven
    | DiplomacyChanged
    | AttackPlanned
    | PlanCancelled
    | MemberAttacked
    | EnemySighted
    | MemberLostVillage
    | MemberTookOasis
)
