"""The configuration file of a private nats-server, and the files that it names.

Every path in it is relative to the broker's folder, where the server runs. So the folder's own
name never has to be quoted in NATS's syntax.
"""

from pathlib import Path

from midgard_services.infra.nats_server.binary import WANTED, Version
from midgard_services.infra.nats_server.files import write_private

HOST = "127.0.0.1"
USER = "midgard"
SYSTEM_USER = "supervisor"  # may ask about the server's health, and cannot reach its streams
ANY_PORT = -1

CONFIG_FILE = "nats.conf"
STORE_FOLDER = "store"
PID_FILE = "nats.pid"
PORTS_FILES = "*.ports"  # the server writes one as soon as it accepts clients
LOG_FILE = "nats.log"
LOG_FILE_BYTES = 4 * 1024 * 1024
LOG_FILES = 3

SYNC_INTERVAL_SINCE = Version(2, 10, 0)
CONSUMER_LIMIT_SINCE = Version(2, 15, 0)
# The disk is the only limit. By default NATS allows three quarters of the space that is free when
# it starts, and counts what it has already stored against that.
MAX_STORE_BYTES = 2**50


def system_account(password: str) -> str:
    return f'SYS {{ users: [{{ user: "{SYSTEM_USER}", password: "{password}" }}] }}'


def one_user(password: str) -> str:
    """Midgard's user, and one in the system account with the same password."""
    return (
        f'authorization {{ users: [{{ user: "{USER}", password: "{password}" }}] }}\n'
        f"accounts {{ {system_account(password)} }}\n"
        "system_account: SYS"
    )


def write_config(folder: Path, version: Version, port: int, users: str, syncs: bool = True) -> Path:
    """Write the file for a single server, leaving out the settings that its version rejects."""
    store = [f'store_dir: "{STORE_FOLDER}"', f"max_file_store: {MAX_STORE_BYTES}"]
    if syncs and version >= SYNC_INTERVAL_SINCE:
        store.append("sync_interval: always")
    if version >= CONSUMER_LIMIT_SINCE:
        store.append("limits { default_max_consumers: -1 }")
    lines = [
        "# Written by Midgard each time that it starts this server. Edits are lost.",
        f'host: "{HOST}"',
        f"port: {port}",
        users,
        f"jetstream {{ {', '.join(store)} }}",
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
