"""Idle players. Each has one timer, which activity leaves alone: it is put right when it rings."""

from midgard_contracts.events.players import PlayerRetired
from midgard_contracts.events.world import TimerSet
from midgard_contracts.state.entities import Player
from midgard_contracts.state.world import World
from midgard_contracts.values import DAY_MS
from midgard_services.game.kernel.rule import Events
from midgard_services.game.map.ruin import hand_to_npc
from midgard_services.game.movements.offers import goods_of, take_goods


def watch(world: World, player: Player) -> Events:
    """Set the timer for the end of the next idle day that would cost the player something."""
    if idle := world.rules.idle:
        first_day = min(idle.decay_from_day, idle.npc_after_days)
        day = max(first_day, _idle_days(world, player) + 1)
        yield TimerSet("idleness", player.id, player.active_ms + day * DAY_MS)


def idle_day_ends(world: World, player_id: int) -> Events:
    if not (idle := world.rules.idle):
        return
    player = world.players[player_id]
    if player.is_away:  # The end of the vacation sets the timer again.
        return
    villages = [world.villages[own] for own in player.villages]
    days = _idle_days(world, player)
    if days >= idle.npc_after_days:
        for village in villages:
            yield from hand_to_npc(world, village)
        yield PlayerRetired(player.id)
        return
    if days >= idle.decay_from_day:
        for village in villages:
            loss = goods_of(world, village) * idle.decay_percent // 100
            yield from take_goods(world, loss, village, "decay")
    yield from watch(world, player)


def _idle_days(world: World, player: Player) -> int:
    return (world.now_ms - player.active_ms) // DAY_MS
