"""Wires the services together, each in a process of its own or all under `midgard serve`."""
