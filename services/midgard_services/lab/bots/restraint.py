"""Whom a bot may march against, as far as it can tell: shields, treaties and fair play."""

from typing import Final

from midgard_contracts.values import DAY_MS, HOUR_MS, MINUTE_MS
from midgard_contracts.views import CellView
from midgard_services.lab.bots.steward import Steward
from midgard_services.lab.bots.turn import Turn

# A command leaves a little after it is planned, so waiting times are counted with this to spare.
SLACK_MS: Final = 15 * MINUTE_MS
YGGDRASIL: Final = (0, 0)
_MUSTER_PERCENT: Final = 10


def is_mustering(turn: Turn) -> bool:
    """In the last stretch before Yggdrasil opens, armies are saved for it."""
    opens_ms = turn.rules.yggdrasil.opens_on_day * DAY_MS
    return 100 * turn.now_ms >= (100 - _MUSTER_PERCENT) * opens_ms


def holds_yggdrasil(turn: Turn) -> bool:
    """Whether it or its alliance does."""
    holder = turn.sight.holder
    return holder is not None and holder.player_id in (turn.me.id, *turn.memory.members)


def may_take_yggdrasil(turn: Turn) -> bool:
    holder = turn.sight.holder
    treaty = turn.memory.treaties.get(holder.alliance_id or 0) if holder else None
    return not holds_yggdrasil(turn) and treaty not in ("ally", "pact")


def is_fair_game(turn: Turn, player: int) -> bool:
    rules, memory, now_ms = turn.rules, turn.memory, turn.now_ms
    if player not in memory.populations or memory.is_friend(player):
        return False
    # A shield is not shown, but it cannot outlast its length from when the player was first seen.
    known_ms = now_ms - memory.first_seen_ms[player]
    if known_ms < rules.beginners.shield_hours * HOUR_MS or now_ms < turn.me.shield_until_ms:
        return False
    fair = rules.fair_play
    return not fair or memory.populations[player] >= fair.protected_under_population


def may_strike(steward: Steward, cell: CellView) -> bool:
    if not cell.player_id:
        return True
    if not is_fair_game(steward, cell.player_id):
        return False
    if (fair := steward.rules.fair_play) is None:
        return True
    strikes = _recent_strikes(steward, cell)
    rested = not strikes or steward.now_ms - strikes[-1] >= cooldown_ms(steward)
    return rested and len(strikes) < fair.raids


def cooldown_ms(turn: Turn) -> int:
    fair = turn.rules.fair_play
    return (fair.cooldown_minutes * MINUTE_MS if fair else 0) + SLACK_MS


def note_strike(steward: Steward, cell: CellView, leaves_ms: int) -> None:
    if cell.player_id:
        strikes = [*_recent_strikes(steward, cell), leaves_ms]
        steward.memory.strikes[steward.village.id, (cell.x, cell.y)] = strikes


def _recent_strikes(steward: Steward, cell: CellView) -> list[int]:
    fair = steward.rules.fair_play
    since_ms = steward.now_ms - (fair.raid_window_hours * HOUR_MS if fair else 0) - SLACK_MS
    strikes = steward.memory.strikes.get((steward.village.id, (cell.x, cell.y)), ())
    return [at_ms for at_ms in strikes if at_ms > since_ms]
