"""Release 1's path to `midgard_services.lab.bots.cheats`."""

from midgard_services.lab.bots.cheats import Plot, plant_cheats

__all__ = ["Plot", "plant_cheats"]
