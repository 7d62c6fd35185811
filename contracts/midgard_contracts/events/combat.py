"""Events of battle."""

from typing import Annotated, Literal

from msgspec import Struct

from midgard_contracts.events.base import Event, PublicEvent, ReportEvent
from midgard_contracts.revisions import Since
from midgard_contracts.values import (
    AllianceRef,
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

    @property
    def dead(self) -> Units:
        left = self.survivors
        return {kind: dead for kind, n in self.units.items() if (dead := n - left.get(kind, 0))}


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


class Damage(Struct, frozen=True, omit_defaults=True, gc=False):
    """What rams or catapults did. `hundredths` is their damage, of which level L takes 100 L."""

    building: ServerText
    engines: int
    hundredths: int
    level_before: int
    level_after: int


class BattleFought(Event, frozen=True, tag="battle_fought"):
    """A battle at the village or oasis `target` of the player `defender`, or with their
    settler party `target` on its way, where there is no `cell`.

    An attacker with no survivor is shown no `defenders`, `odds`, `winner` or `damage`. Only the
    defender is shown what was `exposed`.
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
    damage: Annotated[tuple[Damage, ...], Since(2)] = ()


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


class LoyaltySwayed(ReportEvent, frozen=True, tag="loyalty_swayed"):
    """Chieftains spoke in a village, and each took its roll from its loyalty. Both sides get this.

    There are no `rolls` if the building `barred_by` still stood. `taken` says that none is left.
    """

    march: MarchRef
    attacker: PlayerRef
    defender: PlayerRef
    village: VillageRef
    x: int
    y: int
    rolls: tuple[int, ...]
    before: int
    after: int
    taken: bool = False
    barred_by: ServerText = ""


class VillageConquered(ReportEvent, frozen=True, tag="village_conquered"):
    """The village is now `player`'s. Everyone sees the `village_lost` that comes before this."""

    village: VillageRef
    x: int
    y: int
    taken_from: PlayerRef


class YggdrasilHeld(PublicEvent, frozen=True, tag="yggdrasil_held"):
    """`player` holds Yggdrasil for `alliance`, or alone. Their side wins at `wins_at_ms`."""

    player: PlayerRef
    alliance: AllianceRef
    wins_at_ms: int


class YggdrasilAbandoned(PublicEvent, frozen=True, tag="yggdrasil_abandoned"):
    """Its garrison is empty, so nobody holds it and its guard grows again."""


CombatEvent = (
    BattleFought
    | VillageScouted
    | LoyaltySwayed
    | VillageConquered
    | YggdrasilHeld
    | YggdrasilAbandoned
)
