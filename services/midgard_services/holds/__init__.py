"""Holds: their link to the world, the game itself, its log, and the service that runs it."""
