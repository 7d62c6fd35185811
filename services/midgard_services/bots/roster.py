"""Release 1's path to `midgard_services.lab.bots.roster`."""

from midgard_services.lab.bots.roster import roster

__all__ = ["roster"]
