"""The rules of war."""

from typing import Final

from midgard_contracts.commands import combat
from midgard_contracts.commands.map import ClaimOasis
from midgard_services.game.combat import attack, claim, interception, scouting, siege
from midgard_services.game.kernel.domain import Domain

DOMAIN: Final = Domain(
    orders={
        combat.Attack: attack.attack,
        combat.Raid: attack.raid,
        combat.Siege: siege.siege,
        combat.Scout: scouting.scout,
        combat.Intercept: interception.intercept,
        ClaimOasis: claim.claim_oasis,
    },
    landings={
        "attack": attack.attack_lands,
        "raid": attack.attack_lands,
        "siege": siege.siege_lands,
        "scout": scouting.scouts_land,
        "intercept": interception.interception_lands,
        "claim_oasis": claim.claim_lands,
    },
)
