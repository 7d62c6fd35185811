"""How a hold ends."""

from midgard_contracts.holds.events import HoldAbandoned, HoldEvent, HoldLost, HoldWon
from midgard_contracts.holds.views import HoldStatus
from midgard_services.game.kernel.rule import RefusedError
from midgard_services.holds.game.bounties import close_bounty
from midgard_services.holds.game.state import Hold


def require_living(hold: Hold) -> None:
    if hold.status != "living":
        raise RefusedError("hold_over", f"This hold was {hold.status} at tick {hold.tick}.")


def judge(hold: Hold) -> None:
    """Adventurers strike before enemies, so a hold that does both in one tick is won."""
    if not hold.strongholds:
        _end(hold, "won", HoldWon(tick=hold.tick))
    elif not hold.castle.hp:
        _end(hold, "lost", HoldLost(tick=hold.tick))


def abandon(hold: Hold) -> list[HoldEvent]:
    if hold.status == "living":
        _end(hold, "abandoned", HoldAbandoned(tick=hold.tick))
    return hold.take_events()


def _end(hold: Hold, status: HoldStatus, event: HoldEvent) -> None:
    for bounty in list(hold.bounties.values()):
        close_bounty(hold, bounty, "hold_over")
    hold.status = status
    hold.events.append(event)
