"""Find a nats-server that is new enough to be trusted with a log."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import structlog

from midgard_services.infra.nats_server import apt
from midgard_services.infra.nats_server.errors import BrokerError, explain_os_errors
from midgard_services.infra.nats_server.files import one_at_a_time, write_private

log = structlog.get_logger()

SETTING = "MIDGARD_NATS_SERVER"
SYSTEM_FOLDER = "/usr/sbin"  # Debian installs it here, which is not on most users' PATH
VERSION_TIMEOUT_SECONDS = 10
INSTALL_COMMANDS = {
    "brew": "brew install nats-server",
    "dnf": "sudo dnf install nats-server",
    "pacman": "sudo pacman -S nats-server",
    "apk": "sudo apk add nats-server",
}
GO_INSTALL_COMMAND = "go install github.com/nats-io/nats-server/v2@latest"


class Version(NamedTuple):
    major: int
    minor: int
    patch: int

    def __str__(self) -> str:
        return f"{self.major}.{self.minor}.{self.patch}"


WANTED = Version(2, 10, 23)
WANTED_FOR_CLUSTER = Version(2, 12, 0)


class Binary(NamedTuple):
    path: Path
    version: Version


def find_server(for_cluster: bool = False) -> Path:
    """The path of the nats-server to run, fetched first if need be."""
    return find_binary(for_cluster).path


def find_binary(for_cluster: bool = False) -> Binary:
    """The nats-server to run, with its version. One that is too old comes with a warning."""
    wanted = WANTED_FOR_CLUSTER if for_cluster else WANTED
    setting = os.environ.get(SETTING)
    binary = _named_by(setting) if setting else _best_available(wanted)
    if binary.version < wanted:
        log.warning(
            "nats-server is old, and may lose acknowledged commands",
            path=str(binary.path),
            version=str(binary.version),
            cure=_install_advice(wanted),
        )
    return binary


def _named_by(setting: str) -> Binary:
    binary = _examine(Path(shutil.which(setting) or setting).expanduser())
    if binary is None:
        raise BrokerError(
            f"{SETTING} is {setting!r}, which does not run as a nats-server. "
            "Set it to the program's path, or unset it."
        )
    return binary


def _best_available(wanted: Version) -> Binary:
    from_testing = wanted > WANTED
    cached = cache_folder() / ("nats-server-testing" if from_testing else "nats-server")
    folders = dict.fromkeys([*os.get_exec_path(), SYSTEM_FOLDER])
    older = []
    for path in [*(Path(folder, "nats-server") for folder in folders if folder), cached]:
        if binary := _examine(path):
            if binary.version >= wanted:
                return binary
            older.append(binary)
    try:
        older.append(_fetch(cached, from_testing))
    except BrokerError as error:
        if not older:
            advice = _install_advice(wanted)
            raise BrokerError(f"No nats-server was found. {error} {advice}") from error
        log.warning("could not fetch a newer nats-server", cause=str(error))
    return max(older, key=lambda binary: binary.version)


def _fetch(cached: Path, from_testing: bool) -> Binary:
    if not apt.is_available():
        raise BrokerError("There is no apt to fetch one with.")
    with explain_os_errors(
        f"Cannot fetch one into {cached.parent}", "XDG_CACHE_HOME chooses another folder."
    ):
        cached.parent.mkdir(parents=True, exist_ok=True)
        with one_at_a_time(cached.parent):
            # Either another process has just fetched it, or it is the best that apt had.
            if binary := _examine(cached):
                return binary
            log.info("fetching nats-server with apt", into=str(cached))
            write_private(cached, apt.download_server(from_testing), mode=0o755)
            if binary := _examine(cached):
                return binary
            cached.unlink()
    raise BrokerError("The one that apt fetched does not run on this machine.")


def _examine(path: Path) -> Binary | None:
    if not os.access(path, os.X_OK):
        return None
    path = path.absolute()
    try:
        answer = subprocess.run(
            [path, "--version"],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=VERSION_TIMEOUT_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired):
        return None
    match = re.match(rb"nats-server: v(\d+)\.(\d+)\.(\d+)", answer.stdout)
    return Binary(path, Version(*map(int, match.groups()))) if match else None


def cache_folder() -> Path:
    cache = Path(os.environ.get("XDG_CACHE_HOME", ""))
    return (cache if cache.is_absolute() else Path.home() / ".cache") / "midgard"


def _install_advice(wanted: Version) -> str:
    commands = (
        command
        for tool, command in INSTALL_COMMANDS.items()
        if shutil.which(tool) or (tool == "brew" and sys.platform == "darwin")
    )
    command = next(commands, GO_INSTALL_COMMAND)
    return f"Install {wanted} or later with `{command}`, and put it on PATH or in {SETTING}."
