"""Events of battle."""

from typing import Literal

from msgspec import Struct

from midgard_contracts.events.base import Event, ReportEvent
from midgard_contracts.values import (
    CellKind,
    MarchRef,
    Mission,
    PlayerRef,
    Resources,
    ServerText,
    SiteRef,
    Units,
    VillageRef,
)

Winner = Literal["attacker", "defender", "draw"]


class Force(Struct, frozen=True, omit_defaults=True, gc=False):
    """A stack in a battle, with its home `village`. Animals have neither player nor village."""

    player: PlayerRef
    village: VillageRef
    units: Units
    survivors: Units


class Odds(Struct, frozen=True, omit_defaults=True, gc=False):
    """All that decides a battle besides its units. Morale needs a defending player."""

    wall: int = 0
    attacker_population: int = 0
    defender_population: int | None = None
    attack_bonus_percent: int = 0


class Bombardment(Struct, frozen=True, omit_defaults=True, gc=False):
    """A won siege's shot. It can `hit` if `roll`, from 0 to 99, is below `chance_percent`."""

    building: ServerText
    chance_percent: int
    roll: int
    hit: bool


class BattleFought(Event, frozen=True, tag="battle_fought"):
    """A battle at the village or oasis `target` of the player `defender`, or with their
    settler party `target` on its way, where there is no `cell`.

    An attacker with no survivor is shown no `defenders`, `odds` or `winner`. Only the defender
    is shown what was `exposed`.
    """

    march: MarchRef
    mission: Mission
    x: int
    y: int
    cell: CellKind | None
    target: SiteRef
    defender: PlayerRef
    attacker: Force
    defenders: tuple[Force, ...] | None = None
    odds: Odds | None = None
    winner: Winner | None = None
    exposed: Resources | None = None
    loot: Resources | None = None
    bombardment: Bombardment | None = None


class VillageScouted(ReportEvent, frozen=True, tag="village_scouted"):
    """What ravens saw in the village of `owner`. `units` are all that stand there, guests too."""

    march: MarchRef
    village: VillageRef
    owner: PlayerRef
    x: int
    y: int
    stock: Resources
    buildings: dict[str, tuple[int, ...]]
    units: Units


CombatEvent = BattleFought | VillageScouted
