"""What happened in a round, in a few figures."""

from msgspec import Struct

from midgard_contracts.events.combat import BattleFought, Force
from midgard_contracts.events.players import PlayerJoined
from midgard_contracts.records import Record


class Tally(Struct):
    """`commands` and `refusals` count players' orders, by type and by code."""

    records: int = 0
    hash: str = ""
    players: int = 0
    commands: dict[str, int] = {}
    refusals: dict[str, int] = {}
    npc_battles: int = 0
    player_battles: int = 0
    player_battles_with_losses_on_both_sides: int = 0
    loot: int = 0

    def count(self, record: Record) -> None:
        self.records, self.hash = record.position, record.hash
        if record.order and record.order.player:
            tag = str(record.order.command.__struct_config__.tag)
            self.commands[tag] = self.commands.get(tag, 0) + 1
            if refusal := record.refusal:
                self.refusals[refusal.code] = self.refusals.get(refusal.code, 0) + 1
        for event in record.events:
            if type(event) is BattleFought:
                self._count_battle(event)
            elif type(event) is PlayerJoined:
                self.players += 1

    def _count_battle(self, battle: BattleFought) -> None:
        self.loot += battle.loot.total() if battle.loot else 0
        self.npc_battles += battle.cell == "npc_village"
        if battle.defender:
            self.player_battles += 1
            if _bled(battle.attacker) and any(map(_bled, battle.defenders or ())):
                self.player_battles_with_losses_on_both_sides += 1


def _bled(force: Force) -> bool:
    return force.survivors != force.units
