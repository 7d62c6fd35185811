"""The audit: an honest log passes, and each kind of tampering fails at its position."""

import json
from hashlib import sha256

import pytest
from typer import Typer
from typer.testing import CliRunner

from midgard_contracts.chain import EMPTY, UnreadableError
from midgard_contracts.commands.admin import BeginEpoch, ReviseRules
from midgard_contracts.commands.villages import RenameVillage
from midgard_contracts.records import Order
from midgard_contracts.state.digest import state_digest
from midgard_services.cli.audit import audit
from midgard_services.game import rulebook
from midgard_services.infra.archive import write_archive
from midgard_services.operations.audit import audit_logs
from tests.support.game_kit import Game, bare

RULES = bare() | {"fair_play": {"protected_under_population": 0}}


def play(game):
    ours = game.village(0, 10, units={"bondi": 20})
    theirs = game.village(3, 14, units={"bondi": 5})
    game.send(ours, "raid", x=theirs.x, y=theirs.y, units={"bondi": 20})
    game.refusal(ours, "raid", x=theirs.x, y=theirs.y, units={"bondi": 20})
    game.land()
    game.land()
    game.send(ours, "rename_village", name="Birka")
    return game


@pytest.fixture(scope="module")
def game():
    return play(Game(**RULES))


@pytest.fixture
def records(game):
    return [json.loads(line) for line in game.lines]


@pytest.fixture
def run(tmp_path):
    """Audit stored lines with the command, after `change` has had the archive's lines."""

    def run(lines, change=lambda lines: None, options=("--json",)):
        path = tmp_path / "main.jsonl"
        write_archive(path, "main", lines)
        archived = path.read_bytes().splitlines(keepends=True)
        change(archived)
        path.write_bytes(b"".join(archived))
        app = Typer()
        app.command()(audit)
        result = CliRunner().invoke(app, ["--log", str(path), *options], catch_exceptions=False)
        return result.exit_code, json.loads(result.stdout) if options else result.stdout

    return run


def forge(records, separators=(",", ":")):
    """Stored lines with a sound chain, made by the documented recipe alone."""
    lines, previous = [], EMPTY.hash
    for position, record in enumerate(records, start=1):
        body = {name: value for name, value in record.items() if name != "hash"}
        span = json.dumps(body | {"position": position}, separators=separators)[1:]
        previous = sha256((previous + span).encode()).hexdigest()
        lines.append(f'{{"hash":"{previous}",{span}'.encode())
    return lines


def report_on(lines):
    return audit_logs(("world", line) for line in lines)


def fault_in(records):
    fault = report_on(forge(records)).fault
    return fault.position, fault.field


def first(records, field):
    return next(record for record in records if field in record)


def test_an_honest_log_is_sound(game, run):
    code, report = run(game.lines)
    assert (code, report["verdict"], report["fault"]) == (0, "sound", None)
    assert report["records"] == len(game.records)
    assert report["events"] == sum(len(record.events) for record in game.records)
    assert report["head"] == {"position": game.world.position, "hash": game.world.hash}
    assert report["state_digest"] == state_digest(game.world)
    assert state_digest(game.world) in run(game.lines, options=())[1]


def test_a_wall_clock_with_a_pause_and_a_new_epoch_is_sound():
    game = Game(clock="wall", speed=3_600_000, **RULES)
    ours = game.village(0, 10, units={"bondi": 20})
    game.village(3, 14)
    game.send(ours, "raid", x=3, y=14, units={"bondi": 20})
    for command in ("pause_world", "resume_world"):
        game.wall_us += 123_457
        game.admin(command)
    game.keep(game.engine.tick(60_000_000))
    game.keep(game.engine.submit(Order(BeginEpoch(2), operator="midgard"), 70_000_000, (1, 0)))
    assert game.events("battle_fought")
    assert report_on(game.lines).verdict == "sound"


