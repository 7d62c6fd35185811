"""A sealed log of chosen events, for testing what reads logs apart from the rules."""

from msgspec.structs import replace

from midgard_contracts.chain import EMPTY, seal
from midgard_contracts.commands.admin import CreateWorld
from midgard_contracts.events.books import UnitsMoved
from midgard_contracts.events.combat import BattleFought, Force, Odds
from midgard_contracts.events.marches import MarchStarted
from midgard_contracts.events.players import PlayerJoined
from midgard_contracts.events.villages import EconomyChanged, VillageFounded
from midgard_contracts.events.world import NpcPlan, OasisPlan, WorldCreated
from midgard_contracts.evolve import fold
from midgard_contracts.geometry import Grid
from midgard_contracts.records import WORLD_LOG, Order, Record
from midgard_contracts.ruleset.files import load_ruleset
from midgard_contracts.ruleset.schema import MapRules, Zone
from midgard_contracts.values import NOTHING, Resources

SEED, SALT, KEY = "5eed" * 16, "5a17" * 8, "d16e57" * 5
OASIS, NPC, RESERVED = (2, 3), (-4, 1), (6, 6)
GRID = Grid(10)
ZONES = {"centre": Zone(0, 0, 0, 3), "inner": Zone(0, 0, 0, 9), "rim": Zone(0, 0, 0)}
RULES = replace(load_ruleset("midgard"), map=MapRules(GRID.radius, ZONES, ("inner",), 0))


def village_of(player):
    return 2_000_000 + player


class ScriptedLog:
    """A small world with one oasis, one NPC village and Yggdrasil."""

    def __init__(self, clock="manual", seed=SEED):
        self.lines = []
        self.world = None
        npc = NpcPlan(1, {"huskarl": 2}, 0, NOTHING, Resources.each(800))
        created = WorldCreated(
            seed=seed,
            ruleset=RULES,
            rules_revision=1,
            clock=clock,
            speed_thousandths=1_000,
            oases=(OasisPlan(GRID.tile(*OASIS), "forest", {"wolf": 3}),),
            oasis_stock=NOTHING,
            tiers=(npc,),
            npc_villages={GRID.tile(*NPC): 1},
            yggdrasil=npc,
            reserved={"inner": (GRID.tile(*RESERVED),)},
        )
        self.add(created, order=Order(CreateWorld(seed, RULES, clock, 1_000), key=KEY))

    def add(self, *events, order=None):
        """One record, a second after the last. Gives its position."""
        head = self.world.head if self.world else EMPTY
        at_ms = head.position * 1_000
        record = Record(
            log=WORLD_LOG,
            position=head.position + 1,
            epoch=1,
            at_ms=at_ms,
            wall_us=at_ms * 1_000,
            salt=SALT,
            order=order,
            events=events,
        )
        record, line = seal(record, head.hash)
        self.world = fold(self.world, record)
        self.lines.append(line)
        return record.position

    def join(self, player, x, y, population=10, name=None):
        village = village_of(player)
        return self.add(
            PlayerJoined(player, name or f"Player {player}", 0, 0, 0),
            VillageFounded(player, village, f"Home {player}", x, y, {"woodcutter": (1,)}, True),
            EconomyChanged(player, village, Resources.each(3_600), Resources.each(800), population),
        )

    def march(self, march, player, mission, cell, arrives_ms):
        home, target = self.world.villages[village_of(player)], self.world.site_at(*cell)
        watcher, target_id = (target.player, target.id) if target else (0, 0)
        route = (home.id, home.x, home.y, *cell, arrives_ms, target_id)
        return self.add(
            MarchStarted(player, march, mission, watcher, *route),
            UnitsMoved((player,), "operator", 0, "march", march, {"huskarl": 5}),
        )

    def battle(self, attacker, defender, survivors):
        target = self.world.villages[village_of(defender)]
        return self.add(
            BattleFought(
                *(1, "raid", target.x, target.y, "player_village", target.id, defender),
                attacker=Force(attacker, village_of(attacker), {"huskarl": 5}, survivors),
                defenders=(Force(defender, target.id, {"huskarl": 9}, {"huskarl": 7}),),
                odds=Odds(),
                winner="attacker" if survivors else "defender",
                exposed=Resources.each(50),
                loot=Resources.each(10 if survivors else 0),
            )
        )
