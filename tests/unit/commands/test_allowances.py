"""A day of one account's commands, through the real limits and the real resolver's decider."""

from itertools import count, cycle

import msgspec
import pytest
from structlog.testing import capture_logs

from midgard_contracts.commands import AnyCommand
from midgard_contracts.errors import ProblemError
from midgard_contracts.records import Order
from midgard_contracts.wire import OrderBatch
from midgard_services.commands.allowances import Allowances
from midgard_services.infra.accounts import Identity
from midgard_services.infra.bus import Stored
from midgard_services.infra.limits import DAY_S
from midgard_services.resolver.decider import Decider
from midgard_services.resolver.replica import Replica
from midgard_services.resolver.usage import UsageMeter
from tests.support.game_kit import Game, bare

LARGE = {"type": "describe_alliance", "description": "\U0001f6e1" * 10_000}
SMALL = {"type": "note_activity"}
STRANGER = 99


class Server:
    """`logged` is the bytes that players' commands have added to the two logs."""

    def __init__(self, processes=1):
        game = Game(**bare())
        self.player, self.other = game.join().player, game.join().player
        self.now_s = self.logged = 0
        self._services = cycle([Allowances(clock=lambda: self.now_s) for _ in range(processes)])
        self._decider, self._numbers = Decider(Replica(game.world), {}), count(2)

    def send(self, player, command, sitter=0):
        """The seconds to wait, or 0 if the command was logged."""
        service, size = next(self._services), len(msgspec.json.encode(command))
        sender = Identity("player", player, "Astrid", None, "", sitter)
        try:
            service.charge_request("main", sender, size)
            service.charge_orders("main", sender, 1, size)
        except ProblemError as error:
            return error.problem.retry_after_s
        data, outbox = self.decide(command, player=player, sitter=sitter, name="Astrid")
        self.logged += len(data) + sum(map(len, outbox.lines))
        service.note("main", *outbox.answers[0][1].usage)
        return 0

    def decide(self, command, **sender):
        number = next(self._numbers)
        order = Order(msgspec.convert(command, AnyCommand), key=f"{number:032}", **sender)
        data = msgspec.json.encode(OrderBatch([order], "reply"))
        list(self._decider.take(Stored(number, "", data, {}, self.now_s * 1_000_000, 0)))
        return data, self._decider.empty_outbox()

    def admin(self, type_, **fields):
        self.decide({"type": type_, **fields}, operator="odin")

    def flood_for_a_day(self, player, command):
        while self.now_s < DAY_S:
            self.now_s += min(self.send(player, command), 30)


@pytest.mark.parametrize("processes", [1, 3])
@pytest.mark.parametrize("is_paused", [False, True])
def test_an_account_adds_at_most_36_mb_a_day_through_any_number_of_processes(processes, is_paused):
    server = Server(processes)
    if is_paused:
        server.admin("pause_world")
    server.flood_for_a_day(server.player, LARGE)
    assert 30e6 < server.logged < 36e6
    assert server.send(server.other, LARGE) == 0


@pytest.mark.parametrize("command", [LARGE, SMALL], ids=["large", "small"])
@pytest.mark.parametrize("why", ["banned", "never joined", "round over"])
def test_an_account_that_is_shut_out_adds_next_to_nothing(why, command):
    server = Server()
    if why == "banned":
        server.admin("ban_player", player=server.player)
    if why == "round over":
        server.admin("end_round")
    server.flood_for_a_day(STRANGER if why == "never joined" else server.player, command)
    assert 0 < server.logged < 200_000


def test_one_command_after_a_ban_ends_gives_back_the_whole_allowance():
    server = Server()
    server.admin("ban_player", player=server.player)
    while not (wait_s := server.send(server.player, SMALL)):
        pass
    server.admin("unban_player", player=server.player)
    server.now_s += wait_s
    assert wait_s < 400
    assert {server.send(server.player, SMALL) for _ in range(100)} == {0}


def test_a_banned_sitter_does_not_use_up_the_owners_allowance():
    server = Server()
    server.admin("ban_player", player=server.other)
    assert any(server.send(server.player, SMALL, sitter=server.other) for _ in range(30))
    assert server.send(server.player, LARGE) == 0


def test_a_large_body_counts_as_many_commands():
    server = Server()
    assert [bool(server.send(server.player, LARGE)) for _ in range(6)] == [False] * 5 + [True]


def test_a_march_is_counted_against_its_sender_and_not_its_target():
    game = Game(**bare())
    ours, theirs = game.village(0, 10, resources=500, market=1), game.village(3, 14)
    sent = game.send(ours, "send_resources", x=3, y=14, resources={"wood": 10})
    game.land()
    arrival = next(each for each in game.records if each.due and each.due.kind == "arrival")

    def owed_s(player):
        meter, order = UsageMeter(), msgspec.structs.replace(sent.order, player=player)
        meter.count(arrival, 1_000_000)
        meter.count(msgspec.structs.replace(sent, order=order), 0)
        return meter.usage(game.world, order).owed_s

    assert (owed_s(ours.player), owed_s(theirs.player)) == (DAY_S // 30, 0)


@pytest.mark.parametrize("orders", [1, 30, 100])
@pytest.mark.parametrize("size", [2_500, 8_200, 22_100, 60_000])
def test_a_client_that_waits_as_long_as_it_is_told_gets_through(orders, size):
    now_s, refusals = 0, []
    service, sender = Allowances(clock=lambda: now_s), Identity("player", 7, "Astrid", None, "")
    for _ in range(200):
        for tries in range(10):
            try:
                service.charge_request("main", sender, size)
                service.charge_orders("main", sender, orders, size)
            except ProblemError as error:
                now_s += error.problem.retry_after_s
            else:
                refusals.append(tries)
                break
    assert len(refusals) == 200
    # The first refusal may come before the server has counted the orders.
    assert 1 <= max(refusals) <= 2


def test_the_operator_is_told_who_floods_the_log_but_is_not_flooded():
    server = Server()
    with capture_logs() as lines:
        server.flood_for_a_day(server.player, LARGE)
    told = [line for line in lines if line["event"] == "log_allowance_used_up"]
    assert {(line["world"], line["player"], line["name"]) for line in told} == {
        ("main", server.player, "Astrid")
    }
    assert 20 <= len(told) <= 25


@pytest.mark.parametrize(("weight", "at_once", "a_day"), [(1, "5", "30"), (4, "1.25", "7.5")])
def test_a_refusal_for_bytes_gives_both_figures_of_the_limit(weight, at_once, a_day):
    service, sender = Allowances(weight, lambda: 0), Identity("player", 7, "Astrid", None, "")
    with pytest.raises(ProblemError) as refusal:  # noqa: PT012
        for _ in range(100):
            service.charge_orders("main", sender, 1, 60_000)
    assert f"{at_once} MB at once to this log, and then {a_day} MB" in refusal.value.problem.detail
