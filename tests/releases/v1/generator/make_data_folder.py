"""Writes a data folder in mid-game, its backup, and what the release does when it plays on."""

import json
import shutil
import sys
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

from commands import answer, play_sensibly, run
from tests.served import PASSWORD, Served, User

from midgard_contracts.ruleset.files import ruleset_from
from midgard_contracts.state.snapshot import LEAST_INTERVAL
from midgard_contracts.values import DAY_MS, HOUR_MS, MINUTE_MS

SEAT = {"great_hall": 10, "warehouse": 10, "granary": 10, "barracks": 3, "market": 10}
NAMES = ("Astrid", "Björn", "Сигрид")
VILLAGE_FIELDS = ("stock", "units", "buildings")
HOLD_FIELDS = ("tick", "status", "gold", "strongholds_left", "adventurers", "enemies", "bounties")
# Into the middle of the batch, between two of its units; then past every landing.
STEPS = (
    {"ms": 0, "ticks": 0},
    {"ms": 50 * MINUTE_MS, "ticks": 100},
    {"ms": 12 * HOUR_MS, "ticks": 300},
)


def settle(server, name, x, y):
    """A player with a first village, and a grown second one that is their `seat`."""
    user = server.account(name)
    user.send("join_world")
    user.x, user.y = server.empty_cells(x, y, radius=1)[0]
    user.seat = server.grant_village(user, user.x, user.y)
    for building, level in SEAT.items():
        server.operator.send("set_building", village=user.seat, building=building, level=level)
    for building, index in (("farm", 0), ("farm", 1), ("woodcutter", 0), ("clay_pit", 0)):
        server.operator.send(
            "set_building", village=user.seat, building=building, index=index, level=7
        )
    return user


def supply(user, amount, **units):
    order = user.site.operator.send
    goods = dict.fromkeys(("wood", "clay", "iron", "wheat"), amount)
    order("grant_resources", village=user.seat, resources=goods)
    if units:
        order("grant_units", village=user.seat, units=units)


def play(server):
    astrid, bjorn, sigrid = (settle(server, name, 5 * n, 15) for n, name in enumerate(NAMES))
    order = server.operator.send

    # Enough records for the resolver and the projector to store a snapshot each.
    supply(sigrid, 15_000)
    sigrid.send("train_units", village=sigrid.seat, unit="thrall", count=LEAST_INTERVAL)
    order("advance_clock", ms=7 * DAY_MS)
    order("take_units", village=sigrid.seat, units={"thrall": LEAST_INTERVAL - 200})
    for user in (astrid, bjorn, sigrid):
        # A full store would hide a change in what it gains.
        stock = user.view(f"/villages/{user.seat}")["stock"]
        surplus = {resource: amount - 900 for resource, amount in stock.items()}
        order("take_resources", village=user.seat, resources=surplus)

    supply(astrid, 4_000, bondi=150, berserker=40, raven=4)
    supply(bjorn, 2_000, skjaldmaer=30)
    alliance = astrid.send("found_alliance", name="The Ravens", tag="RVN")["events"][0]["alliance"]
    astrid.send("invite_player", player=bjorn.id)
    bjorn.send("accept_invitation", alliance=alliance)
    notice = astrid.post({"text": "We march at dawn."}, path=f"/alliances/{alliance}/notices")
    assert notice.is_success, notice.text

    hold = astrid.send("found_hold", village=astrid.seat)["events"][-1]["hold"]
    play_sensibly(astrid, hold, ruleset_from({"extends": "midgard"}).holds, turns=7, ticks=100)
    order("step_hold", hold=hold, ticks=30)
    astrid.post(
        {"type": "post_bounty", "hold": hold, "kind": "explore", "x": 9, "y": 9, "reward": 25}
    )

    astrid.send("train_units", village=astrid.seat, unit="bondi", count=20)
    now_ms = order("advance_clock", ms=170 * MINUTE_MS)["at_ms"]
    foe = {"x": sigrid.x, "y": sigrid.y}
    astrid.send("upgrade_building", village=astrid.seat, building="farm")
    astrid.send("upgrade_building", village=astrid.seat, building="wall")
    astrid.send("attack", village=astrid.seat, units={"bondi": 100}, **foe)
    later = {"arrive_at_ms": now_ms + 6 * HOUR_MS}
    astrid.send("raid", village=astrid.seat, units={"berserker": 40}, **foe, **later)
    ally = {"x": astrid.x, "y": astrid.y}
    bjorn.send("reinforce", village=bjorn.seat, units={"skjaldmaer": 20}, **ally)
    bjorn.send("send_resources", village=bjorn.seat, resources={"iron": 700}, **ally)
    offer = {
        "type": "make_offer",
        "village": bjorn.seat,
        "gives": {"clay": 600},
        "wants": {"iron": 500},
    }
    receipt = bjorn.post(offer, key="first-offer").json()
    order("advance_clock", ms=5 * MINUTE_MS)

    users = (astrid, bjorn, sigrid)
    return {
        "accounts": [
            {"id": user.id, "name": name, "password": PASSWORD, "token": user.token}
            for name, user in zip(NAMES, users, strict=True)
        ],
        "villages": [village["id"] for user in users for village in user.view("/me")["villages"]],
        "hold": hold,
        "alliance": alliance,
        "notice": "We march at dawn.",
        "retry": {
            "account": 1,
            "key": "first-offer",
            "command": offer,
            "position": receipt["position"],
        },
    }


