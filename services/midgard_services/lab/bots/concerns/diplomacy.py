"""Diplomacy: a jarl answers proposals, and now and then takes a step towards a neighbour."""

from typing import Final

from midgard_contracts.alliance_views import TreatyView
from midgard_contracts.commands.alliances import (
    AcceptTreaty,
    DeclareWar,
    DeclineTreaty,
    EndTreaty,
    ProposeTreaty,
    Terms,
)
from midgard_contracts.values import DAY_MS
from midgard_services.lab.bots.turn import Turn

_STEPS_EVERY_MS: Final = 2 * DAY_MS
_ACCEPTS_PERCENT: Final = 75
_WAR_PERCENT: Final = 45
_BREAKS_PERCENT: Final = 30
_TIRES_AFTER_MS: Final = 8 * DAY_MS
_MOST_OF_A_KIND: Final = 1
_FRIENDSHIPS: Final[tuple[Terms, ...]] = ("ally", "pact")


def conduct_diplomacy(turn: Turn) -> None:
    membership, own = turn.sight.membership, turn.sight.fellowship
    if not own or not membership or membership.role != "jarl":
        return
    if own.pending.proposals_received:
        proposal = own.pending.proposals_received[0]
        if _has_room(turn, proposal.state) and turn.chance.happens(_ACCEPTS_PERCENT):
            turn.commands.append(AcceptTreaty(proposal.alliance.id, proposal.state))
        else:
            turn.commands.append(DeclineTreaty(proposal.alliance.id))
    elif turn.about_every(_STEPS_EVERY_MS):
        talking = {own.page.id, 0, *(each.alliance.id for each in own.pending.proposals_made)}
        if others := sorted({*turn.memory.alliance_of.values()} - talking):
            other = turn.chance.pick(others)
            _step(turn, other, next((t for t in own.page.treaties if t.alliance.id == other), None))


def _step(turn: Turn, other: int, treaty: TreatyView | None) -> None:
    chance = turn.chance
    if treaty is None:
        if chance.happens(_WAR_PERCENT):
            turn.commands.append(DeclareWar(other))
        elif _has_room(turn, terms := chance.pick(_FRIENDSHIPS)):
            turn.commands.append(ProposeTreaty(other, terms))
    elif turn.now_ms - treaty.since_ms > _TIRES_AFTER_MS and not treaty.ends_ms:
        if treaty.state == "enemy":
            turn.commands.append(ProposeTreaty(other, "neutral"))
        elif chance.happens(_BREAKS_PERCENT):
            turn.commands.append((DeclareWar if chance.happens(_WAR_PERCENT) else EndTreaty)(other))


def _has_room(turn: Turn, terms: Terms) -> bool:
    """With too many friends, there would be nobody left to raid."""
    return list(turn.memory.treaties.values()).count(terms) < _MOST_OF_A_KIND
