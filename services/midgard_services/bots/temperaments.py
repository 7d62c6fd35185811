"""How bots differ. A unit or a building that a ruleset lacks is passed over."""

from collections.abc import Mapping
from typing import Final, NamedTuple

from msgspec import Struct


class Milestone(NamedTuple):
    """Raise `building` to `level` once the fields' mean level is `fields`."""

    fields: int
    building: str
    level: int


class Temperament(Struct, frozen=True, kw_only=True):
    """`share` is its weight in a roster, and `army` the weight of each unit in its army.

    It spends `army_percent` of its income on units, until they eat `wheat_percent` of its wheat.
    It marches for up to `range_hours`, and counts its dead at `caution_percent` of their cost,
    and another player's at `spite_percent`.
    """

    name: str
    share: int
    longest_break_hours: int
    milestones: tuple[Milestone, ...]
    army: Mapping[str, int]
    army_percent: int
    wheat_percent: int
    range_hours: int
    caution_percent: int
    spite_percent: int = 0


BUILDER: Final = Temperament(
    name="builder",
    share=3,
    longest_break_hours=9,
    milestones=(
        Milestone(3, "great_hall", 3),
        Milestone(4, "wall", 1),
        Milestone(4, "great_hall", 5),
        Milestone(5, "barracks", 1),
        Milestone(6, "wall", 3),
        Milestone(6, "barracks", 5),
        Milestone(7, "market", 1),
        Milestone(8, "great_hall", 8),
        Milestone(9, "wall", 6),
        Milestone(9, "barracks", 7),
        Milestone(10, "great_hall", 10),
    ),
    army={"skjaldmaer": 6, "huskarl": 2, "bondi": 1},
    army_percent=8,
    wheat_percent=25,
    range_hours=3,
    caution_percent=200,
)

RAIDER: Final = Temperament(
    name="raider",
    share=2,
    longest_break_hours=6,
    milestones=(
        Milestone(2, "great_hall", 3),
        Milestone(3, "great_hall", 5),
        Milestone(4, "barracks", 1),
        Milestone(5, "barracks", 3),
        Milestone(5, "wall", 1),
        Milestone(7, "great_hall", 7),
        Milestone(7, "stable", 1),
        Milestone(8, "barracks", 5),
        Milestone(9, "stable", 3),
        Milestone(9, "wall", 4),
        Milestone(10, "great_hall", 10),
    ),
    army={"bondi": 5, "berserker": 2, "ulfhednar": 3},
    army_percent=25,
    wheat_percent=60,
    range_hours=6,
    caution_percent=50,
    spite_percent=40,
)

TEMPERAMENTS: Final = (BUILDER, RAIDER)
