"""The configuration file of a private nats-server, and the files that it names.

Every path in it is relative to the broker's folder, where the server runs. So the folder's own
name never has to be quoted in NATS's syntax.
"""

from pathlib import Path

from midgard_services.infra.nats_server.binary import WANTED, Version
from midgard_services.infra.nats_server.files import write_private

HOST = "127.0.0.1"
USER = "midgard"
ANY_PORT = -1

CONFIG_FILE = "nats.conf"
STORE_FOLDER = "store"
PID_FILE = "nats.pid"
PORTS_FILES = "*.ports"  # the server writes one as soon as it accepts clients
LOG_FILE = "nats.log"
LOG_FILE_BYTES = 4 * 1024 * 1024
LOG_FILES = 3

SYNC_INTERVAL_SINCE = Version(2, 10, 0)


def one_user(password: str) -> str:
    return f'authorization {{ user: "{USER}", password: "{password}" }}'


def write_config(folder: Path, version: Version, port: int, users: str, syncs: bool = True) -> Path:
    """Write the file for a single server, leaving out the settings that its version rejects."""
    sync = ", sync_interval: always" if syncs and version >= SYNC_INTERVAL_SINCE else ""
    lines = [
        "# Written by Midgard each time that it starts this server. Edits are lost.",
        f'host: "{HOST}"',
        f"port: {port}",
        users,
        f'jetstream {{ store_dir: "{STORE_FOLDER}"{sync} }}',
        f'pid_file: "{PID_FILE}"',
        'ports_file_dir: "."',
        f'log_file: "{LOG_FILE}"',
        f"logfile_size_limit: {LOG_FILE_BYTES}",
    ]
    if version >= WANTED:
        lines.append(f"logfile_max_num: {LOG_FILES}")
    path = folder / CONFIG_FILE
    write_private(path, "\n".join([*lines, ""]).encode())
    return path
