"""The rules of war."""

from typing import Final

from midgard_contracts.commands import combat
from midgard_contracts.commands.map import ClaimOasis
from midgard_contracts.events.alliances import DiplomacyChanged, MemberJoined, MemberLeft
from midgard_contracts.events.combat import BattleFought
from midgard_contracts.events.marches import GarrisonEnded
from midgard_contracts.events.players import (
    BanChanged,
    PlayerErased,
    PlayerRetired,
    VacationChanged,
)
from midgard_contracts.events.villages import VillageLost
from midgard_services.game.combat import (
    attack,
    claim,
    conquest,
    farm_lists,
    interception,
    protection,
    scouting,
    siege,
    yggdrasil,
)
from midgard_services.game.kernel.domain import Domain

_BEARING_ON_THE_HOLDER: Final = (
    GarrisonEnded,
    MemberJoined,
    MemberLeft,
    DiplomacyChanged,
    BanChanged,
    PlayerErased,
    PlayerRetired,
    VacationChanged,
)

DOMAIN: Final = Domain(
    orders={
        combat.Attack: attack.attack,
        combat.Raid: attack.raid,
        combat.Siege: siege.siege,
        combat.Scout: scouting.scout,
        combat.Intercept: interception.intercept,
        combat.Conquer: conquest.conquer,
        combat.SaveFarmList: farm_lists.save_farm_list,
        combat.SendFarmList: farm_lists.send_farm_list,
        combat.DeleteFarmList: farm_lists.delete_farm_list,
        ClaimOasis: claim.claim_oasis,
    },
    landings={
        "attack": attack.attack_lands,
        "raid": attack.attack_lands,
        "siege": siege.siege_lands,
        "scout": scouting.scouts_land,
        "intercept": interception.interception_lands,
        "claim_oasis": claim.claim_lands,
        "conquer": conquest.conquest_lands,
    },
    due={"victory": yggdrasil.win_round},
    sequels=(
        (BattleFought, protection.renew_aggression),
        (VillageLost, farm_lists.delete_with_village),
        *((event, yggdrasil.review_holder) for event in _BEARING_ON_THE_HOLDER),
    ),
)
