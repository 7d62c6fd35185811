"""The browser as a witness, against a real server that is honest, then lies, then is restored."""

import json
from base64 import b64encode
from contextlib import ExitStack
from hashlib import sha256

from playwright.sync_api import expect

from midgard_services.infra.archive import write_archive
from midgard_services.infra.transparency import merkle
from midgard_services.infra.transparency.checkpoints import sign_checkpoint
from midgard_services.operations.backup.saved import find_worlds
from midgard_services.operations.proofs.evidence import read_evidence
from midgard_services.operations.proofs.verifying import verify_archive
from midgard_services.operations.sources.source import Source
from tests.support.browser import Tab, chromium
from tests.support.command_line import midgard
from tests.support.game_kit import bare
from tests.support.served import OPERATOR_TOKEN, PASSWORD, Served

CHECK_PROOFS = """async (cases) => {
  const { isConsistent, isIncluded } = await import("/web/core/merkle.js");
  const verdicts = ({ record, old, head, path, growth }) =>
    Promise.all([isIncluded(record, old.size, head, path), isConsistent(old, head, growth)]);
  return Promise.all(cases.map(verdicts));
}"""
ORDER = """async (name) => {
  const { command, game } = await import("/web/core/game.js");
  return command("rename_village", { village: game.village.id, name });
}"""


def run(*arguments):
    done = midgard(*arguments, MIDGARD_OPERATOR_TOKEN=OPERATOR_TOKEN)
    assert done.returncode == 0, done.stdout + done.stderr


def saved_by(tab, label, path):
    with tab.page.expect_download() as download:
        tab.page.get_by_role("button", name=label).click()
    download.value.save_as(path)
    return json.loads(path.read_bytes())


def proofs_up_to(largest):
    records = [sha256(b"%d" % number).hexdigest() for number in range(largest)]

    def subtree(height, index):
        leaves = records[index << height : (index + 1) << height]
        return merkle.perfect_root([*map(merkle.leaf_hash, leaves)])

    def encoded(hashes):
        return [b64encode(each).decode() for each in hashes]

    def head(size):
        return {"size": size, "root": encoded([merkle.root_at(subtree, size)])[0]}

    return [
        {"record": records[low - 1], "old": head(low), "head": head(size)}
        | {"path": encoded(merkle.inclusion_proof(subtree, low, size))}
        | {"growth": encoded(merkle.consistency_proof(subtree, low, size))}
        for size in range(2, largest + 1)
        for low in range(1, size)
    ]


def assert_only_true_proofs_pass(tab):
    true = proofs_up_to(18)
    wrong_root = {"root": b64encode(bytes(32)).decode()}
    false = [each | {"record": "0" * 64, "old": each["old"] | wrong_root} for each in true]
    false += [each | {"head": each["head"] | wrong_root} for each in true]
    false += [each | {"path": each["path"][1:], "growth": ["?"]} for each in true]
    assert tab.page.evaluate(CHECK_PROOFS, true) == [[True, True]] * len(true)
    assert tab.page.evaluate(CHECK_PROOFS, false) == [[False, False]] * len(false)


def test_a_player_can_prove_a_report_and_is_warned_when_history_changes(tmp_path):
    data, new_data, backup, rules = (tmp_path / name for name in ("a", "b", "backup", "rules.json"))
    receipts, archive = tmp_path / "receipts.json", tmp_path / "archive"
    rules.write_text(json.dumps({"extends": "midgard", **bare()}))
    with chromium() as browser, ExitStack() as running, ExitStack() as files:
        server = running.enter_context(Served(data, "--ruleset", rules))
        astrid = server.player("Astrid")
        cut = server.operator.send("note_password_reset", player=astrid.id)["position"]
        visitor, tab = (
            Tab(browser, server.address),
            Tab(browser, server.address, token=astrid.token),
        )
        visitor.go("join")
        visitor.sees("even if your account has been erased")
        assert_only_true_proofs_pass(visitor)
        visitor.context.close()

        tab.go("reports")
        banner = tab.page.locator(".banner.witness")
        tab.stage.locator("summary").first.click()
        tab.sees(f"Record {cut} is in the world's signed log")
        run("admin", "rotate-key", "--data", data)
        receipt = tab.page.evaluate(ORDER, "Vik")
        saved = saved_by(tab, "Save my receipts", receipts)
        assert [each["position"] for each in saved[-2:]] == [cut, receipt["position"]]
        assert tab.page.evaluate("import('/web/core/witness.js').then((m) => m.warning())") is None
        run("backup", "--data", data, "--to", backup)
        [backed_up] = find_worlds(backup, files)
        write_archive(archive, "main", backed_up.lines())
        report, found = verify_archive(Source(log=archive), read_evidence([receipts]), None)
        assert (report.verdict, found.receipts, found.checkpoints) == ("sound", 2, 2)

        tab.page.goto("about:blank")
        running.close()
        run("restore", "--from", backup, "--data", new_data, "--until", cut, "--reason", "<b>Oops")
        port = server.address.rpartition(":")[2]
        server = running.enter_context(Served(new_data, "--port", port))
        login = server.http.post("/v1/tokens", json={"name": "Astrid", "password": PASSWORD})
        tab.page.add_init_script(f"localStorage.setItem('token', '{login.json()['token']}')")
        tab.go("reports")
        expect(banner).to_contain_text(
            "operator restored the world, and declared 2 records dropped"
        )
        expect(banner).to_contain_text("<b>Oops")
        banner.get_by_role("button", name="Dismiss").click()
        expect(banner).to_be_hidden()

        name, *_ = server.http.get(f"{server.world}/log/key").text.split("+")
        signer = backed_up.log_key().signer(name)
        forged = sign_checkpoint(signer, 2, merkle.TreeHead(cut + 1, bytes(32)))
        tab.page.route("**/log/checkpoint*", lambda route: route.fulfill(body=forged))
        tab.page.reload()
        expect(banner).to_contain_text("no restore accounts for it")
        notes = [each.get("checkpoint") for each in saved_by(tab, "Save the evidence", receipts)]
        assert forged in notes
        assert server.http.get(f"{server.world}/log/checkpoint").text in notes
        tab.stage.locator("summary").first.click()
        tab.sees(f"Record {cut} is NOT in the world's signed log")
        assert tab.errors == []
