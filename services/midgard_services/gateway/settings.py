"""What an operator can tune."""

from dataclasses import dataclass


@dataclass(frozen=True)
class GatewaySettings:
    """`rate_limit` switches the limits for each address and account; the others always hold.

    `X-Forwarded-For` is believed only from `trusted_proxies`, which are addresses or networks.
    """

    rate_limit: bool = True
    trusted_proxies: tuple[str, ...] = ()
    cors_origins: tuple[str, ...] = ()
    heartbeat_s: float = 10.0
    max_streams: int = 10_000
    max_streams_per_account: int = 20
    max_catch_up: int = 100_000
    max_unsent_bytes: int = 1024 * 1024
    drain_s: int = 10
    request_wait_s: float = 20.0
    # Longer than the minute for which proxies keep a connection, so that they close it first.
    keep_alive_s: float = 75.0
    # With none, the process's own limit is raised and used.
    open_files: int | None = None
    reserved_names: tuple[str, ...] = ()
    deletion_wait_s: int = 7 * 24 * 3_600
