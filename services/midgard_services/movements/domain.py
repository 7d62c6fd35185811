"""The rules of peaceful marches."""

from typing import Final

from midgard_contracts.commands import movements
from midgard_services.kernel.domain import Domain
from midgard_services.movements import garrisons, marching

DOMAIN: Final = Domain(
    orders={
        movements.Reinforce: garrisons.reinforce,
        movements.RecallMarch: marching.recall_march,
        movements.WithdrawUnits: garrisons.withdraw_units,
    },
    landings={"reinforce": garrisons.reinforcement_lands},
)
