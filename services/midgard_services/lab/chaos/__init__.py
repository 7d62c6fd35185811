"""Runs a whole cluster on loopback, kills and freezes its parts, and checks every receipt."""
