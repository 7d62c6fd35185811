"""The rules of war."""

from typing import Final

from midgard_contracts.commands import combat
from midgard_services.combat import attack
from midgard_services.kernel.domain import Domain

DOMAIN: Final = Domain(
    orders={combat.Attack: attack.attack, combat.Raid: attack.raid},
    landings={"attack": attack.attack_lands, "raid": attack.attack_lands},
)
