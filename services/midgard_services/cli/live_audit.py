"""What only a live world has to be audited against: its order stream and its projection."""

from contextlib import closing

from midgard_contracts.chain import ChainReader
from midgard_contracts.records import Record
from midgard_services.audit import Fault, Report
from midgard_services.audit.order_stream import check_orders
from midgard_services.cli.broker_logs import BrokerLogs
from midgard_services.cli.logs import Logs
from midgard_services.cli.source import Source, world_lines


def compare_live(source: Source, logs: Logs, report: Report) -> None:
    assert isinstance(logs, BrokerLogs)
    _compare_orders(logs, report)


def _compare_orders(logs: BrokerLogs, report: Report) -> None:
    if (epoch := logs.order_epoch()) is None:
        report.not_compared.append("the order stream: the world has none")
        return
    with (
        closing(world_lines(logs, "Matching the orders of")) as lines,
        closing(logs.order_messages()) as messages,
    ):
        found = check_orders(map(ChainReader(Record).read, lines), messages, epoch)
    if isinstance(found, Fault):
        report.note_fault(found)
    else:
        report.order_stream = found
