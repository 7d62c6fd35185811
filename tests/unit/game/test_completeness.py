"""Every command, due thing and event has all the parts that it needs."""

from collections import Counter
from importlib import import_module
from pkgutil import walk_packages
from typing import get_args

import pytest
from msgspec import inspect

import midgard_contracts
from midgard_contracts.commands import COMMANDS_OF, SERVICE_OF, AnyCommand, ClientCommand
from midgard_contracts.commands.admin import OperatorCommand
from midgard_contracts.commands.base import Command
from midgard_contracts.events import AnyEvent
from midgard_contracts.events.base import DueKind, Event
from midgard_contracts.evolve import APPLY
from midgard_contracts.fields import Meaning, names_of
from midgard_contracts.holds.commands import HoldCommand
from midgard_contracts.quotes import SERVICE_OF_QUOTE, AnyQuote, Quote
from midgard_contracts.values import Mission
from midgard_contracts.visibility import HIDDEN, audience
from midgard_projections.store.database import script
from midgard_services.commands.catalogue import COMMAND_SERVICES
from midgard_services.game import rulebook
from midgard_services.holds.game import play

COMMANDS, EVENTS = get_args(AnyCommand), get_args(AnyEvent)


def tag(message):
    return message.__struct_config__.tag


def defined(base):
    """The subclasses in the contracts that have a tag of their own, and so are no mere bases."""
    modules = walk_packages(midgard_contracts.__path__, "midgard_contracts.")
    return {
        each
        for module in modules
        for each in vars(import_module(module.name)).values()
        if isinstance(each, type) and issubclass(each, base) and tag(each) != each.__name__
    }


@pytest.mark.parametrize(
    ("base", "union"), [(Command, AnyCommand), (Event, AnyEvent), (Quote, AnyQuote)]
)
def test_every_message_is_in_its_union(base, union):
    assert defined(base) == set(get_args(union)), "Add it to the union at the end of its module."


def test_every_command_has_a_rule():
    assert set(COMMANDS) == set(rulebook._ORDERS), "Add it to `orders` in its game/*/domain.py."


def test_every_command_in_a_hold_has_a_rule():
    assert set(get_args(HoldCommand)) == set(play._RULES), "Add it to holds/game/play.py."


def test_every_kind_of_due_thing_has_a_rule():
    assert set(get_args(DueKind)) == set(rulebook._DUE), "Add it to `due` in its game/*/domain.py."


def test_every_mission_has_a_rule_for_its_landing():
    # A withdrawal is on its way home from the start, so it never lands on a target.
    missions = set(get_args(Mission)) - {"withdraw"}
    assert missions == set(rulebook._LANDINGS), "Add it to `landings` in its game/*/domain.py."


def test_no_two_domains_answer_the_same_cause():
    causes = [key for d in rulebook._DOMAINS for key in (*d.orders, *d.landings, *d.due)]
    assert [cause for cause, count in Counter(causes).items() if count > 1] == []


def test_every_command_of_a_client_has_one_service():
    taken = [each for union in COMMANDS_OF.values() for each in get_args(union) or (union,)]
    assert Counter(taken) == Counter(get_args(ClientCommand)), "See COMMANDS_OF."
    # The holds service takes its commands in its own process.
    assert set(SERVICE_OF.values()) == {*COMMAND_SERVICES, "holds"}, "See commands/catalogue.py."


def test_a_command_with_no_service_is_one_that_the_server_gives():
    without = [command for command in COMMANDS if tag(command) not in SERVICE_OF]
    assert [command for command in without if not issubclass(command, OperatorCommand)] == []


def test_every_quote_is_answered_by_its_service():
    answered = {tag(q): name for name, service in COMMAND_SERVICES.items() for q in service.quotes}
    assert answered == SERVICE_OF_QUOTE
    assert set(answered) == set(map(tag, get_args(AnyQuote)))


def test_every_event_has_an_evolve():
    assert set(EVENTS) == set(APPLY), "Add it to `APPLY` in its module of midgard_contracts.evolve."


def example(shape):
    """A value in which every number is 1, and so every player is player 1."""
    match shape:
        case inspect.StructType():
            return shape.cls(**{field.name: example(field.type) for field in shape.fields})
        case inspect.UnionType() | inspect.Metadata():
            return example(shape.types[0] if isinstance(shape, inspect.UnionType) else shape.type)
        case inspect.VarTupleType():
            return (example(shape.item_type),)
        case inspect.LiteralType():
            return shape.values[0]
    return 1


def test_every_event_has_an_audience_or_is_declared_hidden():
    unseen = {each for each in EVENTS if not audience(example(inspect.type_info(each)))}

    assert unseen == set(HIDDEN), (
        "Derive it from OwnEvent, ReportEvent or PublicEvent, or else give it a place in"
        " `audience` or `HIDDEN` in midgard_contracts/visibility.py."
    )


@pytest.mark.parametrize("meaning", [Meaning.PLAYER_NAME, Meaning.VILLAGE_NAME])
def test_the_analysts_history_hides_every_name_that_an_erasure_covers(meaning):
    """SQL cannot read the declared types, so it lists the messages whose `name` it replaces."""
    named = [each for each in (*COMMANDS, *EVENTS) if names_of(each, meaning)]
    direct = [each for each in named if "name" in each.__struct_fields__]
    listed = [each for each in direct if f"'{tag(each)}'" in script("erasure")]

    assert named
    assert listed == named, "Replace the name in midgard_projections/sql/erasure.sql."
    assert {name for each in named for name in names_of(each, meaning)} == {"name"}
