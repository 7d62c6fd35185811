"""The holds service, which runs the holds in real time. It starts at `process.run_holds_service`."""
