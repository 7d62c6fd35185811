"""Runs a whole cluster on one machine, injects faults into it, and checks every receipt."""
