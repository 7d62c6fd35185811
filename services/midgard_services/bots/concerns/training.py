"""Training: a share of the income goes into a war chest, and from there into units."""

from typing import Final

from midgard_contracts.values import HOUR_MS
from midgard_services.bots.steward import Steward

_QUEUE_AHEAD_MS: Final = 10 * HOUR_MS
_CHEST_HOURS: Final = 24


def train(steward: Steward) -> None:
    village, memory, mix = steward.village, steward.memory, steward.temperament.army
    kinds = [kind for kind in mix if steward.can_train(kind)]
    if not kinds:
        return
    hourly = village.production.total() * steward.temperament.army_percent // 100
    away_ms = steward.now_ms - (memory.looked_ms or steward.now_ms)
    chest = memory.war_chests.get(village.id, 0) + hourly * away_ms // HOUR_MS
    chest = min(chest, hourly * _CHEST_HOURS)
    # Each training building gets one batch, of the unit that the army is shortest of.
    wanted: dict[str, str] = {}
    for kind in sorted(kinds, key=lambda kind: 1_000 * steward.army[kind] // mix[kind]):
        wanted.setdefault(steward.rules.units[kind].trained_at, kind)
    for kind in wanted.values():
        chest -= steward.train(kind, chest, steward.now_ms + _QUEUE_AHEAD_MS)
    memory.war_chests[village.id] = chest
