"""Runs the holds in real time. The entry point is `process.run_holds_service`."""
