"""Where the parts are wired together: each alone, or all under `midgard serve`."""

from midgard_services.server.settings import Running, ServerSettings
from midgard_services.server.whole import run_server

__all__ = ["Running", "ServerSettings", "run_server"]
