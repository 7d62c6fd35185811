"""The bare bus, on a private broker like the server's."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from midgard_services.infra.accounts.tokens import new_token
from midgard_services.infra.nats_server import PrivateBroker
from midgard_services.lab.bench import bare_hops
from midgard_services.lab.bench.load import Load
from midgard_services.lab.bench.processes import first_line, running
from midgard_services.lab.bench.rig import Rig
from midgard_services.lab.bench.wires import nats_wire
from midgard_services.lab.bench.workload import read_outline


@asynccontextmanager
async def bare_bus(rig: Rig) -> AsyncIterator[Load]:
    """Its records and receipts have the mean size of those of the history's commands."""
    outlines = ((read_outline(line), len(line)) for line in rig.workload.sample)
    ordered = [(record, size) for record, size in outlines if record.order and record.order.player]
    record_bytes = round(fmean(size for _, size in ordered))
    receipt_bytes = round(fmean(sum(map(len, record.events)) for record, _ in ordered))
    async with AsyncExitStack() as stack:
        enter, log = stack.enter_async_context, rig.scratch / "bare bus.log"
        folder = Path(stack.enter_context(TemporaryDirectory(dir=rig.scratch)))
        url = (await enter(PrivateBroker(folder))).url
        sizes, where = (str(record_bytes), str(receipt_bytes)), {bare_hops.URL_VARIABLE: url}
        hops = [
            await enter(running(bare_hops.__name__, hop, *sizes, log=log, **where))
            for hop in ("back", "front")
        ]
        for hop in hops:
            await first_line(hop, log)
        wire, tokens = await enter(nats_wire(url)), dict.fromkeys(rig.workload.names, new_token())
        await Load(wire, tokens).flat_out(rig.workload.script, rig.seconds / 10)  # a warm-up
        yield Load(wire, tokens)
