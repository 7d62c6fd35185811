"""The daily limit on what others may send a protected player, whose store nobody could raid."""

from midgard_contracts.events.trade import ShipmentCounted
from midgard_contracts.facts import Facts
from midgard_contracts.state.entities import March, Player
from midgard_contracts.state.protection import is_small, shipped_today
from midgard_contracts.state.world import World
from midgard_contracts.values import DAY_MS, Resources
from midgard_services.game.kernel.books import stock_of
from midgard_services.game.kernel.phrases import moment
from midgard_services.game.kernel.rule import Events, RefusedError


def require_within_limit(world: World, sender_id: int, receiver_id: int, load: Resources) -> None:
    receiver, rules = _limited(world, sender_id, receiver_id), world.rules.pushing
    if not (receiver and rules):
        return
    left = max(0, rules.most_per_day - shipped_today(receiver, world.now_ms))
    if load.total() > left:
        next_ms = (world.now_ms // DAY_MS + 1) * DAY_MS
        detail = (
            f"Player {receiver_id} is protected, and may be sent {rules.most_per_day} resources a"
            f" day by others. {left} are left until {moment(next_ms)}."
        )
        facts = Facts(
            until_ms=next_ms,
            limit=rules.most_per_day,
            needed={"resources": load.total()},
            present={"resources": left},
            player=receiver_id,
        )
        raise RefusedError("push_limit", detail, facts)


def count_shipment(world: World, march: March, receiver_id: int) -> Events:
    if receiver := _limited(world, march.player, receiver_id):
        total = shipped_today(receiver, world.now_ms) + stock_of(world, march).total()
        yield ShipmentCounted(receiver_id, march.id, total)


def uncount_shipment(world: World, march: March) -> Events:
    """Or an enemy could use up a beginner's allowance with loads that never come."""
    if march.counted and march.departed_ms // DAY_MS == world.now_ms // DAY_MS:
        total = shipped_today(world.players[march.watcher], world.now_ms)
        yield ShipmentCounted(
            march.watcher, march.id, max(0, total - stock_of(world, march).total())
        )


def _limited(world: World, sender_id: int, receiver_id: int) -> Player | None:
    if world.rules.pushing is None or sender_id == receiver_id:
        return None
    receiver = world.players[receiver_id]
    is_shielded = world.now_ms < receiver.shield_until_ms
    return receiver if is_shielded or is_small(world, receiver, world.now_ms) else None
