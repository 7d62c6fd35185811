"""What must be true, worked out from the broker's bytes with none of the resolver's code."""

import json
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import zstandard

from midgard_contracts.records import WORLD_LOG
from midgard_contracts.state.digest import state_digest
from midgard_projections.store.database import open_database
from midgard_projections.store.projection import Projection
from midgard_projections.store.writer import Writer, project
from midgard_services.lab.chaos.verdict import count_violations, stale_writes
from midgard_services.operations.audit import audit_logs

RECORDS, ORDERS, HOLDS = (f"MIDGARD_{name}_main" for name in ("RECORDS", "ORDERS", "HOLDS"))
MAX_SKEW_US = 5_000_000


class Model:
    def __init__(self, broker):
        self._streams, self._true_us = broker.streams, broker.true_us
        self._told = []
        self.tributes = 0

    def note(self, told):
        """Called the moment that a client is told. A crash now must lose nothing."""
        self.check_fence()
        stored = [*self.lines(), *self._hold_lines()]
        for each in told:
            key = each.command.encode()
            found = [line for line in stored if key in line]
            assert len(found) > each.item, "a client was told before the record was stored"
        self._told += told

    def check_fence(self):
        writers = [m.headers["Midgard-Writer"] for m in self._streams[RECORDS].messages]
        assert not stale_writes(writers), "a former leader wrote"

    def lines(self):
        lines, parts = [], []
        for message in self._streams[RECORDS].messages:
            part, _, of = message.headers.get("Midgard-Part", "1/1").partition("/")
            unpack = zstandard.decompress if "Midgard-Encoding" in message.headers else bytes
            parts[int(part) - 1 :] = [unpack(message.data)]
            if part == of and message.data:
                lines += b"".join(parts).split(b"\n")
        return lines

    def check_logs(self):
        """Gives the audit's report."""
        self.check_fence()
        lines, held = self.lines(), self._hold_lines()
        counts = count_violations(self._told, [*lines, *held])
        assert not any(counts), counts
        records = [json.loads(line) for line in lines]
        assert all(r["wall_us"] < self._true_us() + MAX_SKEW_US for r in records), "time leapt"
        ordered = [r for r in records if "order" in r]
        ordered = [r for r in ordered if r["order"]["command"]["type"] != "skip_outage"]
        recorded = [(r["place"], r["wall_us"]) for r in ordered]
        assert recorded == list(self._first_orders()), "the records do not follow the orders"
        self.tributes = sum(line.count(b'"tribute_paid"') for line in lines)
        razed = sum(line.count(b'"stronghold_razed"') for line in held)
        assert self.tributes == razed, "a tribute was lost or doubled"
        entries = [(WORLD_LOG, line) for line in lines]
        report = audit_logs(entries + [(json.loads(line)["log"], line) for line in held])
        assert (report.verdict, report.failures) == ("sound", []), report
        return report

    def check_projection(self, world, transactions, report, in_duckdb):
        assert state_digest(world) == report.state_digest, "the projector's state is wrong"
        undisturbed = Projection()
        undisturbed.fold(self.lines())
        wanted = [undisturbed.take()]
        assert transactions[-1].head == report.head, "the rows are behind"
        for table in ("records", "reports"):
            assert _rows(transactions, table) == _rows(wanted, table), f"the {table} are wrong"
        if in_duckdb:
            self._check_in_duckdb(transactions)

    def _check_in_duckdb(self, transactions):
        with TemporaryDirectory() as folder:
            project(self.lines(), Path(folder, "wanted"))
            with (
                closing(open_database(Path(folder, "wanted"))) as wanted,
                closing(open_database(Path(folder, "found"))) as found,
            ):
                writer = Writer(found)
                for changes in transactions:
                    writer.write(changes)
                names = "SELECT table_name FROM duckdb_tables() WHERE schema_name = 'internal'"
                for [table] in wanted.execute(names).fetchall():
                    query = f"FROM internal.{table} ORDER BY ALL"
                    rows = [each.execute(query).fetchall() for each in (found, wanted)]
                    assert rows[0] == rows[1], f"the table {table} is wrong"

    def _first_orders(self):
        """The place and time of every logged order, but for those whose key came before."""
        seen = set()
        for message in self._streams[ORDERS].messages:
            for index, order in enumerate(json.loads(message.data).get("orders", ())):
                identity = (order.get("key"), order.get("index"))
                if identity not in seen or "key" not in order:
                    seen.add(identity)
                    sent_us = int(message.headers.get("Midgard-Sent", message.wall_us))
                    yield [message.sequence, index], min(message.wall_us, sent_us + MAX_SKEW_US)

    def _hold_lines(self):
        messages = self._streams[HOLDS].messages if HOLDS in self._streams else ()
        return [line for m in messages if m.data for line in m.data.split(b"\n")]


def _rows(transactions, table):
    batches = (
        batch for changes in transactions for name, batch in changes.batches if name == table
    )
    return [row for batch in batches for row in json.loads(batch)]
