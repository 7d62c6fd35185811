"""Commands, events and views in words. Any type gets some, from its tag and its fields."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any, Final

from midgard_contracts.commands import AnyCommand
from midgard_contracts.events import AnyEvent
from midgard_contracts.fields import Meaning, names_of
from midgard_contracts.history import Given, Step
from midgard_contracts.values import RESOURCES
from midgard_services.game.combat.explanation import counts
from midgard_services.operations.disputes.moments import game_time

# These follow from the events beside them. `--json` has them all.
_BOOKKEEPING: Final = frozenset(
    {"stock_settled", "upkeep_changed", "economy_changed", "timer_set", "strike_counted"}
)
# What is put into words here is plain data, so the declared types give the keys to look for.
_PLAYERS: Final = names_of(AnyCommand | AnyEvent, Meaning.PLAYER_ID) | {"player_id"}
_TEXTS: Final = names_of(AnyCommand | AnyEvent, Meaning.TEXT)
_DURATIONS: Final = frozenset({"each_ms", "starved_ms", "duration_ms"})
_COUNTED: Final = frozenset({"units", "survivors", "animals"})


def who(player: int, names: Mapping[int, str]) -> str:
    if not player:
        return "nobody"
    return f"{quote(names[player])} ({player})" if player in names else f"player {player}"


def quote(text: str) -> str:
    """Quoted, so that no name can pass for part of the answer."""
    return json.dumps(text, ensure_ascii=False)


def phrase(item: Mapping[str, Any], names: Mapping[int, str]) -> str:
    """A command or an event."""
    fields = dict(item)
    tag = fields.pop("type")
    if "source" in fields and "sink" in fields:
        source, sink = (
            f"{fields[side]} {fields[f'{side}_id'] or ''}".strip() for side in ("source", "sink")
        )
        return f"{counts(fields.get('units') or fields.get('resources', {}))}: {source} -> {sink}"
    return f"{tag}: {listed(fields, names)}" if fields else str(tag)


def listed(fields: Mapping[str, Any], names: Mapping[int, str]) -> str:
    # A player whose name is not at hand is `player ID` already.
    pairs = labelled(fields, names)
    return ", ".join(f"{label} {text.removeprefix(f'{label} ')}" for label, text in pairs)


def labelled(fields: Mapping[str, Any], names: Mapping[int, str]) -> Iterator[tuple[str, str]]:
    for key, value in fields.items():
        if key in ("x", "from_x") and (y := fields.get(f"{key[:-1]}y")) is not None:
            yield "cell" if key == "x" else "from", f"{value},{y}"
        elif key not in ("y", "from_y") and value is not None:
            is_time = key.endswith("_ms") and key not in _DURATIONS
            yield key.removesuffix("_ms") if is_time else key, _value(key, value, names)


def _value(key: str, value: Any, names: Mapping[int, str]) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int):
        if key in _PLAYERS:
            return who(value, names)
        return game_time(value) if key.endswith("_ms") and key not in _DURATIONS else str(value)
    if isinstance(value, str):
        return value if value.isidentifier() and key not in _TEXTS else quote(value)
    if isinstance(value, dict):
        if key in _COUNTED or set(value) <= set(RESOURCES):
            return counts(value)
        return f"({phrase(value, names) if 'type' in value else listed(value, names)})"
    if isinstance(value, list | tuple):
        return f"[{', '.join(_value(key, each, names) for each in value)}]"
    return str(value)


def step_lines(step: Step, names: Mapping[int, str], whole: bool = False) -> Iterator[str]:
    if step.order:
        cause = order_words(step.order, names)
    else:
        cause = f"{step.due.kind} of {step.due.subject}" if step.due else ""
    yield f"#{step.position}  {game_time(step.at_ms)}  {cause}".rstrip()
    if origin := step.origin:
        yield f"    because at #{origin.position} {order_words(origin, names)}"
    if step.refusal:
        yield f"    REFUSED, {step.refusal.code}: {step.refusal.detail}"
    if step.failure:
        yield f"    FAILED, with no effect: {step.failure}"
    for event, following in pairwise([*step.events, {}]):
        # Of a batch's units that went on record together, the last says how many are left.
        is_repeat = event["type"] == "unit_trained" and following.get("batch") == event["batch"]
        if whole or not (is_repeat or event["type"] in _BOOKKEEPING):
            yield f"    {phrase(event, names)}"
        if event["type"] == "battle_fought" and not whole:
            yield f"      (explain --battle {step.position})"
        if event["type"] == "unit_trained" and not (whole or is_repeat) and _is_late(step, event):
            yield "      (on record only now; each unit has been there since it was ready)"


def _is_late(step: Step, trained: Mapping[str, Any]) -> bool:
    """A unit is on time only if it comes alone, when its batch's timer rings."""
    batch = trained["batch"]
    together = sum(
        each["type"] == "unit_trained" and each["batch"] == batch for each in step.events
    )
    return together > 1 or not step.due or (step.due.kind, step.due.subject) != ("training", batch)


def order_words(order: Given, names: Mapping[int, str]) -> str:
    giver = f"operator {quote(order.operator)}" if order.operator else who(order.player or 0, names)
    if order.sitter:
        giver = f"{who(order.sitter, names)}, sitting for {giver},"
    if order.under_reset:
        giver += " (UNDER A PASSWORD THAT STAFF HAD SET)"
    return f"{giver} ordered {phrase(order.command, names)}"


def table(rows: Iterable[Sequence[str]], left: int = 1) -> Iterator[str]:
    """Indented columns, of which the first `left` are text and the rest are figures."""
    kept = list(rows)
    widths = [max(map(len, column)) for column in zip(*kept, strict=True)]
    for row in kept:
        cells = (
            cell.ljust(width) if index < left else cell.rjust(width)
            for index, (cell, width) in enumerate(zip(row, widths, strict=True))
        )
        yield f"  {'  '.join(cells)}".rstrip()
