"""A hold as plain rows, for analysts."""

from msgspec.structs import replace

from midgard_contracts.holds.views import AdventurerRow, HoldRow, Summary
from midgard_services.holds.game.bounties import bounty_row, takers_of
from midgard_services.holds.game.entities import Adventurer
from midgard_services.holds.game.fog import FOGGED
from midgard_services.holds.game.state import Hold


def summary(hold: Hold) -> Summary:
    still_open = [bounty_row(one, len(takers_of(hold, one))) for one in hold.bounties.values()]
    return Summary(
        _hold_row(hold),
        tuple(map(_adventurer_row, hold.adventurers.values())),
        tuple(sorted(hold.closed_bounties + still_open, key=lambda row: row.id)),
    )


def _hold_row(hold: Hold) -> HoldRow:
    return HoldRow(
        tick=hold.tick,
        status=hold.status,
        gold=hold.gold,
        gold_in_bounties=sum(bounty.reward for bounty in hold.bounties.values()),
        gold_in_purses=sum(adventurer.gold for adventurer in hold.adventurers.values()),
        gold_in=hold.gold_in,
        gold_out=hold.gold_out,
        castle_hp=hold.castle.hp,
        buildings=len(hold.buildings) - 1 + len(hold.roads),
        adventurers=len(hold.adventurers),
        adventurers_died=hold.adventurers_died,
        enemies_slain=hold.enemies_slain,
        strongholds_razed=len(hold.rules.strongholds) - len(hold.strongholds),
        strongholds_left=len(hold.strongholds),
        tiles_seen=len(hold.chart) - hold.chart.count(FOGGED),
    )


def _adventurer_row(adventurer: Adventurer) -> AdventurerRow:
    columns = {name: getattr(adventurer, name) for name in AdventurerRow.__struct_fields__}
    return replace(AdventurerRow(**columns), bounty=adventurer.bounty or None)
