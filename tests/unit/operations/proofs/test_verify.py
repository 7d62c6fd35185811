"""`verify` and `publish` on archives, and the files in which people keep their evidence."""

import json

import msgspec
import pytest

from midgard_contracts.visibility import reports_of
from midgard_services.infra.archive import write_archive
from midgard_services.infra.transparency.checkpoints import Checkpoint, log_name, sign_checkpoint
from midgard_services.infra.transparency.keys import LogKey
from midgard_services.infra.transparency.merkle import Frontier, TreeHead
from midgard_services.operations.errors import ToolError
from midgard_services.operations.proofs.evidence import read_evidence
from midgard_services.operations.proofs.publishing import publish_archive
from midgard_services.operations.proofs.verifying import verify_archive
from midgard_services.operations.proofs.witness_state import open_witness_state
from midgard_services.operations.sources.source import Source
from tests.support.game_kit import GROWN, bare_game
from tests.support.log_host import receipt_of


@pytest.fixture
def game():
    game = bare_game()
    game.ours, theirs = game.village(0, 10, **GROWN), game.village(0, 12, **GROWN)
    game.give(theirs, units={"bondi": 50})
    game.strike(game.ours, "attack", theirs, bondi=1)
    return game


@pytest.fixture
def archive_of(tmp_path):
    def write(lines):
        write_archive(tmp_path / "archive", "main", lines)
        return Source(log=tmp_path / "archive")

    return write


@pytest.fixture
def verdict(archive_of, tmp_path):
    def verify(lines, *entries, commitment=None):
        (tmp_path / "evidence").write_text(json.dumps(entries))
        evidence = read_evidence([tmp_path / "evidence"] if entries else [])
        return verify_archive(archive_of(lines), evidence, commitment)[0].verdict

    return verify


def checkpoint(game, round_over=False):
    signer, tree = LogKey(bytes(32)).signer(log_name("main", game.world.seed)), Frontier()
    for record in game.records:
        tree.append(record.hash)
    note = sign_checkpoint(signer, 1, TreeHead(tree.size, tree.root()))
    return {"key": str(signer.key), "checkpoint": note, "round_over": round_over}


def test_a_receipt_with_a_true_hash_and_false_events_is_a_fault(game, verdict):
    receipt = receipt_of(game.send(game.ours, "rename_village", name="Vik"))
    assert verdict(game.lines, receipt) == "sound"
    assert verdict(game.lines, json.loads(json.dumps(receipt).replace("Vik", "Ribe"))) == "fault"
    refused = game.ask(game.ours, "attack", x=0, y=12, units={"bondi": 999})
    assert verdict(game.lines, receipt_of(refused)) == "sound"
    told_done = {"position": refused.position, "hash": refused.hash, "events": []}
    assert verdict(game.lines, told_done) == "fault"


def test_a_report_is_held_against_what_that_player_could_see(game, verdict):
    battle, player = game.last("battle_fought"), game.ours.player
    record = next(each for each in game.records if battle in each.events)
    report = {"position": record.position, "hash": record.hash, "player": player}
    shown = msgspec.to_builtins(reports_of(battle)[player])
    assert verdict(game.lines, report | {"events": [shown]}) == "sound"
    assert verdict(game.lines, report | {"events": [shown | {"winner": "attacker"}]}) == "fault"


def test_a_commitment_alone_checks_the_seed(game, verdict):
    true = log_name("main", game.world.seed)[-64:]
    assert verdict(game.lines, commitment=true) == "sound"
    assert verdict(game.lines, commitment="0" * 64) == "fault"


def test_a_log_that_grows_after_its_archive_was_published_is_no_fault(game, verdict):
    game.admin("end_round")
    published, at_the_end = list(game.lines), checkpoint(game, round_over=True)
    refusal = receipt_of(game.ask(game.ours, "rename_village", name="Vik"))
    later = checkpoint(game, round_over=True)
    assert verdict(published, at_the_end, later, refusal) == "sound"
    assert verdict(published, later) == "not_decided_again"
    assert verdict(published, checkpoint(game, round_over=False)) == "fault"


def test_only_a_finished_round_is_published_and_erased_names_are_counted(
    game, archive_of, tmp_path
):
    out = tmp_path / "public.jsonl"
    game.send(game.ours, "rename_village", name='"type":"round_ended"')
    with pytest.raises(ToolError, match="not over"):
        publish_archive(archive_of(game.lines), out)
    assert not out.exists()
    game.admin("erase_player", player=game.ours.player)
    game.admin("end_round")
    assert publish_archive(archive_of(game.lines), out).erased_players == 1
    assert (out.stat().st_mode & 0o777, b"Player 1" in out.read_bytes()) == (0o644, True)


RECEIPTS = [{"position": 2, "hash": "a" * 64}, {"position": 3, "hash": "b" * 64}]
UNLOGGED = {"status": 429, "code": "rate_limited"}


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(RECEIPTS),
        json.dumps([[RECEIPTS[0], UNLOGGED], RECEIPTS[1]]),
        "\ufeff" + "\r\n\r\n".join(map(json.dumps, RECEIPTS)),
        "".join(json.dumps(each, indent=2) for each in RECEIPTS),
    ],
)
def test_receipts_are_read_however_they_were_saved(tmp_path, text):
    (tmp_path / "saved").write_bytes(text.encode())
    assert [each.position for each in read_evidence([tmp_path / "saved"]).receipts] == [2, 3]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "holds no receipt"),
        (b"[]", "holds no receipt"),
        (json.dumps(RECEIPTS).encode()[:-9], "not JSON"),
        (b"[" * 100_000, "not JSON"),
        (json.dumps(RECEIPTS).encode("utf-16"), "not UTF-8"),
        (b'[{"position": 2}]', "entry 1 .* `hash`"),
        (b'{"key": "k", "checkpoint": "c"}', "entry 1 .* verifier key"),
    ],
    ids=range(7),
)
def test_a_file_that_is_no_evidence_is_refused_with_the_cause(tmp_path, content, cause):
    (tmp_path / "saved").write_bytes(content)
    with pytest.raises(ToolError, match=cause):
        read_evidence([tmp_path / "saved"])


@pytest.mark.parametrize(("cut", "left"), [(1, 2), (40, 1)])
def test_a_witness_goes_on_after_a_crash_in_the_middle_of_a_line(game, tmp_path, cut, left):
    saved, file = checkpoint(game), tmp_path / "main.jsonl"
    key = LogKey(bytes(32)).signer(log_name("main", game.world.seed)).key
    seen = Checkpoint.open(saved["checkpoint"], key)
    with open_witness_state(tmp_path, "main") as state:
        state.add(seen, round_over=False)
        state.add(seen, round_over=False)
    file.write_bytes(file.read_bytes()[:-cut])
    with open_witness_state(tmp_path, "main") as state:
        state.add(seen, round_over=False)
    assert len(read_evidence([file]).checkpoints) == left + 1
