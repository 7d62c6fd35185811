"""HTTP/1.1 and WebSocket connections, with their bounds.

This package subclasses uvicorn's protocols, which uvicorn does not promise to keep as they are. So
`pyproject.toml` allows only the minor version that the tests have passed on. `docs/speed.md` has
the measurements that make this worth it.
"""
