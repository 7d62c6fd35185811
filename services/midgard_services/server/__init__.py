"""Where the parts are wired together: each alone, or all under `midgard serve`."""

from midgard_services.server.serve import run_server
from midgard_services.server.settings import Running, ServerSettings

__all__ = ["Running", "ServerSettings", "run_server"]
