"""The places that a world's log can be read from: an archive, a data folder or a NATS server."""
