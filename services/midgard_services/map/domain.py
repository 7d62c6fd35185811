"""The rules of the land."""

from typing import Final

from midgard_contracts.commands import map as land
from midgard_services.kernel.domain import Domain
from midgard_services.map import spawning

DOMAIN: Final = Domain(orders={land.JoinWorld: spawning.join_world})
