"""Commands of the alliances service. The ruleset sets tighter bounds on text than these."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from midgard_contracts.commands.base import Command, GameTime
from midgard_contracts.values import (
    AllianceId,
    Amount,
    Coordinate,
    MarchId,
    OtherId,
    OtherKind,
    PlayerId,
    ServerText,
    Text,
    VillageId,
)

Role = Literal["jarl", "thane", "hirdman", "karl"]
Stance = Literal["ally", "pact", "neutral", "enemy"]
Terms = Literal["ally", "pact", "neutral"]

Name = Annotated[Text, Meta(min_length=1, max_length=1_000)]


class FoundAlliance(Command, frozen=True, tag="found_alliance"):
    """Found an alliance, and be its jarl. Leave out `name_key` and `tag_key`.

    The service adds those to the order. Names or tags with the same key are one name or tag.
    """

    name: Name
    tag: Name
    name_key: ServerText = ""
    tag_key: ServerText = ""


class DescribeAlliance(Command, frozen=True, tag="describe_alliance"):
    """Set the text on the alliance's public page."""

    description: Annotated[Text, Meta(max_length=10_000)]


class DissolveAlliance(Command, frozen=True, tag="dissolve_alliance"):
    """End the alliance, and all its treaties."""


class InvitePlayer(Command, frozen=True, tag="invite_player"):
    """Ask a player to join."""

    player: PlayerId


class WithdrawInvitation(Command, frozen=True, tag="withdraw_invitation"):
    """Take back the alliance's invitation."""

    player: PlayerId


class AcceptInvitation(Command, frozen=True, tag="accept_invitation"):
    """Join an alliance that has invited the sender."""

    alliance: AllianceId


class DeclineInvitation(Command, frozen=True, tag="decline_invitation"):
    """Turn down an alliance's invitation."""

    alliance: AllianceId


class ApplyToAlliance(Command, frozen=True, tag="apply_to_alliance"):
    """Ask to join."""

    alliance: AllianceId


class WithdrawApplication(Command, frozen=True, tag="withdraw_application"):
    """Take back one's own application."""

    alliance: AllianceId


class AcceptApplication(Command, frozen=True, tag="accept_application"):
    """Take in a player who has applied."""

    player: PlayerId


class DeclineApplication(Command, frozen=True, tag="decline_application"):
    """Turn down a player's application."""

    player: PlayerId


class LeaveAlliance(Command, frozen=True, tag="leave_alliance"):
    """Leave. An alliance whose last member leaves is dissolved."""


class ExpelMember(Command, frozen=True, tag="expel_member"):
    """Put out a member of a lower rank."""

    player: PlayerId


class SetRole(Command, frozen=True, tag="set_role"):
    """Give a member of a lower rank another role below one's own."""

    player: PlayerId
    role: Literal["thane", "hirdman", "karl"]


class HandOverLead(Command, frozen=True, tag="hand_over_lead"):
    """Make a member jarl, and take the role that they had."""

    player: PlayerId


class ProposeTreaty(Command, frozen=True, tag="propose_treaty"):
    """Offer another alliance a treaty. `neutral` offers an enemy peace."""

    alliance: AllianceId
    state: Terms


class AcceptTreaty(Command, frozen=True, tag="accept_treaty"):
    """Accept a proposal, provided that it is still for this `state`."""

    alliance: AllianceId
    state: Terms


class DeclineTreaty(Command, frozen=True, tag="decline_treaty"):
    """Turn down another alliance's proposal."""

    alliance: AllianceId


class WithdrawProposal(Command, frozen=True, tag="withdraw_proposal"):
    """Take back one's own proposal."""

    alliance: AllianceId


class EndTreaty(Command, frozen=True, tag="end_treaty"):
    """Give an ally or a pact's partner notice, after which both are neutral."""

    alliance: AllianceId


class DeclareWar(Command, frozen=True, tag="declare_war"):
    """Become enemies: at once if neutral, and else after the treaty's notice."""

    alliance: AllianceId


class Contingent(Struct, frozen=True, forbid_unknown_fields=True):
    """What a member is to send from one of their villages."""

    village: VillageId
    # Not an `Army`, as the rule checks these kinds itself, after it has checked the sender's role.
    units: Annotated[dict[OtherKind, Amount], Meta(min_length=1, max_length=40)]


class PlanAttack(Command, frozen=True, tag="plan_attack"):
    """Tell members when to leave so as to arrive together. A plan sends nobody's units."""

    x: Coordinate
    y: Coordinate
    arrive_at_ms: GameTime
    members: Annotated[tuple[Contingent, ...], Meta(min_length=1, max_length=1_000)]


class CancelPlan(Command, frozen=True, tag="cancel_plan"):
    """Drop an attack plan. Marches that members have ordered stand."""

    plan: OtherId


class CancelTimedMarch(Command, frozen=True, tag="cancel_timed_march"):
    """Call off a march that was ordered with `arrive_at_ms`, and has not yet left."""

    march: MarchId


AlliancesCommand = (
    FoundAlliance
    | DescribeAlliance
    | DissolveAlliance
    | InvitePlayer
    | WithdrawInvitation
    | AcceptInvitation
    | DeclineInvitation
    | ApplyToAlliance
    | WithdrawApplication
    | AcceptApplication
    | DeclineApplication
    | LeaveAlliance
    | ExpelMember
    | SetRole
    | HandOverLead
    | ProposeTreaty
    | AcceptTreaty
    | DeclineTreaty
    | WithdrawProposal
    | EndTreaty
    | DeclareWar
    | PlanAttack
    | CancelPlan
    | CancelTimedMarch
)
