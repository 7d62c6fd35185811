"""The rules of operators' commands."""

from collections.abc import Mapping
from typing import Final

from midgard_contracts.commands import admin
from midgard_services.game.admin import clockwork, grants, parking, rulesets, sanctions
from midgard_services.game.kernel.domain import Domain, OrderRule

# What still works once the round is over.
HOUSEKEEPING: Final[Mapping[type, OrderRule]] = {
    admin.CreateWorld: clockwork.create_again,
    admin.BeginEpoch: clockwork.begin_epoch,
    admin.ReviseRules: clockwork.revise_rules,
    admin.AdvanceClock: clockwork.advance_clock,
    admin.PauseWorld: clockwork.pause_world,
    admin.ResumeWorld: clockwork.resume_world,
    admin.SetSpeed: clockwork.set_speed,
    admin.ErasePlayer: sanctions.erase_player,
}

DOMAIN: Final = Domain(
    orders={
        **HOUSEKEEPING,
        admin.GrantVillage: grants.grant_village,
        admin.GrantResources: grants.grant_resources,
        admin.GrantUnits: grants.grant_units,
        admin.SetBuilding: grants.set_building,
        admin.TakeResources: sanctions.take_resources,
        admin.TakeUnits: sanctions.take_units,
        admin.BanPlayer: sanctions.ban_player,
        admin.UnbanPlayer: sanctions.unban_player,
        admin.ActivateRuleset: rulesets.activate_ruleset,
        admin.RetryDue: parking.retry_due,
    },
    due={"rate_review": rulesets.review_rates},
)
