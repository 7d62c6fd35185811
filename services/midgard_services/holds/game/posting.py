"""The commands that post, raise and withdraw a bounty."""

from midgard_contracts.facts import Facts
from midgard_contracts.holds.commands import PostBounty, RaiseBounty, WithdrawBounty
from midgard_contracts.holds.events import BountyPosted, BountyRaised
from midgard_contracts.holds.views import WATER
from midgard_services.game.kernel.rule import RefusedError
from midgard_services.holds.game.bounties import close_bounty, takers_of
from midgard_services.holds.game.entities import Bounty, Placed
from midgard_services.holds.game.fog import in_view
from midgard_services.holds.game.gold import move_gold, require_gold
from midgard_services.holds.game.placement import require_on_land
from midgard_services.holds.game.purchases import own_building
from midgard_services.holds.game.state import Hold


def post_bounty(hold: Hold, command: PostBounty) -> None:
    rules, kind = hold.rules.bounties, command.kind
    aim = _spot(hold, command) if kind == "explore" else _target(hold, command)
    if len(hold.bounties) >= rules.max_open:
        detail = f"A hold has at most {rules.max_open} open bounties. Withdraw one first."
        raise RefusedError("too_many_bounties", detail, Facts(limit=rules.max_open))
    reward = command.reward or rules.terms(kind).reward
    require_gold(hold, reward, "The bounty")

    bounty = Bounty(hold.new_id(), aim.x, aim.y, kind, aim.id, 0, hold.tick)
    hold.bounties[bounty.id] = bounty
    paid = move_gold(hold, hold, bounty, reward)
    hold.events.append(BountyPosted(bounty.id, kind, reward, tick=hold.tick, gold=paid))


def raise_bounty(hold: Hold, command: RaiseBounty) -> None:
    bounty = _open_bounty(hold, command.bounty)
    require_gold(hold, command.gold, "The raise")

    paid = move_gold(hold, hold, bounty, command.gold)
    hold.events.append(BountyRaised(bounty.id, bounty.reward, tick=hold.tick, gold=paid))


def withdraw_bounty(hold: Hold, command: WithdrawBounty) -> None:
    bounty = _open_bounty(hold, command.bounty)
    if takers := takers_of(hold, bounty):
        names = ", ".join(f"{taker.kind} {taker.id}" for taker in takers)
        raise RefusedError("bounty_taken", f"Bounty {bounty.id} has been taken, by {names}.")

    close_bounty(hold, bounty, "withdrawn")


def _open_bounty(hold: Hold, bounty: int) -> Bounty:
    if bounty not in hold.bounties:
        raise RefusedError("invalid_target", f"Your hold has no open bounty {bounty}.")
    return hold.bounties[bounty]


def _spot(hold: Hold, command: PostBounty) -> Placed:
    """It may be under fog. Water there is not refused, for that would tell of it."""
    x, y = command.x, command.y
    if x is None or y is None or command.target is not None:
        raise RefusedError("invalid_target", "A bounty to explore takes x and y, and no target.")
    require_on_land(hold, x, y)
    if hold.chart[y * hold.size + x] == ord(WATER):
        raise RefusedError("on_water", f"({x}, {y}) is water.", Facts(x=x, y=y))
    return Placed(0, x, y)


def _target(hold: Hold, command: PostBounty) -> Placed:
    kind, target = command.kind, command.target
    if target is None or command.x is not None or command.y is not None:
        raise RefusedError("invalid_target", f"A bounty to {kind} takes a target, and no x or y.")
    if kind == "defend":
        return own_building(hold, target)
    if target in hold.buildings or target in hold.adventurers:
        raise RefusedError("invalid_target", "Only an enemy or a stronghold can be killed.")
    foe = hold.foe(target)
    if not foe or not in_view(hold, foe):
        detail = f"No enemy or stronghold {target} is in view: it is under fog, or is no more."
        raise RefusedError("under_fog", detail)
    return foe
