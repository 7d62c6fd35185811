"""What a hold's owner sees, and the rows that analysts get. Nothing here is under fog."""

from typing import Final, Literal

from msgspec import Struct

from midgard_contracts.holds.events import BountyOutcome
from midgard_contracts.holds.rules import BountyKind

# The letters of `Picture.land`.
FOG: Final = "?"
OPEN: Final = "."
FOREST: Final = "f"
MARSH: Final = "m"
WATER: Final = "~"

HoldStatus = Literal["living", "won", "lost", "abandoned"]
Activity = Literal[
    "idle",
    "exploring",
    "patrolling",
    "fighting",
    "looting",
    "shopping",
    "repairing",
    "questing",
    "retreating",
    "resting",
]


class Thing(Struct, frozen=True, gc=False):
    """No two things in a hold share an id. Tile (0, 0) is the north-west corner."""

    id: int
    x: int
    y: int


class BuildingView(Thing, frozen=True):
    """The castle covers a circle of `radius`, and any other building a square."""

    kind: str
    radius: int
    level: int
    hp: int
    max_hp: int


class AdventurerView(Thing, frozen=True):
    """Traits are in percent. `xp` counts from the start of this level. Grade 0 is no gear."""

    kind: str
    level: int
    xp: int
    hp: int
    max_hp: int
    gold: int
    weapon: int
    armour: int
    greed: int
    glory: int
    safety: int
    curiosity: int
    activity: Activity
    home: int | None
    inside: int | None
    bounty: int | None


class EnemyView(Thing, frozen=True):
    kind: str
    hp: int
    max_hp: int


class StrongholdView(Thing, frozen=True):
    hp: int
    max_hp: int


class ChestView(Thing, frozen=True):
    pass


class BountyView(Thing, frozen=True):
    """It lies where its target was last seen."""

    kind: BountyKind
    target: int | None
    reward: int
    takers: tuple[int, ...]


class Picture(Struct, frozen=True):
    """The whole hold. `land[y][x]` is a tile's letter, and each list is in order of id.

    `next_wave_tick` is when a stronghold next sends enemies, or 0 once none stands.
    """

    tick: int
    status: HoldStatus
    gold: int
    strongholds_left: int
    skills: tuple[str, ...]
    land: tuple[str, ...]
    buildings: tuple[BuildingView, ...]
    adventurers: tuple[AdventurerView, ...]
    enemies: tuple[EnemyView, ...]
    strongholds: tuple[StrongholdView, ...]
    chests: tuple[ChestView, ...]
    bounties: tuple[BountyView, ...]
    next_wave_tick: int = 0


class Strip(Struct, frozen=True, gc=False):
    """The letters of the tiles from (x, y) eastwards."""

    x: int
    y: int
    tiles: str


class Changes(Struct, frozen=True, omit_defaults=True):
    """From one picture to a later one. What is left out is as it was.

    A thing that is new or has changed is given whole. `gone` has the ids that left the picture.
    """

    tick: int
    status: HoldStatus | None = None
    gold: int | None = None
    strongholds_left: int | None = None
    skills: tuple[str, ...] | None = None
    land: tuple[Strip, ...] = ()
    buildings: tuple[BuildingView, ...] = ()
    adventurers: tuple[AdventurerView, ...] = ()
    enemies: tuple[EnemyView, ...] = ()
    strongholds: tuple[StrongholdView, ...] = ()
    chests: tuple[ChestView, ...] = ()
    bounties: tuple[BountyView, ...] = ()
    gone: tuple[int, ...] = ()
    next_wave_tick: int | None = None


class PlacementCheck(Struct, frozen=True, omit_defaults=True):
    """If it is not valid, `code` and `detail` are the refusal that the command would get."""

    valid: bool
    code: str | None = None
    detail: str | None = None


class Pull(Struct, frozen=True, gc=False):
    """A bounty's pull on an adventurer. The signed terms add up to `total`; 10,000 stands for 1."""

    bounty: int
    reward: int
    fame: int
    danger: int
    curiosity: int
    distance: int
    hurt: int
    total: int


class Choice(Struct, frozen=True):
    """`prefers` has the strongest pull above `threshold`, and is `taken` at the next thought.

    `unable` says why an adventurer takes none, whatever the pull.
    """

    adventurer: int
    kind: str
    threshold: int
    pulls: tuple[Pull, ...]
    prefers: int | None
    taken: int | None
    unable: Literal["takes_no_bounties", "resting"] | None


class AdventurerRow(Struct, frozen=True, gc=False):
    """A living adventurer. Those who died are in the events."""

    id: int
    kind: str
    recruited_tick: int
    level: int
    xp: int
    hp: int
    max_hp: int
    gold: int
    weapon: int
    armour: int
    greed: int
    glory: int
    safety: int
    curiosity: int
    kills: int
    bounties_earned: int
    activity: Activity
    bounty: int | None


class BountyRow(Struct, frozen=True, gc=False):
    """`takers` counts those on it now or, once it is closed, those who were on it then."""

    id: int
    kind: BountyKind
    x: int
    y: int
    target: int | None
    reward: int
    posted_tick: int
    takers: int
    earners: int = 0
    closed_tick: int | None = None
    outcome: BountyOutcome | None = None


class HoldRow(Struct, frozen=True, gc=False):
    """`gold` is the treasury. With bounties and purses, it comes to `gold_in` less `gold_out`."""

    tick: int
    status: HoldStatus
    gold: int
    gold_in_bounties: int
    gold_in_purses: int
    gold_in: int
    gold_out: int
    castle_hp: int
    buildings: int
    adventurers: int
    adventurers_died: int
    enemies_slain: int
    strongholds_razed: int
    strongholds_left: int
    tiles_seen: int


class Summary(Struct, frozen=True):
    """`bounties` has the open ones, and those that closed last."""

    hold: HoldRow
    adventurers: tuple[AdventurerRow, ...]
    bounties: tuple[BountyRow, ...]
