"""A data folder and a backup of version 1 open, and play on as they did under that release.

Today's resolver may add records of its own when it takes the world over, so nothing here depends
on a position after the recorded head.
"""

import json
import tarfile
from base64 import b64decode
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from midgard_services.infra.transparency.checkpoints import Checkpoint
from midgard_services.infra.transparency.merkle import is_included
from midgard_services.infra.transparency.notes import VerifierKey
from tests.support.command_line import midgard
from tests.support.served import Served, User

pytestmark = pytest.mark.slow

V1 = Path(__file__).with_name("v1")
RECORDED = json.loads((V1 / "data.json").read_bytes())
OLD_HEAD = "{position}:{hash}".format(**RECORDED["head"])


def unpack(name, folder):
    with tarfile.open(V1 / f"{name}.tar.xz") as tar:
        tar.extractall(folder, filter="data")
    return folder / name


def answer(*arguments):
    done = midgard(*arguments, "--json")
    assert done.returncode == 0, done.stdout + done.stderr
    return json.loads(done.stdout)


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    """The old folder, served with the operator's token that the release generated into it."""
    data = unpack("data", tmp_path_factory.mktemp("opened"))
    with Served(data, MIDGARD_OPERATOR_TOKEN="") as server:
        server.operator = User(server, RECORDED["operator_token"])
        yield server


@pytest.fixture(scope="module")
def restored(tmp_path_factory):
    """A new folder, restored from the old backup and resumed."""
    folder = tmp_path_factory.mktemp("restored")
    backup, data = unpack("backup", folder), folder / "data"
    [world] = answer("restore", "--from", backup, "--data", data)["worlds"]
    assert (world["position"], world["holds"]) == (RECORDED["head"]["position"], 1)
    with Served(data) as server:
        server.operator.send("resume_world")
        yield server


@pytest.fixture(scope="module", params=["opened", "restored"])
def server(request):
    return request.getfixturevalue(request.param)


def log_in(server, account):
    login = {"name": account["name"], "password": account["password"]}
    response = server.http.post("/v1/tokens", json=login)
    assert response.is_success, response.text
    return User(server, response.json()["token"])


def village_as_recorded(server, village_id):
    village = server.operator.view(f"/villages/{village_id}")
    counts = {field: len(village[field]) for field in ("marches", "guests")}
    return {field: village[field] for field in ("stock", "units", "buildings")} | counts


def cut_to(recorded, found):
    """`found` without the fields that were added after `recorded` was written."""
    if isinstance(recorded, dict):
        return {key: cut_to(value, found[key]) for key, value in recorded.items()}
    if isinstance(recorded, list) and len(recorded) == len(found):
        return list(map(cut_to, recorded, found))
    return found


def test_accounts_log_in_with_their_old_passwords(server):
    for account in RECORDED["accounts"]:
        me = log_in(server, account).view("/me")
        assert (me["id"], me["name"]) == (account["id"], account["name"])


def test_staff_tokens_keep_their_roles(server):
    operator, analyst = (
        User(server, RECORDED["staff_tokens"][role]) for role in ("operator", "analyst")
    )
    village = f"/villages/{RECORDED['villages'][0]}"

    counted = analyst.post({"query": "SELECT count(*) FROM players"}, path="/sql")

    assert counted.json()["rows"] == [[len(RECORDED["accounts"])]]
    assert (operator.get(village).status_code, analyst.get(village).status_code) == (200, 403)


def test_players_tokens_work_for_their_thirty_days(opened):
    left = datetime.fromisoformat(RECORDED["tokens_expire_at"]) - datetime.now(UTC)
    if abs(left) < timedelta(hours=1):
        pytest.skip("the recorded tokens are expiring just now")

    statuses = {User(opened, each["token"]).get("/me").status_code for each in RECORDED["accounts"]}

    assert statuses == {200 if left > timedelta(0) else 401}


def test_a_command_sent_again_with_its_old_key_gets_its_first_receipt(server):
    retry = RECORDED["retry"]
    sender = log_in(server, RECORDED["accounts"][retry["account"]])

    receipt = sender.post(retry["command"], key=retry["key"]).json()

    assert receipt["position"] == retry["position"]


def test_the_old_records_are_in_a_signed_tree(server):
    def read(path, **query):
        return server.http.get(f"{server.world}/log/{path}", params=query).raise_for_status()

    head = Checkpoint.open(read("checkpoint").text, VerifierKey.parse(read("key").text)).head
    position, digits = RECORDED["head"]["position"], RECORDED["head"]["hash"]
    path = read("proof", position=position, size=head.size).json()["hashes"]

    assert is_included(digits, position, head, [*map(b64decode, path)])


def test_an_alliances_notice_still_stands(opened):
    member = log_in(opened, RECORDED["accounts"][0])

    board = opened.http.get(
        f"{opened.world}/alliances/{RECORDED['alliance']}/notices", headers=member.headers
    )

    assert [notice["text"] for notice in board.json()["notices"]] == [RECORDED["notice"]]


def test_the_world_and_its_hold_play_on_as_they_did_and_audit_sound(server):
    operator, hold = server.operator, RECORDED["hold"]

    for step in RECORDED["steps"]:
        if step["ms"]:
            operator.send("advance_clock", ms=step["ms"])
            operator.send("step_hold", hold=hold, ticks=step["ticks"])
        then = step["then"]
        assert operator.view("")["now_ms"] == then["now_ms"]
        villages = {each: village_as_recorded(server, each) for each in then["villages"]}
        assert villages == then["villages"]
        assert [offer["id"] for offer in operator.view("/offers")["offers"]] == then["offers"]
        assert cut_to(then["hold"], operator.view(f"/holds/{hold}")["picture"]) == then["hold"]

    report = answer("audit", "--data", server.data, "--expect", OLD_HEAD)
    assert (report["verdict"], report["undecided_records"], report["holds"]) == ("sound", 0, 1)
    assert (report["expectations_met"], report["not_compared"]) == (1, [])


def test_a_stopped_folder_audits_sound_before_it_is_ever_served(tmp_path):
    report = answer("audit", "--data", unpack("data", tmp_path))

    assert (report["verdict"], report["undecided_records"]) == ("sound", 0)
    assert (report["head"], report["state_digest"]) == (RECORDED["head"], RECORDED["state_digest"])
