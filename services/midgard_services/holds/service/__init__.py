"""The holds service. `run_holds_service` in `process` is its way in."""
