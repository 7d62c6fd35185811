"""python -m tests.simulation --seeds 10000 --jobs 2"""

import argparse
import sys
import time
import traceback
from collections import Counter
from multiprocessing import get_context

from tests.simulation.run import simulate


def attempt(seed):
    try:
        return simulate(seed)
    except Exception:
        again = f"python -m tests.simulation --first {seed} --seeds 1"
        print(f"Seed {seed} failed. To see it again: {again}\n{traceback.format_exc()}", flush=True)
        return None


def main():
    parser = argparse.ArgumentParser(description="Run the services under seeded faults.")
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--seeds", type=int, default=100)
    parser.add_argument("--jobs", type=int, default=1)
    given, started = parser.parse_args(), time.monotonic()
    with get_context("fork").Pool(given.jobs) as pool:
        results = pool.map(attempt, range(given.first, given.first + given.seeds), chunksize=10)
    passed = [result for result in results if result]
    print(
        f"{len(passed)} of {len(results)} seeds passed in {time.monotonic() - started:.0f} s,"
        f" with {sum(result.records for result in passed)} records"
        f" and {sum(result.tributes for result in passed)} tributes."
    )
    for fault, count in sum((result.faults for result in passed), Counter()).most_common():
        print(f"{count:9} {fault}")
    sys.exit(len(passed) < len(results))


main()
