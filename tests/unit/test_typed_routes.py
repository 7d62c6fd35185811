"""The routes for generated clients never answer a problem with a status of success."""

import json

import pytest

from midgard_contracts.errors import problem
from midgard_services.gateway import commands
from midgard_services.gateway.exchange import Call, refuse


@pytest.mark.parametrize(
    ("handler", "body"), [(commands.send_one_command, b"{}"), (commands.send_command_list, b" []")]
)
async def test_a_pending_command_is_an_error_that_says_when_to_ask_again(
    handler, body, monkeypatch
):
    async def pending(gateway, call):
        return refuse(problem("pending", "Ask again.", 1))

    monkeypatch.setattr(commands, "send_commands", pending)
    answer = await handler(None, Call({}, body=body))
    found = json.loads(answer.body)
    assert (answer.status, found["status"], found["code"]) == (503, 503, "pending")
    assert (b"retry-after", b"1") in answer.headers
