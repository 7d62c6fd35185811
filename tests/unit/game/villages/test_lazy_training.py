"""Lazy training makes fewer records, and changes no outcome."""

from collections import Counter
from random import Random

import msgspec
import pytest

from midgard_contracts.added_fields import as_of
from midgard_contracts.events.books import StockSettled, UnitsMoved
from midgard_contracts.state.training import ready_units, settlement_with
from midgard_contracts.values import DAY_MS, HOUR_MS, MINUTE_MS, Resources
from midgard_contracts.visibility import Viewer, visible_events
from midgard_projections.views.villages import village_view
from midgard_services.game.kernel import sweeps
from midgard_services.game.villages import training_timers
from tests.support.game_kit import FED, bare_game

pytestmark = pytest.mark.slow

# Units that are cheap, hungry and quick, with round times, so that much happens in one millisecond.
UNIT = {"wood": 1, "clay": 1, "iron": 1, "wheat": 1}
CHANGES = {
    "units": {
        "bondi": UNIT | {"minutes": 5, "upkeep": 3},
        "berserker": UNIT | {"minutes": 60, "upkeep": 9},
        "ulfhednar": UNIT | {"minutes": 15, "upkeep": 20},
        "raven": UNIT | {"minutes": 20, "upkeep": 0},
    },
    "buildings": {name: {"training_time_cut_percent": 0} for name in ("barracks", "stable")},
    "fair_play": {"protected_under_population": 0, "cooldown_minutes": 0},
    "idle": {"decay_from_day": 1, "npc_after_days": 2},
}
SEEDS = 30
KINDS = list(CHANGES["units"])
OUTCOMES = (
    "battle_fought",
    "famine_struck",
    "village_scouted",
    "village_lost",
    "timed_march_left",
    "timed_march_failed",
)


def view_of(game, village_id):
    view = village_view(game.world, Viewer(operator=True), village_id, game.world.now_ms)
    return msgspec.structs.replace(view, position=0)


def books(game):
    """What each village has made, eaten, lost and trained, with what is not yet on record."""
    world, totals = game.world, Counter()
    entries = [event for record in game.records for event in record.events]
    for village in world.villages.values():
        ready = ready_units(world, village, world.now_ms)
        entries.append(settlement_with(world, village, ready, world.now_ms))
        for batch, number, _ in ready:
            totals["training", village.id, batch.unit] += number
            totals["unit_trained"] += number
    for event in entries:
        if isinstance(event, StockSettled):
            amounts = {"made": event.produced, "lost": event.overflow or Resources()}
            for name, each in amounts.items():
                totals.update({(event.id, name, i): n for i, n in enumerate(each.amounts())})
            totals[event.id, "eaten"] += event.upkeep
            totals[event.id, "starved"] += event.starved_ms
        elif isinstance(event, UnitsMoved):
            totals.update({(event.source, event.sink_id, k): n for k, n in event.units.items()})
    totals["unit_trained"] += len(game.events("unit_trained"))
    return +totals


def outcomes(game):
    events = ((r.at_ms, as_of(1, e)) for r in game.records for e in r.events)
    told = [repr(each) for each in events if each[1].__struct_config__.tag in OUTCOMES]
    return sorted(told), [record.refusal for record in game.records if record.order]


class Twins:
    """One game under revision 1 and one under revision 2, which get the same orders."""

    def __init__(self, seed):
        self.luck = Random(seed)
        upgraded = self.luck.random() < 0.2
        self.old = bare_game(revision=1, **CHANGES)
        self.new = bare_game(revision=1 if upgraded else 2, **CHANGES)
        farms = self.luck.choice([0, 2, 6, 10])
        for game in (self.old, self.new):
            levels = {"barracks": 10, "stable": 10, "granary": 2, "farm": [farms] * 6}
            self.villages = [game.village(x, 10, resources=600, **levels).id for x in (0, 1)]

    def order(self, command, **sender):
        for game in (self.old, self.new):
            game.order(command, **sender)

    def admin(self, type_, **fields):
        self.order({"type": type_, **fields}, operator="operator")

    def step(self):
        luck, world = self.luck, self.old.world
        home, other = (world.villages[each] for each in luck.sample(self.villages, 2))
        if home.player:
            command = luck.choice(self.commands(home, other))
            self.order(command | {"village": home.id}, player=home.player)
        if luck.random() < 0.15:
            wheat = {"wheat": luck.choice([1, 60, 600])}
            gift = luck.choice(["grant_resources", "take_resources"])
            self.admin(gift, village=home.id, resources=wheat)
        if luck.random() < 0.05:
            rules = msgspec.to_builtins(world.rules)
            rules["units"][luck.choice(KINDS)]["upkeep"] = luck.randrange(30)
            self.admin("activate_ruleset", ruleset=rules)
        if self.new.world.rules_revision == 1 and luck.random() < 0.2:
            self.new.revise()
        minutes = luck.choice([0, 5, 5, 10, 15, 20, 60, 180, luck.choice([1, 900])])
        if wait_ms := minutes * MINUTE_MS + luck.choice([0] * 9 + [luck.randrange(99_999)]):
            self.admin("advance_clock", ms=wait_ms)

    def commands(self, home, other):
        luck, now_ms = self.luck, self.old.world.now_ms
        kind = luck.choice(KINDS)
        aim = {"x": other.x, "y": other.y}
        held = home.units.get(kind, 0)
        train = {"type": "train_units", "unit": kind, "count": luck.choice([1, 3, 12, 40])}
        commands = [train] * 4 + [
            {"type": "upgrade_building", "building": luck.choice(["farm", "granary"])},
            {"type": "scout", **aim, "units": {"raven": 1}},
            {"type": "attack", **aim, "units": {kind: max(1, held + luck.randrange(2))}},
        ]
        # A march that needs the very unit that is ready in the millisecond when it leaves.
        for batch in self.old.world.batches.values():
            if batch.village == home.id and batch.next_ms > now_ms:
                more = luck.randrange(min(3, batch.left))
                way_ms = HOUR_MS // self.old.world.rules.units[batch.unit].speed
                units = {batch.unit: home.units.get(batch.unit, 0) + more + 1}
                arrival = {"arrive_at_ms": batch.next_ms + more * batch.each_ms + way_ms}
                commands.append({"type": "attack", **aim, "units": units, **arrival})
        return commands


