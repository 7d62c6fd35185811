"""What the audit checks besides outcomes: books, receipts, admin actions and the order stream."""

import json
from contextlib import closing

import msgspec
import pytest

from midgard_contracts.commands.map import JoinWorld
from midgard_contracts.evolve import fold
from midgard_contracts.records import Order, Record
from midgard_contracts.ruleset.files import ruleset_from
from midgard_contracts.wire import OrderBatch
from midgard_projections.store.database import open_database
from midgard_projections.store.projection import Projection
from midgard_projections.store.writer import Writer, project
from midgard_services.game.genesis import creation_order
from midgard_services.infra.archive import write_archive
from midgard_services.infra.bus import Stored
from midgard_services.operations.audit import snapshots
from midgard_services.operations.audit.order_stream import check_orders
from midgard_services.operations.audit.replay import Replay
from midgard_services.operations.audit.report import OrdersChecked
from midgard_services.operations.audit.rows import check_rows, copy_database
from midgard_services.operations.errors import ToolError
from midgard_services.resolver.decider import Decider
from midgard_services.resolver.replica import Replica
from tests.support.game_kit import Game, bare
from tests.unit.operations.audit.test_tampering import RULES, fault_in, play
from tests.unit.operations.disputes.test_commands import ask, run


@pytest.fixture(scope="module")
def game():
    game = play(Game(**RULES))
    game.order({"type": "grant_units", "village": 5, "units": {"bondi": 1}}, operator="loki")
    game.admin("pause_world", reason="the disk is full")
    return game


def archived(tmp_path, lines):
    write_archive(tmp_path / "main.jsonl", "main", lines)
    return tmp_path / "main.jsonl"


def test_every_admin_action_is_listed_with_its_reason(game, tmp_path):
    path = archived(tmp_path, game.lines)
    actions = ask(path, "audit")["admin_actions"]
    given = [each.position for each in game.records if each.order and each.order.operator]
    assert [action["position"] for action in actions] == given
    assert [(a["operator"], a["reason"], a["refusal"]) for a in actions[-2:]] == [
        ("loki", "", "not_found"),
        ("operator", "the disk is full", None),
    ]
    text = run(path, "audit")
    assert '"operator" pause_world; reason "the disk is full"' in text
    assert game.world.seed not in text + json.dumps(actions)


def test_the_books_catch_what_the_rules_let_through(game, monkeypatch):
    records = [json.loads(line) for line in game.lines]

    def only_fold(replay, record, line):
        replay.world = fold(replay.world, record)

    monkeypatch.setattr(Replay, "check", only_fold)
    record, settled = next(
        (r, e) for r in records for e in r.get("events", ()) if e["type"] == "stock_settled"
    )
    settled["stock"]["iron"] += 1
    assert fault_in(records) == (record["position"], f"books[village {settled['id']}].iron")


def test_nothing_may_appear_without_an_entry(game, monkeypatch):
    check = Replay.check

    def conjuring(replay, record, line):
        check(replay, record, line)
        if record.position == len(game.lines):
            replay.world.site_at(0, 10).units["ram"] = 1

    monkeypatch.setattr(Replay, "check", conjuring)
    field = f'books[village {game.world.site_at(0, 10).id}]["ram"]'
    assert fault_in([json.loads(line) for line in game.lines]) == (len(game.lines), field)


def test_a_receipt_exposes_a_shortened_or_rewritten_log(game, tmp_path):
    last = game.records[-1]
    receipt = ("--expect", f"{last.position}:{last.hash.upper()}")
    assert ask(archived(tmp_path, game.lines), "audit", *receipt)["expectations_met"] == 1
    fault = ask(archived(tmp_path, game.lines[:-2]), "audit", *receipt, code=1)["fault"]
    assert fault["position"] == last.position - 1
    rewritten = play(Game(**RULES))
    rewritten.join(), rewritten.join()
    path = archived(tmp_path, rewritten.lines)
    assert ask(path, "audit")["verdict"] == "sound"
    fault = ask(path, "audit", *receipt, code=1)["fault"]
    assert (fault["position"], fault["field"]) == (last.position, "hash")
    with pytest.raises(ToolError, match="64 hex digits"):
        run(path, "audit", "--expect", "7:abc")


