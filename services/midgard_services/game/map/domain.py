"""The rules of the land."""

from typing import Final

from midgard_contracts.commands import map as land
from midgard_contracts.commands import villages
from midgard_contracts.events.combat import BattleFought
from midgard_services.game.kernel.domain import Domain
from midgard_services.game.map import idleness, oases, regrowth, settling, spawning, vacation

DOMAIN: Final = Domain(
    orders={
        land.JoinWorld: spawning.join_world,
        land.FoundVillage: settling.found_village,
        land.ReleaseOasis: oases.release_oasis,
        villages.StartVacation: vacation.start_vacation,
        villages.EndVacation: vacation.end_vacation,
    },
    landings={"found_village": settling.settlers_land},
    due={
        "idleness": idleness.idle_day_ends,
        "vacation": vacation.vacation_turns,
        "npc_regrowth": regrowth.guards_return,
        "oasis_regrowth": regrowth.animals_return,
    },
    sequels=[(BattleFought, regrowth.after_battle)],
)
