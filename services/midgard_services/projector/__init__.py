"""The projector: it follows a world's records into DuckDB, and answers the world's views."""

from midgard_services.projector.cache import ProjectorError
from midgard_services.projector.service import run_projector

__all__ = ["ProjectorError", "run_projector"]
