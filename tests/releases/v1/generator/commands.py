"""What the generators share: the release's command line, and a player for its holds."""

import json

import msgspec
from midgard_services.holds.game.sensible import sensible_command
from tests.command_line import midgard
from tests.served import OPERATOR_TOKEN

from midgard_contracts.holds.views import Picture


def run(*arguments):
    done = midgard(*arguments, MIDGARD_OPERATOR_TOKEN=OPERATOR_TOKEN, MIDGARD_CHECKPOINTS="off")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def answer(*arguments):
    return json.loads(run(*arguments, "--json"))


def in_hold(user, hold, type_, **fields):
    response = user.post({"type": type_, "hold": hold, **fields})
    assert response.is_success, response.text
    return response.json()


def picture_of(user, hold):
    return msgspec.convert(user.view(f"/holds/{hold}")["picture"], Picture)


def play_sensibly(user, hold, rules, turns, ticks):
    """On each turn, buy all that the release's scripted player wants, and let the hold run."""
    for _ in range(turns):
        while command := sensible_command(rules, hold, picture_of(user, hold)):
            if not user.post(msgspec.to_builtins(command)).is_success:
                break
        user.site.operator.send("step_hold", hold=hold, ticks=ticks)
