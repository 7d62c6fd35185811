"""The rules of peaceful marches, of trade, and of the famine that reaches every stack."""

from typing import Final

from midgard_contracts.commands import movements, villages
from midgard_services.game.kernel.domain import Domain
from midgard_services.game.movements import famine, garrisons, marching, offers, trade

DOMAIN: Final = Domain(
    orders={
        movements.Reinforce: garrisons.reinforce,
        movements.RecallMarch: marching.recall_march,
        movements.WithdrawUnits: garrisons.withdraw_units,
        movements.DismissGuests: garrisons.dismiss_guests,
        movements.SendResources: trade.send_resources,
        villages.MakeOffer: offers.make_offer,
        villages.AcceptOffer: offers.accept_offer,
        villages.WithdrawOffer: offers.withdraw_offer,
    },
    landings={"reinforce": garrisons.reinforcement_lands, "trade": trade.merchants_land},
    due={"famine": famine.famine_strikes},
)
