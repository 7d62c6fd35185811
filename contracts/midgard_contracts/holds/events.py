"""What came of a command in a hold, and the milestones of its ticks. Its owner may see them all."""

from typing import Final, Literal

from msgspec import Struct

from midgard_contracts.holds.rules import BountyKind

TREASURY: Final = "treasury"

BountyOutcome = Literal["earned", "withdrawn", "building_fell", "unearned", "hold_over"]
GearSlot = Literal["weapon", "armour"]


class Transfer(Struct, frozen=True, gc=False):
    """A movement of gold.

    It is held by `treasury`, `bounty:ID` and `adventurer:ID`. It comes into the hold from
    `founding`, `market`, `chest`, `loot` and `plunder`, and leaves for `building`, `research`
    and `grave`.
    """

    source: str
    sink: str
    amount: int


class Happening(Struct, frozen=True, kw_only=True, tag_field="type", omit_defaults=True):
    """No gold moves but in an event's `gold`."""

    tick: int
    gold: tuple[Transfer, ...] = ()


class BuildingPlaced(Happening, frozen=True, tag="building_placed"):
    building: int
    kind: str
    x: int
    y: int


class BuildingImproved(Happening, frozen=True, tag="building_improved"):
    building: int
    level: int


class BuildingFell(Happening, frozen=True, tag="building_fell"):
    building: int
    kind: str


class MarketPaid(Happening, frozen=True, tag="market_paid"):
    building: int


class SkillResearched(Happening, frozen=True, tag="skill_researched"):
    skill: str


class BountyPosted(Happening, frozen=True, tag="bounty_posted"):
    bounty: int
    kind: BountyKind
    reward: int


class BountyRaised(Happening, frozen=True, tag="bounty_raised"):
    """`reward` is the new whole."""

    bounty: int
    reward: int


class BountyClosed(Happening, frozen=True, tag="bounty_closed"):
    bounty: int
    kind: BountyKind
    reward: int
    outcome: BountyOutcome
    earners: tuple[int, ...] = ()


class AdventurerRecruited(Happening, frozen=True, tag="adventurer_recruited"):
    adventurer: int
    kind: str
    home: int


class LevelGained(Happening, frozen=True, tag="level_gained"):
    adventurer: int
    level: int


class GearBought(Happening, frozen=True, tag="gear_bought"):
    adventurer: int
    slot: GearSlot
    grade: int


class ChestOpened(Happening, frozen=True, tag="chest_opened"):
    chest: int
    adventurer: int


class EnemySlain(Happening, frozen=True, tag="enemy_slain"):
    """By an adventurer. What a tower shoots leaves no loot, and is no milestone."""

    enemy: int
    kind: str
    adventurer: int


class AdventurerDied(Happening, frozen=True, tag="adventurer_died"):
    adventurer: int
    kind: str
    level: int


class StrongholdRazed(Happening, frozen=True, tag="stronghold_razed"):
    """Strongholds have the ids 1, 2, … in the ruleset's order. `left` still stand."""

    stronghold: int
    left: int


class HoldWon(Happening, frozen=True, tag="hold_won"):
    """The last stronghold fell."""


class HoldLost(Happening, frozen=True, tag="hold_lost"):
    """The castle fell."""


class HoldAbandoned(Happening, frozen=True, tag="hold_abandoned"):
    """It ended undecided, with its village or the round."""


HoldEvent = (
    BuildingPlaced
    | BuildingImproved
    | BuildingFell
    | MarketPaid
    | SkillResearched
    | BountyPosted
    | BountyRaised
    | BountyClosed
    | AdventurerRecruited
    | LevelGained
    | GearBought
    | ChestOpened
    | EnemySlain
    | AdventurerDied
    | StrongholdRazed
    | HoldWon
    | HoldLost
    | HoldAbandoned
)
