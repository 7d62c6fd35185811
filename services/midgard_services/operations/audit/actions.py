"""What operators did."""

from typing import Any

import msgspec

from midgard_contracts.commands.base import Command
from midgard_contracts.events.base import Event
from midgard_contracts.fields import Meaning, find, rewrite
from midgard_contracts.records import Record
from midgard_services.operations.audit.report import AdminAction


def admin_action(record: Record) -> AdminAction | None:
    order = record.order
    if order is None or not order.operator:
        return None
    command = as_shown(order.command)
    reason = command.pop("reason", "")
    refusal = record.refusal.code if record.refusal else "failed" if record.failure else None
    return AdminAction(
        record.position, record.at_ms, record.wall_us, order.operator, reason, command, refusal
    )


def as_shown(item: Command | Event) -> dict[str, Any]:
    """Plain data, without its secrets, and with a ruleset's name in place of its text."""
    plain: dict[str, Any] = msgspec.to_builtins(rewrite(item, Meaning.SECRET, lambda *_: ""))
    for field, _ in find(item, Meaning.SECRET):
        plain.pop(field, None)
    if isinstance(plain.get("ruleset"), dict):
        plain["ruleset"] = plain["ruleset"]["name"]
    return plain
