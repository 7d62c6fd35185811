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
