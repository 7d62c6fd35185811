"""Each service takes exactly what the contracts tell the gateway to send it."""

from types import SimpleNamespace
from typing import get_args

import pytest

from midgard_contracts.commands import COMMANDS_OF
from midgard_contracts.quotes import SERVICE_OF_QUOTE
from midgard_contracts.wire import commands_subject, quotes_subject
from midgard_services.commands.catalogue import COMMAND_SERVICES, ROUTERS

each_service = pytest.mark.parametrize("name", sorted(COMMANDS_OF.keys() - {"holds"}))


def quotes_of(name):
    return {tag for tag, service in SERVICE_OF_QUOTE.items() if service == name}


@each_service
def test_a_service_lists_the_commands_and_quotes_of_its_contract(name):
    service, cure = COMMAND_SERVICES[name], f"Bring SERVICE in commands/{name}.py up to date."
    assert set(service.commands) == set(get_args(COMMANDS_OF[name])), cure
    assert {quote.__struct_config__.tag for quote in service.quotes} == quotes_of(name), cure


@each_service
def test_a_router_subscribes_to_the_subjects_of_its_contract(name):
    router = ROUTERS[name](SimpleNamespace(take_command=None, take_quote=None))
    subjects = [commands_subject("*", name)]
    subjects += [quotes_subject("*", name)] if quotes_of(name) else []
    subscribed = sorted((each.subject.template, each.queue) for each in router.subscribers)
    assert subscribed == [(subject, name) for subject in subjects]
