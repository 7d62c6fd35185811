"""Figures as refusals word them."""

from collections.abc import Mapping

from midgard_contracts.values import DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS


def counts(amounts: Mapping[str, int]) -> str:
    return ", ".join(f"{count} {kind}" for kind, count in amounts.items()) or "none"


def moment(game_ms: int) -> str:
    day, rest = divmod(game_ms, DAY_MS)
    hours, rest = divmod(rest, HOUR_MS)
    minutes, rest = divmod(rest, MINUTE_MS)
    return f"day {day} {hours:02}:{minutes:02}:{rest // SECOND_MS:02} ({game_ms} ms)"
