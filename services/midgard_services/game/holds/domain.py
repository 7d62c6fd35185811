"""The world's rules for holds."""

from typing import Final, get_args

from midgard_contracts.commands.holds import EndHold, FoundHold, LoggedInHold, PayTribute
from midgard_contracts.events.villages import VillageLost
from midgard_contracts.events.world import RoundEnded, RoundWon
from midgard_services.game.holds import charters
from midgard_services.game.kernel.domain import Domain

DOMAIN: Final = Domain(
    orders={
        **dict.fromkeys(get_args(LoggedInHold), charters.turn_away),
        FoundHold: charters.found_hold,
        PayTribute: charters.pay_tribute,
        EndHold: charters.end_hold,
    },
    sequels=(
        (VillageLost, charters.end_with_village),
        (RoundWon, charters.end_with_round),
        (RoundEnded, charters.end_with_round),
    ),
)
