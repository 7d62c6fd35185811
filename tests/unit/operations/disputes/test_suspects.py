"""Planted cheats are found, and honest bots are left alone."""

from midgard_contracts.ruleset.files import ruleset_from
from midgard_contracts.values import DAY_MS, HOUR_MS
from midgard_services.infra.archive import write_archive
from midgard_services.lab.bots.cheats import plant_cheats
from midgard_services.lab.bots.offline import Round
from midgard_services.lab.bots.roster import roster
from midgard_services.operations.disputes.rhythms import best_beat
from midgard_services.operations.sources import archive_index
from tests.support.game_kit import Game, bare
from tests.unit.operations.disputes.test_commands import RULES, ask, run


def test_planted_cheats_are_found_and_no_honest_bot(tmp_path):
    plot = plant_cheats(roster(7, 10), seed=7, each=1)
    played = Round(ruleset_from({"extends": "midgard", **bare()}), 7, plot.bots).play(10 * DAY_MS)
    write_archive(path := tmp_path / "round.jsonl", "main", (sealed.line for sealed in played))
    found = ask(path, "suspects")
    assert {rhythm["player"] for rhythm in found["rhythms"]} == plot.metronomes
    accused = {flow["giver"]: flow["taker"] for flow in found["flows"]}
    assert accused
    assert accused.items() <= plot.masters.items()
    assert {funnel["taker"] for funnel in found["funnels"]} <= set(plot.masters.values())


def test_a_played_victim_and_a_gift_are_suspect_but_no_farm_and_no_exchange(tmp_path):
    game = Game(**RULES)
    stores = {"warehouse": 10, "granary": 10, "market": 10, "farm": [10] * 6, "resources": 4_000}
    raider = game.village(0, 10, units={"ulfhednar": 40}, **stores)
    willing, farm, giver, seller, buyer = (game.village(x, 11, **stores) for x in range(5))
    for source, target in ((giver, raider), (seller, buyer), (buyer, seller)):
        goods = {"wood": 2_500}
        game.send(source, "send_resources", x=target.x, y=target.y, resources=goods)
    game.advance(DAY_MS)
    for _ in range(4):
        game.send(willing, "note_activity")
        for victim in (willing, farm):
            game.march(raider, "raid", victim, ulfhednar=20)
        game.advance(9 * HOUR_MS)
    write_archive(path := tmp_path / "main.jsonl", "main", game.lines)
    flows = {(f["by"], f["giver"], f["taker"]) for f in ask(path, "suspects")["flows"]}
    assert flows == {("trade", giver.player, 1), ("raids", willing.player, 1)}
    assert "2,500 resources in 1 shipments" in run(path, "suspects")


def test_a_period_counts_its_own_raids_and_knows_who_played_just_before(tmp_path, monkeypatch):
    monkeypatch.setattr(archive_index, "_BLOCK_BYTES", 4_000)
    game = Game(**RULES)
    stores = {"warehouse": 10, "granary": 10, "farm": [10] * 6, "resources": 6_000}
    raider = game.village(0, 10, units={"ulfhednar": 40}, **stores)
    victim = game.village(0, 11, **stores)
    game.advance(2 * DAY_MS)
    game.send(victim, "note_activity")
    starts = []
    for _ in range(6):
        starts.append(game.world.position + 1)
        game.march(raider, "attack", victim, ulfhednar=20)
        game.advance(HOUR_MS)
    write_archive(path := tmp_path / "main.jsonl", "main", game.lines)

    for period, raids in [
        (("--from", starts[1]), 5),
        (("--from", starts[1], "--to", starts[5] - 1), 4),
        (("--from", "day 2"), 6),
    ]:
        [flow] = ask(path, "suspects", *period)["flows"]
        assert (flow["raids"], flow["willing_raids"]) == (raids, raids)
    assert ask(path, "suspects", "--from", "day 9")["flows"] == []


def test_small_gifts_add_up_by_receiver_and_bad_deals_count(tmp_path):
    game = Game(**RULES)
    stores = {"warehouse": 10, "granary": 10, "market": 10, "farm": [10] * 6, "resources": 6_000}
    master, dealer, dupe, fair, *mules = (game.village(x, 11, **stores) for x in range(8))
    for mule in mules:
        game.send(mule, "send_resources", x=master.x, y=master.y, resources={"wood": 1_990})
    for _ in range(3):
        for seller, price in ((dupe, 700), (fair, 1_400)):
            game.send(seller, "make_offer", gives={"clay": 1_400}, wants={"iron": price})
            game.send(dealer, "accept_offer", offer=game.last("offer_made").offer)
            game.advance(6 * HOUR_MS)
    write_archive(path := tmp_path / "main.jsonl", "main", game.lines)

    found = ask(path, "suspects")

    [funnel], [flow] = found["funnels"], found["flows"]
    assert (funnel["taker"], funnel["amount"]) == (master.player, 7_960)
    assert {share["giver"] for share in funnel["shares"]} == {mule.player for mule in mules}
    assert (flow["by"], flow["giver"], flow["taker"]) == ("offers", dupe.player, dealer.player)
    assert "2,100 too many in 3 lopsided offers" in run(path, "suspects")


def test_a_beat_is_found_though_turns_are_skipped():
    beats = [2, 3, 5, 2, 7, 3, 2, 4, 9, 2] * 2
    gaps = [count * 600_000_000 + (-1) ** n * 9_000_000 for n, count in enumerate(beats)]
    on_beat, beat_us = best_beat(gaps)
    assert (on_beat, round(beat_us, -7)) == (20, 600_000_000)