def other_digit(line, index):
    return line[:index] + (b"2" if line[index : index + 1] == b"1" else b"1") + line[index + 1 :]


def change_digit(number, after):
    def change(lines):
        lines[number] = other_digit(lines[number], lines[number].index(after) + len(after))

    return change


@pytest.mark.parametrize(
    ("change", "position"),
    [
        pytest.param(change_digit(5, b'"at_ms":'), 5, id="digit in the body"),
        pytest.param(change_digit(5, b'"hash":"'), 5, id="digit in the hash"),
        pytest.param(change_digit(5, b'"log":"'), 5, id="the log's name"),
        pytest.param(change_digit(-1, b'"hash":"'), -1, id="digit in the trailer"),
        pytest.param(lambda lines: lines.pop(0), 1, id="no header"),
        pytest.param(lambda lines: lines.pop(1), 1, id="no first record"),
        pytest.param(lambda lines: lines.pop(6), 6, id="no middle record"),
        pytest.param(lambda lines: lines.pop(-2), -1, id="no last record"),
        pytest.param(lambda lines: lines.pop(), 0, id="no trailer"),
        pytest.param(lambda lines: lines.insert(4, lines.pop(5)), 4, id="swapped"),
        pytest.param(lambda lines: lines.insert(4, lines[4]), 5, id="duplicated"),
    ],
)
def test_an_edited_archive_fails_at_the_edit(game, run, change, position):
    """A position under 1 counts back from the one after the last record."""
    code, report = run(game.lines, change)
    expected = position if position > 0 else len(game.lines) + 1 + position
    assert (code, report["fault"]["position"], report["state_digest"]) == (1, expected, None)


def test_a_forged_outcome_is_named_with_both_values(records, run):
    record = first(records, "due")
    index, battle = next(
        each for each in enumerate(record["events"]) if each[1]["type"] == "battle_fought"
    )
    battle["winner"] = "defender"
    code, text = run(forge(records), options=())
    assert code == 1
    assert text.splitlines()[:4] == [
        f"Fault at position {record['position']}",
        f"  field         events[{index}].winner",
        '  expected      "attacker"',
        '  found         "defender"',
    ]


@pytest.mark.parametrize(
    ("having", "changes", "field"),
    [
        ("due", {"salt": "00"}, "salt"),
        ("due", {"epoch": 2}, "epoch"),
        ("due", {"events": []}, "events[0]"),
        ("due", {"at_ms": 10**9}, "at_ms"),
        ("due", {"at_ms": 1}, "due"),
        ("due", {"due": {"kind": "arrival", "subject": 7}}, "due.subject"),
        ("due", {"due": None}, "order"),
        ("due", {"failure": "KeyError()"}, "events[0]"),
        ("due", {"events": "many"}, "record"),
        ("refusal", {"at_ms": 5}, "at_ms"),
        ("refusal", {"place": [1, 0]}, "place"),
        ("refusal", {"refusal": None}, "refusal"),
        ("refusal", {"refusal": {"code": "queue_full", "detail": ""}}, "refusal.code"),
        ("digest", {"digest": "1:00"}, "digest"),
        ("digest", {"digest": None}, "digest"),
        ("digest", {"order": None}, "order"),
    ],
)
def test_a_forged_field_is_a_fault(records, having, changes, field):
    record = first(records, having)
    record |= changes
    assert fault_in(records) == (record["position"], field)


def test_the_map_must_follow_from_the_seed(records):
    records[0]["events"][0]["reserved"]["mid"][3] += 1
    assert fault_in(records) == (1, 'events[0].reserved["mid"][3]')


def test_a_due_thing_cannot_be_skipped(records):
    due = first(records, "due")
    records.remove(due)
    assert fault_in(records) == (due["position"], "due")


