"""How bots differ. A unit or a building that a ruleset lacks is passed over."""

from collections.abc import Mapping
from typing import Final, NamedTuple

from msgspec import Struct
from msgspec.structs import replace


class Milestone(NamedTuple):
    """Raise `building` to `level` once the fields' mean level is `fields`."""

    fields: int
    building: str
    level: int


class Temperament(Struct, frozen=True, kw_only=True):
    """`share` is its weight in a roster, and `army` the weight of each unit in its army.

    It spends `army_percent` of its income on units, until they eat `wheat_percent` of its wheat.
    Its first village also keeps the fixed numbers of its `corps`. It marches for up to
    `range_hours`, and counts its dead at `caution_percent` of their cost, and another player's at
    `spite_percent`. Once its fields' mean level is `settles_at`, it founds up to `villages`.
    Where the rules allow it, it takes `conquests` more by force, and where sieges do lasting
    damage its corps grows to the numbers of `siege_train`. One that `farms` keeps a farm list.
    It plays for `quits_after_days`, from the least to the most, or else to the end.
    """

    name: str
    share: int
    longest_break_hours: int
    milestones: tuple[Milestone, ...]
    army: Mapping[str, int]
    corps: Mapping[str, int]
    army_percent: int
    wheat_percent: int
    range_hours: int
    caution_percent: int
    spite_percent: int = 0
    villages: int = 2
    settles_at: int = 10
    conquests: int = 0
    siege_train: Mapping[str, int] = {}
    farms: bool = False
    leads: bool = False
    overreaches: bool = False
    quits_after_days: tuple[int, int] | None = None


BUILDER: Final = Temperament(
    name="builder",
    share=3,
    longest_break_hours=10,
    milestones=(
        Milestone(3, "great_hall", 3),
        Milestone(4, "wall", 1),
        Milestone(4, "great_hall", 5),
        Milestone(5, "barracks", 1),
        Milestone(5, "market", 1),
        Milestone(6, "wall", 3),
        Milestone(6, "barracks", 5),
        Milestone(7, "hero_mansion", 10),
        Milestone(8, "great_hall", 8),
        Milestone(8, "market", 5),
        Milestone(9, "wall", 6),
        Milestone(9, "barracks", 7),
        Milestone(10, "great_hall", 10),
        Milestone(10, "hero_mansion", 15),
    ),
    army={"skjaldmaer": 5, "huskarl": 3, "bondi": 2},
    corps={"hero": 1},
    army_percent=8,
    wheat_percent=15,
    range_hours=3,
    caution_percent=200,
)

RAIDER: Final = Temperament(
    name="raider",
    share=2,
    longest_break_hours=7,
    milestones=(
        Milestone(2, "great_hall", 3),
        Milestone(3, "great_hall", 5),
        Milestone(4, "barracks", 1),
        Milestone(5, "barracks", 3),
        Milestone(5, "wall", 1),
        Milestone(7, "great_hall", 7),
        Milestone(7, "stable", 1),
        Milestone(7, "market", 2),
        Milestone(8, "barracks", 5),
        Milestone(8, "hero_mansion", 10),
        Milestone(9, "stable", 3),
        Milestone(9, "wall", 4),
        Milestone(10, "great_hall", 10),
    ),
    army={"bondi": 3, "berserker": 2, "ulfhednar": 4},
    corps={"hero": 1, "raven": 6},
    army_percent=25,
    wheat_percent=45,
    range_hours=6,
    caution_percent=50,
    spite_percent=40,
    farms=True,
)

WARLORD: Final = Temperament(
    name="warlord",
    share=2,
    longest_break_hours=8,
    milestones=(
        Milestone(3, "great_hall", 5),
        Milestone(4, "barracks", 1),
        Milestone(5, "barracks", 3),
        Milestone(6, "wall", 2),
        Milestone(7, "great_hall", 7),
        Milestone(7, "stable", 1),
        Milestone(7, "hero_mansion", 10),
        Milestone(8, "barracks", 5),
        Milestone(8, "great_hall", 10),
        Milestone(8, "market", 3),
        Milestone(9, "workshop", 5),
        Milestone(9, "wall", 5),
        Milestone(10, "barracks", 8),
        Milestone(10, "hero_mansion", 15),
    ),
    army={"bondi": 1, "berserker": 6, "ulfhednar": 2},
    corps={"hero": 1, "raven": 12, "catapult": 12, "ram": 20},
    army_percent=30,
    wheat_percent=80,
    range_hours=4,
    caution_percent=100,
    spite_percent=70,
    conquests=2,
    siege_train={"catapult": 70},
    leads=True,
    overreaches=True,
)

SETTLER: Final = Temperament(
    name="settler",
    share=2,
    longest_break_hours=9,
    milestones=(
        Milestone(3, "great_hall", 3),
        Milestone(4, "great_hall", 5),
        Milestone(5, "barracks", 1),
        Milestone(6, "wall", 2),
        Milestone(6, "market", 2),
        Milestone(7, "great_hall", 8),
        Milestone(7, "barracks", 5),
        Milestone(8, "hero_mansion", 10),
        Milestone(8, "great_hall", 10),
        Milestone(9, "market", 7),
    ),
    army={"skjaldmaer": 3, "bondi": 2},
    corps={"hero": 1},
    army_percent=6,
    wheat_percent=10,
    range_hours=2,
    caution_percent=200,
    villages=4,
    settles_at=9,
)

QUITTER: Final = replace(BUILDER, name="quitter", share=1, quits_after_days=(3, 12))

TEMPERAMENTS: Final = (WARLORD, BUILDER, RAIDER, SETTLER, QUITTER)
