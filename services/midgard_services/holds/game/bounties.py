"""The work that a bounty asks, and who gets its reward."""

from collections.abc import Sequence
from typing import Final

from midgard_contracts.holds.events import BountyClosed, BountyOutcome, Transfer
from midgard_contracts.holds.views import BountyRow
from midgard_services.holds.game.entities import Adventurer, Bounty, Building
from midgard_services.holds.game.fog import in_view
from midgard_services.holds.game.gold import move_gold
from midgard_services.holds.game.growth import gain_xp
from midgard_services.holds.game.state import Hold
from midgard_services.holds.game.walking import footing

MAX_CLOSED_KEPT: Final = 500


def takers_of(hold: Hold, bounty: Bounty) -> list[Adventurer]:
    return [taker for taker in hold.adventurers.values() if taker.bounty == bounty.id]


def note_work(bounty: Bounty, taker: Adventurer) -> None:
    if taker.id not in bounty.workers:
        bounty.workers.append(taker.id)


def settle_bounties(hold: Hold) -> None:
    for bounty in list(hold.bounties.values()):
        if bounty.kind == "explore":
            done = _explored(hold, bounty)
        elif bounty.kind == "kill":
            done = _killed(hold, bounty)
        elif building := hold.buildings.get(bounty.target):
            done = _defended(hold, bounty, building)
        else:
            close_bounty(hold, bounty, "building_fell")
            continue
        if done:
            earners = [one for one in hold.adventurers.values() if one.id in bounty.workers]
            close_bounty(hold, bounty, "earned" if earners else "unearned", earners)


def close_bounty(
    hold: Hold, bounty: Bounty, outcome: BountyOutcome, earners: Sequence[Adventurer] = ()
) -> None:
    """Shares are equal, so what does not divide goes back to the treasury."""
    reward, takers = bounty.reward, takers_of(hold, bounty)
    hold.closed_bounties.append(bounty_row(bounty, len(takers), len(earners), hold.tick, outcome))
    del hold.closed_bounties[:-MAX_CLOSED_KEPT]
    del hold.bounties[bounty.id]
    for taker in takers:
        taker.bounty = taker.patrolled = 0
        taker.think_again()
    paid: tuple[Transfer, ...] = ()
    for earner in earners:
        paid += move_gold(hold, bounty, earner, reward // len(earners))
    paid += move_gold(hold, bounty, hold, bounty.reward)
    ids = tuple(earner.id for earner in earners)
    hold.events.append(
        BountyClosed(bounty.id, bounty.kind, reward, outcome, ids, tick=hold.tick, gold=paid)
    )
    for earner in earners:
        earner.bounties_earned += 1
        gain_xp(hold, earner, hold.rules.bounties.terms(bounty.kind).xp)


def bounty_row(
    bounty: Bounty,
    takers: int,
    earners: int = 0,
    closed_tick: int | None = None,
    outcome: BountyOutcome | None = None,
) -> BountyRow:
    return BountyRow(
        id=bounty.id,
        kind=bounty.kind,
        x=bounty.x,
        y=bounty.y,
        target=bounty.target or None,
        reward=bounty.reward,
        posted_tick=bounty.posted_tick,
        takers=takers,
        earners=earners,
        closed_tick=closed_tick,
        outcome=outcome,
    )


def _explored(hold: Hold, bounty: Bounty) -> bool:
    """Whoever reaches the spot ends the bounty, but only a taker earns it."""
    y, x = divmod(footing(hold, bounty.x, bounty.y), hold.size)
    arrived = [one for one in hold.adventurers.values() if one.x == x and one.y == y]
    bounty.workers += [one.id for one in arrived if one.bounty == bounty.id]
    return bool(arrived)


def _killed(hold: Hold, bounty: Bounty) -> bool:
    foe = hold.foe(bounty.target)
    if foe and in_view(hold, foe):
        bounty.x, bounty.y = foe.x, foe.y
    return foe is None


def _defended(hold: Hold, bounty: Bounty, building: Building) -> bool:
    """A tick of patrol is one spent by the building and not in a fight."""
    rules, done = hold.rules.bounties, False
    reach = building.radius + rules.patrol_reach
    for taker in takers_of(hold, bounty):
        away = max(abs(taker.x - building.x), abs(taker.y - building.y))
        if taker.activity != "questing" or away > reach:
            continue
        if taker.patrolled % rules.route_ticks == 0:
            across = reach if taker.patrolled // rules.route_ticks % 2 else -reach
            taker.spot = footing(hold, building.x + across, building.y + hold.roll(-reach, reach))
            taker.path.clear()
        taker.patrolled += 1
        note_work(bounty, taker)
        done = done or taker.patrolled >= rules.patrol_ticks
    return done
