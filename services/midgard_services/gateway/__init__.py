"""The HTTP and WebSocket edge. It holds no state of its own, so any number of copies can run."""

from midgard_services.gateway.listening import GatewayError, listen
from midgard_services.gateway.server import run_gateway
from midgard_services.gateway.settings import GatewaySettings

__all__ = ["GatewayError", "GatewaySettings", "listen", "run_gateway"]
