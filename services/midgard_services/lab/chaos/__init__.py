"""Runs a whole cluster on loopback, kills and freezes its processes, and checks every receipt."""
