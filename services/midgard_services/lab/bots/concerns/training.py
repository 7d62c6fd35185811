"""Training: a share of the income goes into a war chest, and from there into units."""

from typing import Final

from midgard_contracts.values import DAY_MS, HOUR_MS
from midgard_services.lab.bots.steward import Steward

# A building gets a long batch once its queue runs low, rather than a short one at every look.
_RUNS_LOW_MS: Final = 8 * HOUR_MS
_QUEUE_AHEAD_MS: Final = 20 * HOUR_MS
_LEAST_BATCH: Final = 4
_CHEST_HOURS: Final = 24
_COLONY_SHARE: Final = 4
_OVERREACH_EVERY_MS: Final = 20 * DAY_MS
_OVERREACH_MS: Final = 5 * DAY_MS
_OVERREACH_WHEAT_PERCENT: Final = 130


def train(steward: Steward) -> None:
    village, memory, mix = steward.village, steward.memory, steward.temperament.army
    kinds = [kind for kind in mix if steward.can_train(kind)]
    if not kinds:
        return
    hourly = village.production.total() * steward.temperament.army_percent // 100
    chest = memory.war_chests.get(village.id, 0) + hourly * steward.away_ms // HOUR_MS
    chest = min(chest, hourly * _CHEST_HOURS)
    until_ms, wheat_percent = steward.now_ms + _QUEUE_AHEAD_MS, _wheat_percent(steward)
    if steward.is_seat:
        engines = steward.temperament.siege_train if steward.rules.sieges else {}
        for kind, count in {**steward.temperament.corps, **engines}.items():
            if (missing := count - steward.army[kind]) > 0 and steward.can_train(kind):
                chest -= steward.train(
                    kind, min(missing, steward.affordable(kind, chest, until_ms, 100))
                )
    # Each training building gets one batch, of the unit that the army is shortest of.
    wanted: dict[str, str] = {}
    for kind in sorted(kinds, key=lambda kind: 1_000 * steward.army[kind] // mix[kind]):
        wanted.setdefault(steward.rules.units[kind].trained_at, kind)
    for building, kind in wanted.items():
        if steward.free_ms(building) - steward.now_ms < _RUNS_LOW_MS:
            count = steward.affordable(kind, chest, until_ms, wheat_percent)
            chest -= steward.train(kind, count if count >= _LEAST_BATCH else 0)
    memory.war_chests[village.id] = chest


def _wheat_percent(steward: Steward) -> int:
    """One who overreaches now and then trains more than the farms can feed."""
    temperament, memory = steward.temperament, steward.memory
    if not steward.is_seat:
        return temperament.wheat_percent // _COLONY_SHARE
    if temperament.overreaches and steward.about_every(_OVERREACH_EVERY_MS):
        memory.rash_until_ms = steward.now_ms + _OVERREACH_MS
    rash = steward.now_ms < memory.rash_until_ms
    return _OVERREACH_WHEAT_PERCENT if rash else temperament.wheat_percent
