"""What the Merkle tree costs: for each record that is added, and for each proof."""

import time
from contextlib import closing
from itertools import islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Final

from midgard_contracts.chain import hash_of
from midgard_services.infra.transparency import merkle
from midgard_services.lab.bench.result import Figure, at_most
from midgard_services.lab.bench.rig import Rig
from midgard_services.projector.tree_file import TreeFile

_PROOFS: Final = 200
_MAX_RECORDS: Final = 1_000_000
# The tree reads only the hash at the start of a line.
_LINE_START: Final = 80


def tree_figures(rig: Rig, records_per_s: float) -> list[Figure]:
    """Commands slow by at most the share of a core that the tree takes at their full rate."""
    starts = [line[:_LINE_START] for line in islice(rig.workload.lines(), _MAX_RECORDS)]
    positions = Random(1).choices(range(1, len(starts) + 1), k=_PROOFS)
    with (
        TemporaryDirectory(dir=rig.scratch) as folder,
        closing(TreeFile(Path(folder, "tree"))) as tree,
    ):
        started = time.process_time()
        for line in starts:  # One at a time, which is the dearest way that they can come.
            tree.extend(map(hash_of, (line,)))
        built = time.process_time()
        for position in positions:
            merkle.inclusion_proof(tree.subtree, position, tree.size)
        record_s, proof_s = (built - started) / tree.size, (time.process_time() - built) / _PROOFS
    share = round(100 * record_s * records_per_s, 2)
    return [
        Figure("tree_record_us", round(1e6 * record_s, 2), "µs to add a record to the Merkle tree"),
        Figure("tree_cpu_percent", share, "% of a core, at the NATS figure", at_most(5)),
        Figure("tree_proof_ms", round(1_000 * proof_s, 3), "ms for an inclusion proof"),
    ]
