"""The ordinary changes of a next release leave the logs of version 1 sound.

Each test makes its changes in a copy of the source, and runs `midgard` from that copy.
"""

import ast
import json
import shutil
import tarfile
from pathlib import Path

import pytest

import midgard_contracts
import midgard_services
from midgard_contracts.revisions import RULES_REVISION
from midgard_services.infra.archive import write_archive
from tests.support.command_line import midgard
from tests.support.game_kit import bare_game
from tests.support.served import Process, Served, User

pytestmark = pytest.mark.slow

V1 = Path(__file__).with_name("v1")
ARCHIVES = json.loads((V1 / "archives.json").read_bytes())
DATA = json.loads((V1 / "data.json").read_bytes())
NEXT = RULES_REVISION + 1


class Source:
    """A copy of the packages. Its new fields are declared with the revision `since`."""

    def __init__(self, folder, since=RULES_REVISION):
        self.folder, self.declared = folder, f"Annotated[int, Since({since})] = 0"
        for package in (midgard_contracts, midgard_services):
            shutil.copytree(Path(package.__file__).parent, folder / package.__name__)

    def add(self, module, classes, line):
        """Add a line to the end of each of these classes."""
        path = self._path(module)
        lines = path.read_text().splitlines()
        body = ast.parse(path.read_text()).body
        found = [node for node in body if getattr(node, "name", "") in classes.split()]
        assert len(found) == len(classes.split())
        for node in reversed(found):
            lines.insert(node.end_lineno, f"    {line}")
        if "Since" in line:
            lines.insert(0, "from midgard_contracts.revisions import Since")
            lines.insert(0, "from typing import Annotated")
        path.write_text("\n".join([*lines, ""]))

    def append(self, module, code):
        with self._path(module).open("a") as file:
            file.write(code)

    def audit(self, *source):
        done = midgard("audit", *source, "--json", PYTHONPATH=self.folder)
        assert done.stdout, done.stderr
        return done.returncode, json.loads(done.stdout)

    def _path(self, module):
        return self.folder / f"midgard_{module.replace('.', '/')}.py"


_COUNT_TICKS = """
_step = step
def step(hold):
    for adventurer in hold.adventurers.values():
        adventurer.age += 1
    return _step(hold)
"""

_COUNT_RENAMES = """
_renamed = APPLY[VillageRenamed]
def _count(world, event):
    _renamed(world, event)
    world.villages[event.village].renames += 1
    world.runes[event.village] = 1
APPLY = {**APPLY, VillageRenamed: _count}
"""

_WRAP_RENAMING = """
from msgspec.structs import replace
from midgard_contracts.revisions import Change
def rename_village(world, sender, command, rule=rename_village):
    for event in rule(world, sender, command):
        yield {changed} if type(event) is VillageRenamed else event
"""


def fields_on_holds(source):
    source.add("services.holds.game.state", "Hold", "weather: str = 'fair skies'")
    source.add("services.holds.game.entities", "Adventurer", "luck: int = 1_000")
    source.add("contracts.holds.views", "HoldRow BountyRow", "luck: int = 0")
    source.add("contracts.holds.rules", "HoldRules CastleRules", "moat: int = 0")
    # And one that play fills in, and that the records' summaries copy.
    source.add("contracts.holds.views", "AdventurerRow", f"age: {source.declared}")
    source.add("services.holds.game.entities", "Adventurer", f"age: {source.declared}")
    source.append("services.holds.game.play", _COUNT_TICKS)


def fields_on_the_worlds_state(source):
    for module, classes in {
        "events.world": "NpcPlan OasisPlan",
        "events.alliances": "PlannedMarch",
        "state.entities": "Strikes Village",
        "state.alliances": "Member Notice",
        "state.world": "Winner",
        "ruleset.schema": "Ruleset Unit",
    }.items():
        source.add(f"contracts.{module}", classes, "omen: int = 0")
    source.add("contracts.state.world", "World", "shrines: dict[int, Entity] = {}")
    # And a field and a table that folding fills in.
    source.add("contracts.state.entities", "Village", f"renames: {source.declared}")
    table = source.declared.replace("int", "dict[int, int]").replace("= 0", "= {}")
    source.add("contracts.state.world", "World", f"runes: {table}")
    source.append("contracts.evolve.villages", _COUNT_RENAMES)


