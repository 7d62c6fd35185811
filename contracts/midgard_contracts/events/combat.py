"""Events of battle."""

from typing import Literal

from msgspec import Struct

from midgard_contracts.events.base import Event
from midgard_contracts.values import CellKind, Mission, Resources, Units

Winner = Literal["attacker", "defender", "draw"]


class Force(Struct, frozen=True, omit_defaults=True, gc=False):
    """A stack in a battle, with its home `village`. Animals have neither player nor village."""

    player: int
    village: int
    units: Units
    survivors: Units


class Odds(Struct, frozen=True, omit_defaults=True, gc=False):
    """All that decides a battle besides its units. Morale needs a defending player."""

    wall: int = 0
    attacker_population: int = 0
    defender_population: int | None = None
    attack_bonus_percent: int = 0


class BattleFought(Event, frozen=True, tag="battle_fought"):
    """A battle at the village or oasis `target` of the player `defender`, or on the way.

    An attacker with no survivor is shown no `defenders`, `odds` or `winner`. Only the defender
    is shown what was `exposed`.
    """

    march: int
    mission: Mission
    x: int
    y: int
    cell: CellKind | None
    target: int
    defender: int
    attacker: Force
    defenders: tuple[Force, ...] | None = None
    odds: Odds | None = None
    winner: Winner | None = None
    exposed: Resources | None = None
    loot: Resources | None = None


CombatEvent = BattleFought
