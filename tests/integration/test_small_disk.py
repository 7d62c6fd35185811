"""The private broker on a disk of 40 MB, which is a tmpfs in the test's own mount namespace."""

import asyncio
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from midgard_contracts.errors import ProblemError
from midgard_services.cli.failure import reporting_failures
from midgard_services.infra.bus import BusError, connect, with_retries
from midgard_services.infra.nats_server import PrivateBroker
from midgard_services.lab.chaos.hosts import why_no_namespaces

DISK_MB = 40
STORED = 50  # Half a megabyte each, which makes over 60% of the disk.


async def fill_and_recover(disk):
    async def append(bus):
        return await bus.streams.append("saga.log", bytes(500_000))

    async with PrivateBroker(disk / "broker") as broker, connect(broker.url, "test") as bus:
        await bus.streams.create("saga", "saga.log", "")
        for _ in range(STORED):
            await append(bus)
    async with PrivateBroker(disk / "broker") as broker, connect(broker.url, "test") as bus:
        assert await append(bus) == STORED + 1
        with suppress(OSError):
            (disk / "filler").write_bytes(bytes(DISK_MB * 2**20))
        with pytest.raises(BusError, match=r"disk may be full|no space left"):
            await append(bus)
        (disk / "filler").unlink()
        assert await with_retries(lambda: append(bus), (BusError,)) > STORED + 1
    async with PrivateBroker(disk / "broker") as broker, connect(broker.url, "test") as bus:
        for sequence in range(1, STORED + 3):
            assert (await bus.streams.get("saga", sequence)).data == bytes(500_000)


@pytest.mark.usefixtures("either_server")
def test_the_broker_restarts_on_a_well_filled_disk_and_recovers_from_a_full_one(tmp_path):
    if obstacle := why_no_namespaces():
        pytest.skip(obstacle)
    mount = f'mount --types tmpfs --options size={DISK_MB}m small "$1" && exec "$2" "$3" "$1"'
    unshare = ["unshare", "--user", "--map-root-user", "--mount"]
    command = [*unshare, "sh", "-c", mount, "sh", tmp_path, sys.executable, __file__]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_brokers_refusal_is_not_called_a_bug(capsys):
    with pytest.raises(SystemExit), reporting_failures():
        raise ProblemError("unavailable", "Ask again.") from BusError("The disk is full.")
    assert capsys.readouterr().err == "midgard: The disk is full.\n"


if __name__ == "__main__":
    assert os.path.ismount(sys.argv[1])
    asyncio.run(fill_and_recover(Path(sys.argv[1])))
