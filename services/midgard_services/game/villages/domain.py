"""The rules of villages."""

from typing import Final

from midgard_contracts.commands import villages
from midgard_contracts.events.world import RoundEnded, RoundWon
from midgard_services.game.kernel.domain import Domain
from midgard_services.game.villages import activity, building, founding, naming, training

DOMAIN: Final = Domain(
    orders={
        villages.UpgradeBuilding: building.upgrade_building,
        villages.CancelBuild: building.cancel_build,
        villages.TrainUnits: training.train_units,
        villages.DemolishBuilding: building.demolish_building,
        villages.CancelTraining: training.cancel_training,
        villages.DisbandUnits: training.disband_units,
        villages.RenameVillage: naming.rename_village,
        villages.NoteActivity: activity.note_activity,
    },
    due={
        "build": building.finish_build,
        "training": training.finish_units,
        "final_count": training.count_finally,
        "beginner_bonus": founding.end_beginner_bonus,
    },
    sequels=[(RoundWon, training.begin_final_count), (RoundEnded, training.begin_final_count)],
)
