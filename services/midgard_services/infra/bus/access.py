"""Where the broker is, and how a client proves itself there: a password, TLS, or credentials."""

import os
import re
import ssl
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Final, Self
from urllib.parse import unquote, urlsplit

import structlog

from midgard_services.infra.bus.errors import BusError

CA_VARIABLE: Final = "MIDGARD_NATS_CA"
CERT_VARIABLE: Final = "MIDGARD_NATS_CERT"
KEY_VARIABLE: Final = "MIDGARD_NATS_KEY"
CREDS_VARIABLE: Final = "MIDGARD_NATS_CREDS"

_OTHERS_BITS: Final = 0o077

logger = structlog.get_logger()


@dataclass(frozen=True)
class Access:
    servers: list[str] = field(repr=False)
    user: str | None
    password: str | None = field(repr=False)
    tls: ssl.SSLContext | None
    credentials: str | None

    @classmethod
    def to(cls, url: str) -> Self:
        """Parse a comma-separated list of servers.

        The first server's user and password are used for all of them. Environment variables name
        the files for TLS and credentials.
        """
        servers = [server.strip() for server in url.split(",")]
        try:
            first = urlsplit(servers[0] if "://" in servers[0] else f"nats://{servers[0]}")
        except ValueError:
            raise BusError("The NATS URL must be like nats://USER:PASSWORD@HOST:PORT.") from None
        user = password = None
        if first.username and first.password:
            user, password = unquote(first.username), unquote(first.password)
            servers = [re.sub(r"[^/]*@", "", server) for server in servers]
        return cls(servers, user, password, _tls(), _file(CREDS_VARIABLE, secret=True))

    def options(self, name: str) -> dict[str, Any]:
        """The options for nats-py's `connect`.

        The inbox is named after the user, so that the broker's permissions can stop other users
        from reading its replies.
        """
        owner = self.user if self.user and re.fullmatch(r"[\w-]+", self.user) else name
        return {
            "servers": self.servers,
            "name": f"midgard-{name}",
            "inbox_prefix": f"_INBOX.{owner}",
            # Reconnect without limit, and ping often, so that a silent server is soon noticed.
            "max_reconnect_attempts": -1,
            "reconnect_time_wait": 0.2,
            "connect_timeout": 1,
            "ping_interval": 1,
            "max_outstanding_pings": 2,
            # Pings wait in this queue too, so publishers must not be able to fill it.
            "flusher_queue_size": 0,
        }


def _tls() -> ssl.SSLContext | None:
    authority, certificate = _file(CA_VARIABLE), _file(CERT_VARIABLE)
    key = _file(KEY_VARIABLE, secret=True)
    if not (authority or certificate or key):
        return None
    if key and not certificate:
        raise BusError(f"{KEY_VARIABLE} is set, so {CERT_VARIABLE} must name its certificate.")
    blamed = CA_VARIABLE
    try:
        context = ssl.create_default_context(cafile=authority)
        if certificate:
            blamed = f"{CERT_VARIABLE} and {KEY_VARIABLE}"
            context.load_cert_chain(certificate, key)
    except OSError as error:
        raise BusError(f"Cannot load {blamed} as PEM: {error}.") from None
    return context


def _file(variable: str, secret: bool = False) -> str | None:
    if not (name := os.environ.get(variable)):
        return None
    try:
        with Path(name).open("rb") as file:
            mode = os.fstat(file.fileno()).st_mode
    except OSError as error:
        raise BusError(f"Cannot read {name}, named by {variable}: {error.strerror}.") from None
    if secret and mode & _OTHERS_BITS:
        logger.warning("secret_file_not_private", file=name, cure=f"chmod 600 {name}")
    return name
