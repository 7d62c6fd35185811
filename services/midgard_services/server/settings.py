"""The settings of a server."""

import secrets
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Final

from midgard_contracts.commands.admin import ClockMode, Registration
from midgard_contracts.records import Order
from midgard_contracts.ruleset.files import load_ruleset
from midgard_services.game.genesis import SEED_BITS, creation_order

if TYPE_CHECKING:
    from midgard_services.gateway import GatewaySettings

OPERATOR_TOKEN_VARIABLE: Final = "MIDGARD_OPERATOR_TOKEN"
FIRST_OPERATOR: Final = "operator"


@dataclass(frozen=True)
class ServerSettings:
    """The settings from `ruleset` to `registration` apply only when the world is created.

    With no `world`, a server makes `main` only if its broker has never had a world.
    """

    data: Path = Path()
    host: str = "127.0.0.1"
    port: int = 8000
    nats: str | None = field(default=None, repr=False)
    world: str | None = None
    ruleset: str = "midgard"
    seed: int | None = field(default=None, repr=False)
    speed_thousandths: int = 1_000
    clock: ClockMode = "wall"
    starts_us: int = 0
    registration: Registration = "open"
    reserved_names: tuple[str, ...] = ()
    rate_limit: bool = True
    trusted_proxies: tuple[str, ...] = ()
    cors_origins: tuple[str, ...] = ()
    metrics_host: str = "127.0.0.1"
    metrics_port: int | None = None
    skip_outages_over_s: int | None = None
    feed: bool = False
    feed_nats: str | None = field(default=None, repr=False)

    def gateway(self) -> "GatewaySettings":
        # Imported here, so that the other services do not load the HTTP server.
        from midgard_services.gateway import GatewaySettings

        return GatewaySettings(
            rate_limit=self.rate_limit,
            trusted_proxies=self.trusted_proxies,
            cors_origins=self.cors_origins,
            reserved_names=self.reserved_names,
        )

    def creation(self) -> Order:
        seed = secrets.randbits(SEED_BITS) if self.seed is None else self.seed
        return creation_order(
            load_ruleset(self.ruleset),
            seed,
            self.clock,
            self.speed_thousandths,
            starts_us=self.starts_us,
            registration=self.registration,
        )


@dataclass(frozen=True)
class Running:
    """A server that is ready: it answers both commands and views."""

    address: str
    operator_token: str = field(repr=False)
