"""Release 1's path to `midgard_services.lab.bots.offline`."""

from midgard_services.lab.bots.offline import Round

__all__ = ["Round"]
