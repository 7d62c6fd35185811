"""Gives each node a host of its own: a network namespace, and a small disk in memory.

The whole trial first moves into new user, network and mount namespaces. That needs no privileges on
most Linux systems, and whatever the trial then does to its network or disks is seen by nobody else.
The trial's own namespace, where the services run, is the router between the nodes.
"""

import asyncio
import errno
import json
import os
import shutil
import subprocess
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import Final, NoReturn

from midgard_services.lab.chaos.members import ChaosError

DISK_BYTES: Final = 280 * 1000 * 1000
_UNSHARE: Final = ("unshare", "--user", "--map-root-user", "--net", "--mount")
_PROGRAMS: Final = ("unshare", "nsenter", "ip", "mount", "umount")
_NOBODYS_MAC: Final = "02:00:00:00:00:00"
_FILLER: Final = "filler"


def why_no_namespaces() -> str | None:
    """What keeps this machine from making the namespaces, if anything does."""
    if missing := [name for name in _PROGRAMS if not shutil.which(name, path=_search_path())]:
        return f"they need Linux with the programs {', '.join(missing)}"
    command = [*_UNSHARE, "ip", "link", "add", "type", "veth"]
    tried = subprocess.run(command, env=_environment(), capture_output=True, text=True)
    return f"no namespaces can be made here ({tried.stderr.strip()})" if tried.returncode else None


def restart_in_namespaces(command: Sequence[str]) -> NoReturn:
    """Replace this process with `command`, in new namespaces."""
    os.execvpe(_UNSHARE[0], [*_UNSHARE, *command], _environment())


class Host:
    """`enter` goes before a command that is to run on this host."""

    def __init__(self, number: int, pid: int, disk: Path) -> None:
        self.address = f"10.0.{number}.2"
        self.disk = disk
        self.enter = ("nsenter", f"--net=/proc/{pid}/ns/net")
        self._router = f"10.0.{number}.1"
        self._link = f"host-{number}"
        self._pid = pid

    async def plug_in(self) -> None:
        link = self._link
        await _run(f"ip link add {link} type veth peer name eth0 netns {self._pid}")
        await _run(f"ip address add {self._router}/24 dev {link}")
        await _run(f"ip link set {link} up")
        await self._ip(f"address add {self.address}/24 dev eth0")
        await self._ip("link set eth0 up")
        await self._ip("link set lo up")
        await self._ip(f"route add default via {self._router}")

    def require_room(self) -> None:
        if shutil.disk_usage(self.disk).free < DISK_BYTES // 10:
            raise ChaosError("The logs have filled the nodes' small disks. Ask for fewer faults.")

    @asynccontextmanager
    async def silent(self) -> AsyncIterator[None]:
        """Lose every packet to and from this host, with no error to the sender."""
        await _run(f"ip neighbour replace {self.address} lladdr {_NOBODYS_MAC} dev {self._link}")
        await self._ip(f"neighbour replace {self._router} lladdr {_NOBODYS_MAC} dev eth0")
        yield
        await _run(f"ip neighbour delete {self.address} dev {self._link}")
        await self._ip(f"neighbour delete {self._router} dev eth0")

    @asynccontextmanager
    async def cut_off(self, others: Sequence["Host"]) -> AsyncIterator[None]:
        """Part this host from the `others`. The services can still reach them all."""
        pairs = [pair for other in others for pair in ((self, other), (other, self))]
        for sender, receiver in pairs:
            await sender._ip(f"route add blackhole {receiver.address}")
        yield
        for sender, receiver in pairs:
            await sender._ip(f"route delete blackhole {receiver.address}")

    @asynccontextmanager
    async def disk_full(self) -> AsyncIterator[None]:
        await asyncio.to_thread(_fill, self.disk / _FILLER)
        yield
        (self.disk / _FILLER).unlink()

    async def _ip(self, arguments: str) -> None:
        await _run(f"{' '.join(self.enter)} ip {arguments}")


@asynccontextmanager
async def open_hosts(folder: Path, count: int) -> AsyncIterator[list[Host]]:
    """Call it only after `restart_in_namespaces`."""
    # Only a new namespace has its loopback down.
    [loopback] = json.loads(await _run("ip -json link show lo"))
    if "UP" in loopback["flags"]:
        raise ChaosError("This network is in use, so the trial will not change it.")
    await _run("ip link set lo up")
    await asyncio.to_thread(Path("/proc/sys/net/ipv4/ip_forward").write_text, "1")
    async with AsyncExitStack() as stack:
        hosts = []
        for number in range(1, count + 1):
            pid = await stack.enter_async_context(_network_namespace())
            disk = await stack.enter_async_context(_small_disk(folder / f"disk-{number}"))
            hosts.append(Host(number, pid, disk))
            await hosts[-1].plug_in()
        yield hosts


@asynccontextmanager
async def _network_namespace() -> AsyncIterator[int]:
    """The id of a process that keeps a new namespace alive, and ends when this one does."""
    pipe = asyncio.subprocess.PIPE
    keeper = await asyncio.create_subprocess_exec(
        "unshare", "--net", "cat", stdin=pipe, stdout=pipe, start_new_session=True
    )
    assert keeper.stdin
    assert keeper.stdout
    try:
        # Once `cat` echoes, `unshare` has done its work.
        keeper.stdin.write(b"\n")
        if not await keeper.stdout.readline():
            raise ChaosError("`unshare --net` could not make a namespace for a node.")
        yield keeper.pid
    finally:
        keeper.stdin.close()
        await keeper.wait()


@asynccontextmanager
async def _small_disk(path: Path) -> AsyncIterator[Path]:
    await asyncio.to_thread(path.mkdir)
    await _run(f"mount --types tmpfs --options size={DISK_BYTES} chaos", path)
    try:
        yield path
    finally:
        await _run("umount --lazy", path)


def _fill(path: Path) -> None:
    block = bytes(1024 * 1024)
    with path.open("wb", buffering=0) as filler:
        try:
            for _ in range(DISK_BYTES // len(block) + 2):
                filler.write(block)
        except OSError as error:
            if error.errno != errno.ENOSPC:
                raise


async def _run(command: str, *paths: Path) -> bytes:
    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(
        *command.split(), *map(str, paths), stdout=pipe, stderr=pipe
    )
    output, errors = await process.communicate()
    if process.returncode:
        raise ChaosError(f"`{command}` failed: {errors.decode(errors='replace').strip()}")
    return output


def _search_path() -> str:
    # Debian installs `ip` in a folder that is not on most users' PATH.
    return os.pathsep.join([*os.get_exec_path(), "/usr/sbin"])


def _environment() -> dict[str, str]:
    return {**os.environ, "PATH": _search_path()}
