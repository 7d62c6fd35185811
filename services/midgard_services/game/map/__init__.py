"""The map: its making, and who settles where."""