@pytest.mark.parametrize("first_seed", [0, 100, 200])
def test_the_same_orders_have_the_same_outcomes_under_both_revisions(first_seed, monkeypatch):
    monkeypatch.setattr(training_timers, "UNITS_PER_RECORD", 25)
    seen, records = Counter(), Counter()
    for seed in range(first_seed, first_seed + SEEDS):
        twins = Twins(seed)
        old, new = twins.old, twins.new
        for step in range(40):
            twins.step()
            for village in twins.villages:
                assert view_of(new, village) == view_of(old, village), (seed, step)
        assert books(new) == books(old), seed
        told, refusals = outcomes(new)
        revised = len(new.events("rules_revised"))
        assert told == outcomes(old)[0], seed
        worded = [[(r.code, r.detail) for r in each if r] for each in (refusals, outcomes(old)[1])]
        assert worded[0] == worded[1], seed
        assert len(refusals) - revised == len(outcomes(old)[1])
        seen.update(tag for tag in OUTCOMES if old.events(tag))
        for name, game in (("old", old), ("new", new)):
            records[name] += sum(r.due.kind == "training" for r in game.records if r.due)
    assert seen.keys() >= set(OUTCOMES) - {"village_lost"}
    assert records["new"] < records["old"] / 2


def test_a_batch_that_nothing_touches_makes_one_record():
    game = bare_game(**CHANGES)
    village = game.village(0, 10, barracks=1, **FED)
    game.send(village, "train_units", unit="bondi", count=30)
    game.advance(149 * MINUTE_MS)
    assert (view_of(game, village.id).units, game.events("unit_trained")) == ({"bondi": 29}, [])

    game.advance(MINUTE_MS)
    (record,) = [each for each in game.records if each.due and each.due.kind == "training"]
    assert record.at_ms == 150 * MINUTE_MS
    assert [event.left for event in game.events("unit_trained")] == list(range(29, -1, -1))
    assert game.last("units_moved").units == village.units == {"bondi": 30}


def test_a_huge_batch_is_cut_into_records_of_bounded_size():
    game = bare_game(**CHANGES | {"idle": False})
    village = game.village(0, 10, barracks=1, granary=10, resources=9_000, **FED)
    game.send(village, "train_units", unit="bondi", count=450)
    game.admin("take_resources", village=village.id, resources={"wood": 1})
    game.advance(2 * DAY_MS)
    trained = (e.units["bondi"] for e in game.events("units_moved") if e.source == "training")
    sizes = list(trained)
    assert (sum(sizes), max(sizes)) == (450, training_timers.UNITS_PER_RECORD)


def test_unseen_scouts_count_the_ready_units_and_leave_no_trace():
    game = bare_game(**CHANGES)
    ours = game.village(0, 10, units={"raven": 1})
    theirs = game.village(0, 20, barracks=1, **FED)
    game.send(theirs, "train_units", unit="bondi", count=100)
    march = game.march(ours, "scout", theirs, raven=1)
    before = len(game.records)
    game.advance_to(march.arrives_ms)
    assert game.last("village_scouted").units == {"bondi": game.world.now_ms // (5 * MINUTE_MS)}
    events = [event for record in game.records[before:] for event in record.events]
    seen = visible_events(events, Viewer(theirs.player))
    assert [event.__struct_config__.tag for event in seen] == ["clock_set"]


def test_the_end_of_a_round_puts_every_ready_unit_on_record(monkeypatch):
    monkeypatch.setattr(sweeps, "VILLAGES_PER_RECORD", 2)
    guard = {"huskarl": 1, "skjaldmaer": 1, "valkyria": 1}
    game = bare_game(**CHANGES, yggdrasil={"opens_on_day": 0, "wall": 0, "units": guard})
    villages = [game.village(x, 10, barracks=1, **FED) for x in range(3)]
    for village in villages:
        game.send(village, "train_units", unit="bondi", count=100)
    game.strike(villages[0], "attack", game.world.site_at(0, 0), berserker=50)
    trained = game.world.winner.at_ms // (5 * MINUTE_MS)
    assert [village.units["bondi"] for village in villages] == [trained] * 3
    assert len(game.events("unit_trained")) == 3 * trained
    assert game.engine.next_due_ms() is None
