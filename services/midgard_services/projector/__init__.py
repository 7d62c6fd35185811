"""The projector: it follows a world's records into DuckDB, and answers the world's views."""

from midgard_services.projector.service import run_projector
from midgard_services.projector.store import ProjectorError

__all__ = ["ProjectorError", "run_projector"]
