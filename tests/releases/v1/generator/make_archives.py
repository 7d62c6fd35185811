"""Writes an archive for each ruleset, and archives.json with what the release's audit says."""

import gzip
import json
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import get_args

import msgspec
from commands import answer, in_hold, picture_of, play_sensibly, run
from midgard_services.archive import write_archive
from scripted_round import play
from tests.easy_hold import EASY, assault, barracks
from tests.served import Served, User

from midgard_contracts.commands import MAX_LIST, AnyCommand
from midgard_contracts.events import AnyEvent
from midgard_contracts.events.base import DueKind
from midgard_contracts.holds.events import HoldEvent
from midgard_contracts.ruleset.files import ruleset_from
from midgard_contracts.state.digest import EVERY
from midgard_contracts.values import HOUR_MS

AUDITED = ("head", "state_digest", "records", "events", "holds", "hold_records")


def log_in(server, village):
    reset = answer("admin", "reset-password", f"Player {village.player}", "--data", server.data)
    login = {"name": reset["name"], "password": reset["password"]}
    return User(server, server.http.post("/v1/tokens", json=login).json()["token"])


def found_hold(user, village):
    return user.send("found_hold", village=village.id)["events"][-1]["hold"]


def build_a_town(user, hold, rules):
    bounty = in_hold(user, hold, "post_bounty", kind="explore", x=20, y=20)["events"][0]["bounty"]
    in_hold(user, hold, "raise_bounty", bounty=bounty, gold=50)
    in_hold(user, hold, "withdraw_bounty", bounty=bounty)
    assert user.post(barracks(hold, 80, 80)).status_code == 409
    in_hold(user, hold, "post_bounty", kind="defend", target=picture_of(user, hold).buildings[0].id)
    play_sensibly(user, hold, rules, turns=13, ticks=100)


def lose_a_hold(user, hold):
    for x, y in ((100, 80), (60, 80), (80, 100), (80, 60), (95, 95), (65, 65), (95, 65), (65, 95)):
        user.post({"type": "place_building", "hold": hold, "kind": "garden", "x": x, "y": y})
    user.post({"type": "place_building", "hold": hold, "kind": "arrow_tower", "x": 94, "y": 80})
    while picture_of(user, hold).status == "living":
        user.site.operator.send("step_hold", hold=hold, ticks=500)


def win_a_hold(user, village, rules):
    """Under a new ruleset, whose holds are won in a few hundred ticks."""
    easy = ruleset_from({"extends": "midgard", "holds": EASY}).holds
    easy = msgspec.structs.replace(easy, strongholds=easy.strongholds * 2)
    changed = msgspec.structs.replace(rules, name="easy_holds", holds=easy)
    operator = user.site.operator
    operator.send("activate_ruleset", ruleset=msgspec.to_builtins(changed))
    operator.send("grant_resources", village=village.id, resources={"wood": 50_000})
    hold = found_hold(user, village)
    assert user.post(barracks(hold)).is_success
    operator.send("step_hold", hold=hold, ticks=50)
    while (picture := picture_of(user, hold)).status == "living":
        if picture.strongholds and not picture.bounties:
            user.post(assault(hold, picture.strongholds[0].id) | {"reward": 200})
        operator.send("step_hold", hold=hold, ticks=60)


def win_while_banned(user, village, now_ms):
    """Under rules revision 1, a banned player's timed attack still leaves and wins the round."""
    operator, army = user.site.operator, {"berserker": 9_000}
    operator.send("grant_units", village=village.id, units=army)
    operator.send("grant_resources", village=village.id, resources={"wheat": 50_000})
    user.send("attack", village=village.id, x=0, y=0, units=army, arrive_at_ms=now_ms + HOUR_MS)
    operator.send("ban_player", player=village.player, reason="Uses a script")
    operator.send("advance_clock", ms=HOUR_MS)
    assert operator.view("")["winner"]["player_id"] == village.player


def make(ruleset, out):
    game, ours, ally, home = play(ruleset)
    rules = game.world.rules
    with TemporaryDirectory() as folder:
        start, data = Path(folder, "start.jsonl"), Path(folder, "data")
        write_archive(start, "main", game.lines)
        run("restore", "--from", start, "--data", data)
        with Served(data) as server:
            winner, loser, builder = (log_in(server, each) for each in (ours, ally, home))
            server.operator.send("resume_world")
            town = game.world.players[home.player].hold
            build_a_town(builder, town, rules.holds)
            lose_a_hold(loser, found_hold(loser, ally))
            win_a_hold(winner, ours, rules)
            win_while_banned(winner, ours, game.world.now_ms)
            builder.post(barracks(town))
            # Refused orders carry the log to one more digest, which covers the winner.
            last = ((server.position - 1) // EVERY + 1) * EVERY + 1
            while server.position < last:
                loser.post([{"type": "note_activity"}] * min(MAX_LIST, last - server.position))
            run("export", "--data", data, "--out", out)


def count_types(archives):
    counts = Counter()
    for archive in archives:
        for record in map(json.loads, gzip.decompress(archive.read_bytes()).splitlines()):
            if "order" in record:
                counts[record["order"]["command"]["type"]] += 1
            if "due" in record:
                counts[record["due"]["kind"]] += 1
            events = [*record.get("milestones", ()), *record.get("events", ())]
            counts.update(event["type"] for event in events)
            counts.update(key for key in ("digest", "state_hash", "checkpoint") if key in record)
    return counts


def missing_types(counts):
    structs = [each for union in (AnyCommand, AnyEvent, HoldEvent) for each in get_args(union)]
    tags = [each.__struct_config__.tag for each in structs] + list(get_args(DueKind))
    return sorted(tag for tag in tags if not counts[tag])


def record_audits(folder):
    audits = {}
    for name in ("midgard", "midgard-bots", "classic", "classic-bots"):
        report = answer("audit", "--log", folder / f"{name}.jsonl.gz")
        audits[f"{name}.jsonl.gz"] = {key: report[key] for key in AUDITED}
    (folder / "archives.json").write_text(json.dumps(audits, indent=2) + "\n")


def main(folder):
    for ruleset in ("midgard", "classic"):
        archive = folder / f"{ruleset}.jsonl.gz"
        make(ruleset, archive)
        counts = count_types([archive])
        proofs = {key: counts[key] for key in ("digest", "state_hash", "checkpoint")}
        print(archive.name, proofs, "lacks", missing_types(counts), flush=True)
        # The scripted round has a small map. This one has the ruleset just as it is built in.
        bots = ("--ruleset", ruleset, "--players", 3, "--days", 3, "--seed", 1)
        run("simulate", *bots, "--out", folder / f"{ruleset}-bots.jsonl.gz")
    record_audits(folder)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