def test_a_due_thing_cannot_run_ahead_of_a_manual_clock():
    game = Game(**RULES)
    ours = game.village(0, 10, units={"bondi": 20})
    game.village(3, 14)
    game.send(ours, "raid", x=3, y=14, units={"bondi": 20})
    game.keep(game.engine.run_due(game.engine.next_due_ms(), 0))
    order = game.send(ours, "rename_village", name="Birka")
    fault = report_on(game.lines).fault
    assert (fault.position, fault.field) == (order.position, "order")


def test_another_encoding_and_wording_of_the_same_values_is_sound(game, records):
    first(records, "refusal")["refusal"]["detail"] = "Not enough."
    report = report_on(forge([{"failure": None} | each for each in records], (", ", ": ")))
    assert (report.verdict, report.state_digest) == ("sound", state_digest(game.world))
    assert report.head.hash != game.world.hash


def test_a_log_is_sound_across_a_change_of_revision(run):
    game = play(Game(revision=1, **RULES))
    game.revise()
    game.join()
    code, report = run(game.lines)
    assert (code, report["undecided_records"]) == (0, 0)
    assert report["state_digest"] == state_digest(game.world)


def test_a_log_cannot_go_back_to_an_older_revision():
    game = Game(**RULES)
    game.keep(game.engine.submit(Order(ReviseRules(1), operator="midgard"), 0))
    records = [json.loads(line) for line in game.lines]
    del records[1]["refusal"]
    records[1]["events"] = [{"type": "rules_revised", "revision": 1}]
    assert fault_in(records) == (2, "refusal")


def test_a_log_of_a_newer_revision_gets_no_verdict(records):
    records[2]["events"] = [{"type": "rules_revised", "revision": 3}]
    with pytest.raises(UnreadableError, match=r"position 3: .* needs revision 3 of the rules"):
        report_on(forge(records))
    records[0]["events"][0]["rules_revision"] = 3
    with pytest.raises(UnreadableError, match=r"position 1: .* needs revision 3 of the rules"):
        report_on(forge(records))


def test_the_first_record_cannot_name_another_revision_than_its_order(records):
    records[0]["events"][0]["rules_revision"] = 1
    assert fault_in(records) == (1, "events[0].rules_revision")


def test_a_digest_of_another_version_is_not_passed(records):
    records[0]["digest"] = "2:00"
    assert report_on(forge(records)).verdict == "not_decided_again"


def test_a_failure_is_sound_only_if_it_fails_again(run, monkeypatch):
    game = Game(**RULES)
    village = game.join()
    game.engine.failures = {3: "KeyError(7)"}
    game.ask(village, "rename_village", name="Birka")
    game.join()
    code, report = run(game.lines)
    assert (code, report["not_decided_again"][0]["first"]) == (3, 3)

    monkeypatch.setitem(rulebook._ORDERS, RenameVillage, lambda *_: {}[7])
    code, report = run(game.lines)
    failure = {"position": 3, "cause": "the order rename_village", "failure": "KeyError(7)"}
    assert (code, report["failures"]) == (0, [failure])


def test_an_unknown_tag_needs_a_newer_release_unless_it_is_plainly_forged(game, records):
    record = first(records, "due")
    position = record["position"]
    record["events"][0]["type"] = "dragon_woke"
    lines = forge(records)
    with pytest.raises(UnreadableError, match=f"position {position}: .*dragon_woke.*newer release"):
        report_on(lines)
    assert report_on(lines[:position] + game.lines[position:]).fault.position == position + 1
    record["salt"] = "00"
    assert fault_in(records) == (position, "salt")


def test_another_log_has_its_chain_checked_and_is_not_passed(game, run):
    saga = forge([{"log": "saga:7", "tick": 1}, {"log": "saga:7", "tick": 2}])
    code, report = run(game.lines + saga)
    assert (code, report["not_decided_again"][0]["log"]) == (3, "saga:7")
    code, report = run(game.lines + saga, change_digit(-2, b'"tick":'))
    assert (code, report["fault"]["log"], report["fault"]["position"]) == (1, "saga:7", 2)


def test_no_records_is_a_fault(run):
    assert run([])[0] == 1