def an_event_field_that_its_rule_fills_in(source):
    source.add("contracts.events.villages", "VillageRenamed", f"letters: {source.declared}")
    changed = "replace(event, letters=len(event.name))"
    source.append("services.game.villages.naming", _WRAP_RENAMING.format(changed=changed))


def a_new_revision_that_changes_an_outcome(source):
    source.append("contracts.revisions", f"RULES_REVISION = {NEXT}\n")
    source.add("contracts.revisions", "Change", f"LOUD = {NEXT}, 'Names are in capitals.'")
    changed = "replace(event, name=event.name.upper()) if world.has(Change.LOUD) else event"
    source.append("services.game.villages.naming", _WRAP_RENAMING.format(changed=f"({changed})"))


CHANGES = [
    fields_on_holds,
    fields_on_the_worlds_state,
    an_event_field_that_its_rule_fills_in,
    a_new_revision_that_changes_an_outcome,
]


def assert_sound(source, name):
    code, report = source.audit("--log", V1 / name)
    assert (code, report["fault"], report["undecided_records"]) == (0, None, 0)
    assert {key: report[key] for key in ARCHIVES[name]} == ARCHIVES[name]


@pytest.fixture(scope="module")
def next_release(tmp_path_factory):
    source = Source(tmp_path_factory.mktemp("next"), since=NEXT)
    for change in CHANGES:
        change(source)
    return source


@pytest.mark.parametrize("change", CHANGES)
def test_each_change_leaves_a_released_round_sound(change, tmp_path):
    source = Source(tmp_path)
    change(source)
    assert_sound(source, "midgard.jsonl.gz")


@pytest.mark.parametrize("name", sorted(ARCHIVES.keys() - {"midgard.jsonl.gz"}))
def test_all_the_changes_together_leave_the_other_archives_sound(next_release, name):
    assert_sound(next_release, name)


def test_an_event_field_that_is_not_declared_is_a_fault(tmp_path):
    source = Source(tmp_path)
    source.declared = "int = 0"
    an_event_field_that_its_rule_fills_in(source)
    code, report = source.audit("--log", V1 / "midgard.jsonl.gz")
    assert (code, report["fault"]["field"]) == (1, "events[0].letters")


def test_the_next_release_finds_todays_logs_sound(next_release, tmp_path):
    game = bare_game()
    game.send(game.join(), "rename_village", name="Birka")
    write_archive(tmp_path / "today.jsonl", "main", game.lines)
    code, report = next_release.audit("--log", tmp_path / "today.jsonl")
    assert (code, report["undecided_records"]) == (0, 0)


def test_the_next_release_takes_a_folder_over_and_this_one_then_stops(next_release, tmp_path):
    with tarfile.open(V1 / "data.tar.xz") as tar:
        tar.extractall(tmp_path, filter="data")
    data, village, hold = tmp_path / "data", DATA["villages"][0], DATA["hold"]

    with Served(data, MIDGARD_OPERATOR_TOKEN="", PYTHONPATH=next_release.folder) as server:
        operator = server.operator = User(server, DATA["operator_token"])
        login = {key: DATA["accounts"][0][key] for key in ("name", "password")}
        owner = User(server, server.http.post("/v1/tokens", json=login).json()["token"])
        recovered = operator.view(f"/holds/{hold}")["state_hash"]
        for _ in range(2):
            operator.send("step_hold", hold=hold, ticks=20)
        moved = operator.view(f"/holds/{hold}")["state_hash"]
        receipt = owner.post({"type": "rename_village", "village": village, "name": "Birka"})

    renamed = receipt.json()["events"][0]
    assert (renamed["name"], renamed["letters"]) == ("BIRKA", 5)
    assert (len(recovered), moved[:2]) == (64, "2:")

    needs = f"it needs revision {NEXT} of the rules"
    with Process("serve", "--data", data, "--port", 0, MIDGARD_OPERATOR_TOKEN="") as today:
        for service in ("resolver", "holds", "projector"):
            assert needs in str(today.wait_for("world_stopped", service=service))
    refused = midgard("audit", "--data", data)
    assert (refused.returncode, needs in refused.stderr) == (2, True)

    code, report = next_release.audit("--data", data)
    assert (code, report["undecided_records"], report["holds"]) == (0, 0, 1)
    assert report["head"]["position"] == receipt.json()["position"]
