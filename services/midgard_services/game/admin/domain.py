"""The rules of operators' commands."""

from collections.abc import Mapping
from typing import Final

from midgard_contracts.commands import admin
from midgard_contracts.revisions import Change
from midgard_services.game.admin import (
    clockwork,
    grants,
    moderation,
    parking,
    rounds,
    rulesets,
    sanctions,
)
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
    admin.SkipOutage: clockwork.skip_outage,
    admin.ErasePlayer: moderation.erase_player,
    admin.RenamePlayer: moderation.rename_player,
    admin.SetVillageName: moderation.set_village_name,
    admin.SetAllianceName: moderation.set_alliance_name,
    admin.MutePlayer: moderation.mute_player,
    admin.UnmutePlayer: moderation.unmute_player,
    admin.NotePasswordReset: moderation.note_password_reset,
    admin.NoteStaffToken: moderation.only_note,
    admin.NoteLogKey: moderation.only_note,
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
        admin.BanPlayer: moderation.ban_player,
        admin.UnbanPlayer: moderation.unban_player,
        admin.BreakUpAlliance: moderation.break_up_alliance,
        admin.SetStart: rounds.set_start,
        admin.SetRegistration: rounds.set_registration,
        admin.SetInvitations: rounds.set_invitations,
        admin.EndRound: rounds.end_round,
        admin.ActivateRuleset: rulesets.activate_ruleset,
        admin.RetryDue: parking.retry_due,
    },
    due={"rate_review": rulesets.review_rates, "ban_end": moderation.lift_ban},
    migrations={Change.BANS_STOP_ALL: moderation.sideline_the_banned},
)
