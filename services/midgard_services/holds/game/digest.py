"""The digest of a hold's state, which its records carry as `state_hash`.

Neither version covers the rules, which never change, and whose tables may come in any order.
"""

from collections.abc import Callable
from functools import cache
from hashlib import sha256
from typing import Final

import msgspec
from msgspec import Struct
from msgspec.structs import fields

from midgard_contracts.added_fields import added_in, default_of
from midgard_contracts.holds.views import BountyRow
from midgard_contracts.revisions import FIRST_REVISION
from midgard_services.holds.game.entities import (
    Adventurer,
    Bounty,
    Building,
    Chest,
    Enemy,
    Stronghold,
)
from midgard_services.holds.game.state import Hold

VERSION: Final = 2

# Version 1 hashed every field in the order of its declaration. This is what release 1 declared,
# so the table never changes.
_BODY: Final = "id x y kind hp max_hp"
_WALKER: Final = f"{_BODY} path ready thinks_at target"
_VERSION_1_FIELDS: Final[dict[type, list[str]]] = {
    kind: names.split()
    for kind, names in {
        Hold: "seed terrain chart tick status gold gold_in gold_out last_id rolls skills"
        " strongholds buildings roads chests adventurers enemies bounties closed_bounties"
        " adventurers_died enemies_slain",
        Stronghold: f"{_BODY} waves",
        Building: f"{_BODY} radius placed_tick level housed waited",
        Chest: "id x y gold",
        Adventurer: f"{_WALKER} rolled_hp greed glory safety curiosity home recruited_tick level"
        " xp gold weapon armour activity spot inside bounty patrolled kills bounties_earned",
        Enemy: f"{_WALKER} lair",
        Bounty: "id x y kind target reward posted_tick workers",
        BountyRow: "id kind x y target reward posted_tick takers earners closed_tick outcome",
    }.items()
}


def state_hash(hold: Hold) -> str:
    """Version 1 for a hold at revision 1, and version 2 for any later one.

    Version 2 is canonical, as a world's digest is: keys are sorted, and a field is left out if it
    is at its default or is newer than the hold's revision.
    """
    if hold.revision == FIRST_REVISION:
        return sha256(msgspec.json.encode(_plain(hold, _version_1_fields))).hexdigest()

    def covered(value: Struct) -> list[str]:
        defaults = _defaults(type(value), hold.revision)
        return [name for name, default in defaults.items() if getattr(value, name) != default]

    text = msgspec.json.encode(_plain(hold, covered), order="sorted")
    return f"{VERSION}:{sha256(text).hexdigest()}"


def _version_1_fields(value: Struct) -> list[str]:
    return _VERSION_1_FIELDS[type(value)]


@cache
def _defaults(kind: type[Struct], revision: int) -> dict[str, object]:
    known = [field for field in fields(kind) if added_in(field) <= revision]
    return {f.name: default_of(f) for f in known if (kind, f.name) != (Hold, "rules")}


def _plain(value: object, covered: Callable[[Struct], list[str]]) -> object:
    if isinstance(value, Struct):
        return {name: _plain(getattr(value, name), covered) for name in covered(value)}
    if isinstance(value, dict):
        return {str(key): _plain(each, covered) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(each, covered) for each in value]
    return value