def observe(server, world):
    view = server.operator.view
    villages = {each: view(f"/villages/{each}") for each in world["villages"]}
    picture = view(f"/holds/{world['hold']}")["picture"]
    return {
        "now_ms": view("")["now_ms"],
        "villages": {
            each: {field: village[field] for field in VILLAGE_FIELDS}
            | {"marches": len(village["marches"]), "guests": len(village["guests"])}
            for each, village in villages.items()
        },
        "offers": [offer["id"] for offer in view("/offers")["offers"]],
        "hold": {field: picture[field] for field in HOLD_FIELDS},
    }


def play_on(data, world):
    with Served(data) as server:
        for step in STEPS:
            if step["ms"]:
                server.operator.send("advance_clock", ms=step["ms"])
                server.operator.send("step_hold", hold=world["hold"], ticks=step["ticks"])
            yield step | {"then": observe(server, world)}


def pack(folder, out):
    def anonymous(member):
        # The broker's log names the folder's path, and nothing reads it.
        if member.name.endswith("nats.log"):
            return None
        return member.replace(uid=0, gid=0, uname="", gname="", deep=False)

    with tarfile.open(out, "w:xz") as tar:
        tar.add(folder, folder.name, filter=anonymous)


def main(out):
    (out / "classic-in-full.toml").write_text(run("ruleset", "show", "classic"))
    with TemporaryDirectory() as folder:
        data, backup = Path(folder, "data"), Path(folder, "backup")
        with Served(data, "--ruleset", out / "sprint.toml", MIDGARD_OPERATOR_TOKEN="") as server:
            generated = (data / "operator-token").read_text().strip()
            server.operator = User(server, generated)
            world = play(server)
            world["staff_tokens"] = {
                role: answer("admin", "token", "issue", name, "--role", role, "--data", data)[
                    "token"
                ]
                for name, role in (("Saga", "operator"), ("Snorri", "analyst"))
            }
            world["operator_token"] = generated
            login = {"name": NAMES[0], "password": PASSWORD}
            world["tokens_expire_at"] = server.http.post("/v1/tokens", json=login).json()[
                "expires_at"
            ]
            report = answer("audit", "--data", data)
            run("backup", "--data", data, "--to", backup)
        pack(data, out / "data.tar.xz")
        pack(backup, out / "backup.tar.xz")
        world |= {key: report[key] for key in ("head", "state_digest")}
        world["steps"] = list(play_on(shutil.copytree(data, Path(folder, "copy")), world))
    text = json.dumps(world, ensure_ascii=False, indent=1)
    (out / "data.json").write_text(text + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
