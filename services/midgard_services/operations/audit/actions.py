"""What operators did."""

from midgard_contracts.records import Record
from midgard_services.infra.history.steps import as_shown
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
