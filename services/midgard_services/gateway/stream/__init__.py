"""The WebSocket stream of the records that a viewer may see."""
