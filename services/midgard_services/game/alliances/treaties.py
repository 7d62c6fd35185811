"""Diplomacy: proposals, notice and war."""

from midgard_contracts.commands import alliances as commands
from midgard_contracts.commands.alliances import Stance, Terms
from midgard_contracts.diplomacy import stance
from midgard_contracts.events.alliances import DiplomacyChanged, NoticeGiven, ProposalChanged
from midgard_contracts.facts import Facts
from midgard_contracts.state.alliances import Alliance, Treaty
from midgard_contracts.state.world import World
from midgard_contracts.values import HOUR_MS
from midgard_services.game.alliances.guards import (
    any_alliance,
    own_alliance,
    require_pending_room,
    rules_of,
)
from midgard_services.game.kernel.phrases import moment
from midgard_services.game.kernel.rule import Events, RefusedError, Sender


def propose_treaty(world: World, sender: Sender, command: commands.ProposeTreaty) -> Events:
    own, other = _sides(world, sender, command.alliance)
    treaty = own.treaties.get(other.id)
    if command.state == "neutral" and stance(own, other.id) != "enemy":
        detail = "Peace is offered to an enemy. To leave a treaty, send `end_treaty`."
        raise RefusedError("invalid_target", detail)
    if treaty and treaty.state == command.state and not treaty.notice:
        raise RefusedError("treaty_stands", f"The state is `{treaty.state}` already.")
    if own.made.get(other.id) == command.state:
        raise RefusedError("already_pending", "That is proposed already. Await their answer.")
    _require_room(world, own, other, command.state)
    if other.id not in own.made:
        require_pending_room(world, own.made, "The alliance's proposals")
        require_pending_room(world, other.received, "The proposals to that alliance")
    yield ProposalChanged(own.id, other.id, command.state, recipients=_both(own, other))


def accept_treaty(world: World, sender: Sender, command: commands.AcceptTreaty) -> Events:
    own, other = _sides(world, sender, command.alliance)
    if (proposed := _proposal(other, own)) != command.state:
        raise RefusedError("not_proposed", f"They propose `{proposed}`, not `{command.state}`.")
    _require_room(world, own, other, command.state)
    _require_room(world, other, own, command.state)
    yield change_state(own, other, command.state)


def decline_treaty(world: World, sender: Sender, command: commands.DeclineTreaty) -> Events:
    own, other = _sides(world, sender, command.alliance)
    _proposal(other, own)
    yield ProposalChanged(other.id, own.id, None, recipients=_both(own, other))


def withdraw_proposal(world: World, sender: Sender, command: commands.WithdrawProposal) -> Events:
    own, other = _sides(world, sender, command.alliance)
    _proposal(own, other)
    yield ProposalChanged(own.id, other.id, None, recipients=_both(own, other))


def end_treaty(world: World, sender: Sender, command: commands.EndTreaty) -> Events:
    own, other = _sides(world, sender, command.alliance)
    if stance(own, other.id) not in ("ally", "pact"):
        detail = "Notice is given to an ally or a pact's partner. To end a war, propose `neutral`."
        raise RefusedError("invalid_target", detail)
    yield _notice(world, own, other, "neutral")


def declare_war(world: World, sender: Sender, command: commands.DeclareWar) -> Events:
    own, other = _sides(world, sender, command.alliance)
    match stance(own, other.id):
        case "neutral":
            yield change_state(own, other, "enemy")
        case "enemy":
            raise RefusedError("treaty_stands", "The state is `enemy` already.")
        case _:
            yield _notice(world, own, other, "enemy")


def notice_runs_out(world: World, alliance_id: int) -> Events:
    alliance = world.alliances[alliance_id]
    for other, treaty in list(alliance.treaties.items()):
        if treaty.notice and treaty.notice.ends_ms <= world.now_ms:
            yield change_state(alliance, world.alliances[other], treaty.notice.becomes)


def change_state(own: Alliance, other: Alliance, state: Stance) -> DiplomacyChanged:
    return DiplomacyChanged(own.id, other.id, state, recipients=_both(own, other))


def _sides(world: World, sender: Sender, other_id: int) -> tuple[Alliance, Alliance]:
    own = own_alliance(world, sender, "conduct diplomacy")
    if other_id == own.id:
        raise RefusedError("invalid_target", "That is your own alliance. Name another.")
    return own, any_alliance(world, other_id)


def _both(own: Alliance, other: Alliance) -> tuple[int, ...]:
    return (*own.members, *other.members)


def _proposal(proposer: Alliance, other: Alliance) -> Terms:
    if other.id not in proposer.made:
        detail = f"Alliance {proposer.id} has no open proposal to alliance {other.id}."
        raise RefusedError("not_proposed", detail)
    return proposer.made[other.id]


def _require_room(world: World, alliance: Alliance, other: Alliance, state: Terms) -> None:
    """A treaty under notice still counts."""
    rules = rules_of(world)
    most = {"ally": rules.allies, "pact": rules.pacts}.get(state)
    held = sum(key != other.id and each.state == state for key, each in alliance.treaties.items())
    if most is not None and held >= most:
        detail = f"Alliance {alliance.id} has {most} treaties of `{state}`. One must end first."
        facts = Facts(reason=state, limit=most, alliance=alliance.id)
        raise RefusedError("treaty_limit", detail, facts)


def _notice(world: World, own: Alliance, other: Alliance, becomes: Stance) -> NoticeGiven:
    """A running notice can only be turned into war, and still counts from when it was given."""
    treaty = own.treaties[other.id]
    running = treaty.notice
    if running and (becomes == "neutral" or running.becomes == "enemy"):
        detail = f"The treaty turns to `{running.becomes}` at {moment(running.ends_ms)} already."
        facts = Facts(reason=running.becomes, until_ms=running.ends_ms)
        raise RefusedError("under_notice", detail, facts)
    given_ms = running.given_ms if running else world.now_ms
    ends_ms = max(world.now_ms, given_ms + _notice_hours(world, treaty, becomes) * HOUR_MS)
    return NoticeGiven(own.id, other.id, ends_ms, becomes, recipients=_both(own, other))


def _notice_hours(world: World, treaty: Treaty, becomes: Stance) -> int:
    rules = rules_of(world)
    if treaty.state == "pact":
        return rules.pact_notice_hours
    return rules.ally_war_notice_hours if becomes == "enemy" else rules.ally_notice_hours