def test_an_audit_resumes_only_from_what_it_verified(game, tmp_path, monkeypatch):
    whole = ask(archived(tmp_path, game.lines), "audit")
    monkeypatch.setenv(snapshots.VARIABLE, str(tmp_path / "cache"))
    assert ask(archived(tmp_path, game.lines[:9]), "audit", "--resume")["resumed_from"] is None
    decided, check = [], Replay.check
    monkeypatch.setattr(Replay, "check", lambda s, r, ln: decided.append(r) or check(s, r, ln))
    path = archived(tmp_path, game.lines)
    assert ask(path, "audit", "--resume") == whole | {"resumed_from": 9}
    assert decided == game.records[9:]
    path.write_bytes(path.read_bytes().replace(b'"position":4,"epoch":1', b'"position":4'))
    fault = ask(path, "audit", "--resume", code=1)["fault"]
    assert (fault["position"], "line 5" in fault["detail"]) == (4, True)
    other = Game(**RULES)
    for _ in game.lines:
        other.join()
    assert ask(archived(tmp_path, other.lines), "audit", "--resume")["resumed_from"] is None


def stream(*batches):
    creation = creation_order(ruleset_from({"extends": "midgard", **bare()}), 1, "manual")
    bodies = (
        each if isinstance(each, bytes) else msgspec.json.encode(OrderBatch(each))
        for each in ([creation], *batches)
    )
    return [Stored(n, "", data, {}, 1_000 * n, 0) for n, data in enumerate(bodies, start=1)]


def resolved(messages):
    decider = Decider(Replica(), {})
    for message in messages:
        list(decider.take(message))
    return [msgspec.json.decode(line, type=Record) for line in decider.empty_outbox().lines]


def joins(player, **fields):
    return Order(JoinWorld(), player=player, key=f"key {player}", name="Astrid", **fields)


def test_records_match_the_order_stream_but_for_retries():
    listed = [joins(3, of=2), joins(3, index=1, of=2)]
    messages = stream([joins(1), joins(1), joins(2)], [], b"no batch", listed, listed, [joins(4)])
    checked = check_orders(resolved(messages[:-1]), messages, 1)
    assert checked == OrdersChecked(epoch=1, matched=6, retries=2, waiting=1)


@pytest.mark.parametrize(
    ("decided", "field"),
    [
        pytest.param([[], [joins(2)]], "place", id="dropped"),
        pytest.param([[joins(7)], [joins(2)]], "order.player", id="changed"),
        pytest.param([[joins(1), joins(7)], [joins(2)]], "place", id="invented"),
        pytest.param([b"junk", [joins(2)]], "order", id="called unreadable"),
    ],
)
def test_records_of_other_orders_are_a_fault(decided, field):
    fault = check_orders(resolved(stream(*decided)), stream([joins(1)], [joins(2)]), 1)
    assert fault.field == field


def test_an_order_cannot_be_backdated():
    messages = stream([joins(1)])
    records = resolved([messages[0], messages[1]._replace(wall_us=1_500)])
    assert check_orders(records, messages, 1).field == "wall_us"


def test_rows_that_are_being_written_are_held_to_the_log(game, tmp_path):
    live, copy, replayed = (tmp_path / f"{name}.duckdb" for name in ("live", "copy", "replayed"))
    project(game.lines, replayed)
    with closing(open_database(live)) as connection:
        projection, writer = Projection(), Writer(connection)
        for start in range(0, len(game.lines), 4):
            projection.fold(game.lines[start : start + 4])
            writer.write(projection.take())
        assert copy_database(live, copy) == game.world.head
        assert check_rows(copy, replayed, game.world.position).rows > len(game.lines)
        connection.execute("DELETE FROM internal.reports WHERE player_id = 2")
        copy_database(live, copy)
    fault = check_rows(copy, replayed, game.world.position)
    assert (fault.field, fault.found) == ("projection.reports", "nothing")
