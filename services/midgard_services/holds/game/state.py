"""The state of a hold."""

from functools import cached_property

from msgspec import Struct

from midgard_contracts.holds.events import HoldEvent
from midgard_contracts.holds.rules import HoldRules, Skill
from midgard_contracts.holds.views import BountyRow, HoldStatus
from midgard_contracts.revisions import FIRST_REVISION, Change
from midgard_services.game.kernel.dice import roll
from midgard_services.holds.game.entities import (
    Adventurer,
    Bounty,
    Building,
    Chest,
    Enemy,
    Placed,
    Stronghold,
)
from midgard_services.holds.game.paths import Ground, flow_towards, ground_of


class Hold(Struct, dict=True):
    """A tile is the number y * size + x, and `chart` is `terrain` with fog on it.

    Things are kept by id, in order of id, but roads by tile. Play depends on the fields alone,
    so a checkpoint needs no cached property.
    """

    rules: HoldRules
    seed: str
    terrain: bytes
    chart: bytearray
    tick: int = 0
    status: HoldStatus = "living"
    gold: int = 0
    gold_in: int = 0
    gold_out: int = 0
    last_id: int = 0
    rolls: int = 0
    skills: list[str] = []
    strongholds: dict[int, Stronghold] = {}
    buildings: dict[int, Building] = {}
    roads: dict[int, Building] = {}
    chests: dict[int, Chest] = {}
    adventurers: dict[int, Adventurer] = {}
    enemies: dict[int, Enemy] = {}
    bounties: dict[int, Bounty] = {}
    closed_bounties: list[BountyRow] = []
    adventurers_died: int = 0
    enemies_slain: int = 0
    # Release 1's checkpoints do not have this field.
    revision: int = FIRST_REVISION

    def has(self, change: Change) -> bool:
        """Whether the hold's revision of the rules includes this change."""
        return self.revision >= change.revision

    def new_id(self) -> int:
        self.last_id += 1
        return self.last_id

    def roll(self, least: int, most: int) -> int:
        self.rolls += 1
        return least + roll(self.seed, "hold", self.rolls, most - least + 1)

    def tile_of(self, thing: Placed) -> int:
        return thing.y * self.size + thing.x

    def foe(self, target: int) -> Enemy | Stronghold | None:
        return self.enemies.get(target) or self.strongholds.get(target)

    def known_skills(self) -> list[Skill]:
        return [self.rules.skills[name] for name in self.skills]

    def take_events(self) -> list[HoldEvent]:
        events = self.events.copy()
        self.events.clear()
        return events

    def roads_changed(self) -> None:
        vars(self).pop("ground", None)

    @cached_property
    def events(self) -> list[HoldEvent]:
        """Those of the command or tick in hand. It is empty in between."""
        return []

    @cached_property
    def surveyed(self) -> dict[int, int]:
        """How far fog has been lifted from a tile. It only saves doing so again."""
        return {}

    @cached_property
    def size(self) -> int:
        return self.rules.land.size

    @cached_property
    def castle(self) -> Building:
        """The first building. It stays, with no HP, when it has fallen."""
        return next(iter(self.buildings.values()))

    @cached_property
    def ground(self) -> Ground:
        return ground_of(self.rules.land, self.terrain, self.roads)

    @cached_property
    def way_to_castle(self) -> list[int]:
        """Each tile's next tile. Enemies do not go out of their way for a road."""
        return flow_towards(ground_of(self.rules.land, self.terrain, ()), self.tile_of(self.castle))
