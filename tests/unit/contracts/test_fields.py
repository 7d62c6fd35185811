"""Text and ids are found by their declared types, and every command and event declares them."""

from collections import defaultdict
from typing import Annotated, get_args, get_origin

import pytest
from msgspec import Meta, Struct, field
from msgspec.structs import fields

from midgard_contracts.commands import AnyCommand
from midgard_contracts.events import AnyEvent
from midgard_contracts.fields import Meaning, declares, find, names_of, rewrite, structs_in
from midgard_contracts.quotes import AnyQuote
from midgard_contracts.ruleset.schema import Ruleset
from midgard_contracts.values import Amount, Army, Id, Kind, PlayerId, Text

# A ruleset is a file with checks of its own.
RULESET = structs_in(Ruleset)
SENT = [each for each in structs_in(AnyCommand | AnyQuote) if each not in RULESET]
EVENTS = [each for each in structs_in(AnyEvent) if each not in RULESET + SENT]
HELP = "Give these fields one of the types in midgard_contracts/values.py, such as Text or PlayerId"
ID_BOUNDS = get_args(Id)[1]


def is_bare(shape, keys=True):
    """Whether a type holds a string or an `Id` with no meaning. `keys` includes those of maps."""
    parts = get_args(shape)
    if get_origin(shape) is Annotated:
        if any(isinstance(part, Meaning) for part in parts):
            return False
        return ID_BOUNDS in parts or is_bare(parts[0], keys)
    if get_origin(shape) is dict and not keys:
        parts = parts[1:]
    return shape is str or any(is_bare(part, keys) for part in parts)


def bare_fields(structs, keys=True):
    return [f"{s.__name__}.{f.name}" for s in structs for f in fields(s) if is_bare(f.type, keys)]


def test_every_string_and_id_in_a_command_or_quote_is_declared():
    assert bare_fields(SENT) == [], HELP


def test_every_text_in_a_command_has_a_longest_length():
    unbounded = [
        f"{struct.__name__}.{each.name}"
        for struct in SENT
        for each in fields(struct)
        if declares(each.type, Meaning.TEXT)
        if not any(getattr(part, "max_length", None) for part in get_args(each.type))
    ]
    assert unbounded == [], "Give these fields a Meta(max_length=...)"


def test_every_string_in_an_event_is_declared():
    # The keys of an event's maps are kinds from the ruleset.
    assert bare_fields(EVENTS, keys=False) == [], HELP


@pytest.mark.parametrize(
    "shape",
    [str, Kind, Id, Id | None, Annotated[str, Meta(max_length=9)], list[str], dict[Kind, Amount]],
)
def test_an_undeclared_field_is_noticed(shape):
    assert is_bare(shape)


def test_a_number_in_an_event_is_declared_if_its_name_is_that_of_an_id():
    """An id and a count are both `int`, so only its name can show that one was forgotten."""
    ids = [meaning for meaning in Meaning if meaning.name.endswith("_ID")]
    ids.remove(Meaning.OTHER_ID)
    expected = defaultdict(set)
    for meaning in ids:
        for name in names_of(AnyEvent, meaning):
            expected[name].add(meaning)

    forgotten = [
        f"{struct.__name__}.{each.name}"
        for struct in EVENTS
        for each in fields(struct)
        if each.name in expected and not structs_in(each.type)
        if not any(declares(each.type, meaning) for meaning in expected[each.name])
    ]

    assert forgotten == [], HELP


class Banner(Struct, frozen=True):
    motto: Text
    bearer: PlayerId | None = None


class Parade(Struct, frozen=True):
    name: str
    banners: tuple[Banner, ...]
    units: Army
    cries: dict[PlayerId, list[Text]] = {}
    pair: tuple[PlayerId, int] = field(default=(7, 8), name="for")
    last: Banner | None = None


PARADE = Parade("kept", (Banner("a"), Banner("b", 5)), {"bondi": 1}, {6: ["c"]}, last=Banner("d"))


def test_values_are_found_at_any_depth_with_their_paths():
    assert find(PARADE, Meaning.TEXT) == [
        ("banners[0].motto", "a"),
        ("banners[1].motto", "b"),
        ("cries.6[0]", "c"),
        ("last.motto", "d"),
    ]
    assert find(PARADE, Meaning.PLAYER_ID) == [
        ("banners[1].bearer", 5),
        ("cries", 6),
        ("for[0]", 7),
    ]
    assert find(PARADE, Meaning.UNIT_KIND) == [("units", "bondi")]


def test_only_the_values_of_one_meaning_are_rewritten():
    loud = rewrite(PARADE, Meaning.TEXT, lambda text, path: text.upper())

    banners = Banner("A"), Banner("B", 5)
    assert loud == Parade("kept", banners, {"bondi": 1}, {6: ["C"]}, last=Banner("D"))
    assert rewrite(PARADE, Meaning.TEXT, lambda text, path: text.lower()) is PARADE


def test_a_type_that_cannot_be_searched_is_an_error_and_is_not_skipped():
    class Vague(Struct):
        motto: Text | int

    with pytest.raises(TypeError, match="Cannot look for TEXT"):
        find(Vague("a"), Meaning.TEXT)
