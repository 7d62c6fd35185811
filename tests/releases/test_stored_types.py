"""The types in logs and digests change only in ways that leave released logs sound.

docs/changing-the-rules.md says what to do when one of these tests fails.
"""

import json
from pathlib import Path
from typing import Annotated

import pytest
from msgspec import NODEFAULT, Struct, defstruct
from msgspec.structs import fields

from midgard_contracts.added_fields import added_in, default_of
from midgard_contracts.fields import structs_in
from midgard_contracts.holds.records import HoldRecord, Opening, Seen
from midgard_contracts.records import Order, Record
from midgard_contracts.revisions import FIRST_REVISION, RULES_REVISION, Change, Since
from midgard_contracts.state.digest import record_digest, state_digest
from midgard_contracts.state.entities import Entity
from midgard_contracts.state.world import World
from midgard_contracts.values import Resources
from midgard_services.holds.game import Hold
from tests.support.game_kit import bare_game

RELEASES = [
    json.loads(path.read_bytes()) for path in sorted(Path(__file__).parent.glob("v*/types.json"))
]

# What a world was made with, and how it is being run. All the rest of it is the game's state.
NOT_DIGESTED = {"seed", "rules", "rules_revision", "reserved", "clock", "position", "hash"}
NOT_DIGESTED |= {"epoch", "place", "wall_us", "orders", "parked"}
DIGESTED = [field for field in fields(World) if field.name not in {*NOT_DIGESTED, "agenda"}]

STORED = structs_in(Record | HoldRecord | World | Hold)
# These go into the rules. An old record has the default, so a new field needs nothing more.
INPUTS = set(structs_in(Order | Opening | Seen))


def name_of(kind):
    return f"{kind.__module__}.{kind.__name__}"


def described(field):
    default = default_of(field)
    return field.name if default is NODEFAULT else f"{field.name}={default!r}"


def complaints_about(kind, released, revision):
    """How a type has strayed from its `released` fields."""
    old = released.split("; ") if released else []
    today = {described(field): field for field in fields(kind)}
    for each in old:
        if each not in today:
            yield f"{each} was released, so it must keep its name and its default"
        elif added_in(today[each]) > revision:
            yield f"{each} was released, so it cannot have a later Since"
    for each, field in today.items():
        if each in old or (kind, field.name) == (Hold, "revision"):
            continue
        if field.required:
            yield f"{each} is new, so it needs a default"
        elif kind not in INPUTS and added_in(field) <= revision:
            yield f"{each} is new, so it needs Annotated[..., Since({RULES_REVISION})]"


def complaints_about_digesting(kind):
    """msgspec leaves a default out only if it is the very same object, or an empty collection."""
    if not kind.__struct_config__.omit_defaults:
        yield "it needs omit_defaults=True"
    for field in fields(kind):
        if not (field.required or default_of(field) in (None, 0, "", (), [], {})):
            yield f"{field.name} must default to zero, False, None or empty"


@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release["revision"])
def test_a_released_type_keeps_its_fields_and_declares_each_new_one(release):
    today = {name_of(kind): kind for kind in STORED}
    assert release["types"].keys() - today.keys() == set()
    assert [
        f"{name}: {complaint}"
        for name, released in release["types"].items()
        for complaint in complaints_about(today[name], released, release["revision"])
    ] == []


def test_no_type_in_the_worlds_state_would_change_old_digests():
    kinds = {kind for field in DIGESTED for kind in structs_in(field.type)} - {Resources}
    assert [
        f"{name_of(kind)}: {complaint}"
        for kind in kinds
        for complaint in complaints_about_digesting(kind)
    ] == []
    # Its zeros are part of every released digest, and a fifth one would be too.
    assert Resources.__struct_fields__ == ("wood", "clay", "iron", "wheat")


@pytest.mark.parametrize("field", DIGESTED, ids=lambda field: field.name)
def test_every_part_of_the_worlds_state_is_digested(field):
    world = bare_game().world
    before = state_digest(world), record_digest(world, 1)
    world.parts.clear()

    # The first record's digest covers the ids that are multiples of 127.
    setattr(world, field.name, {127_000: Entity(127_000)})

    assert state_digest(world) != before[0]
    assert record_digest(world, 1) != before[1]


def test_since_is_only_on_what_the_rules_put_out():
    marked = [(k, f) for k in STORED for f in fields(k) if added_in(f) != FIRST_REVISION]
    assert [
        f"{name_of(kind)}.{field.name}"
        for kind, field in marked
        if kind in INPUTS or field.required or added_in(field) > RULES_REVISION
    ] == []


def test_every_change_belongs_to_a_revision_of_this_release():
    revisions = range(FIRST_REVISION + 1, RULES_REVISION + 1)
    assert [change for change in Change if change.revision not in revisions] == []


@pytest.mark.parametrize(
    ("field", "complaint"),
    [
        (("loot", int), "needs a default"),
        (("loot", int, 0), "needs Annotated[..., Since("),
        (("loot", Annotated[int, Since(2)] | None, None), "needs Annotated[..., Since("),
        (("village", int, 0), "must keep its name and its default"),
    ],
)
def test_a_careless_field_is_caught(field, complaint):
    careless = defstruct("Raided", list({"village": ("village", int), field[0]: field}.values()))
    assert complaint in next(complaints_about(careless, "village", 1))


def test_a_declared_field_passes():
    declared = defstruct("Raided", [("village", int), ("loot", Annotated[int, Since(2)], 0)])
    assert list(complaints_about(declared, "village", 1)) == []


def test_a_careless_state_type_is_caught():
    class Curse(Struct):
        strength: int = 1_000

    assert len(list(complaints_about_digesting(Curse))) == 2
