"""Seeded state machines: whatever players send and however time steps, the invariants hold."""

from collections import Counter
from functools import cache, reduce

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from midgard_contracts.events.books import ResourcesMoved, StockSettled, UnitsMoved
from midgard_contracts.events.combat import BattleFought
from midgard_contracts.evolve import fold
from midgard_contracts.quotes import BattleQuote
from midgard_contracts.state.digest import state_digest
from midgard_contracts.state.protection import protection_of
from midgard_contracts.state.snapshot import decode_snapshot, encode_snapshot
from midgard_contracts.values import DAY_MS, GRAINS, HOUR_MS, NOTHING, RESOURCES, Resources
from midgard_services.game.combat.quotes import quote_battle
from midgard_services.game.engine import Engine
from tests.support.game_kit import FED, wild_game

# A short round with sure catapults, so that a few dozen steps reach every part of it.
QUICK = {
    "clock": "wall",
    "idle": {"decay_from_day": 1, "npc_after_days": 2},
    "yggdrasil": {
        "opens_on_day": 3,
        "wall": 0,
        "units": {"huskarl": 5, "skjaldmaer": 5, "valkyria": 5},
    },
    "combat": {"catapult_chance_percent": 50, "most_siege_chance_percent": 100},
}
FAIR = {"fair_play": {"protected_under_population": 5, "cooldown_minutes": 0}}
ARMY = {"berserker": 200, "skjaldmaer": 60, "ulfhednar": 60, "catapult": 12, "raven": 12}
SEAT = {"great_hall": 10, "warehouse": 10, "granary": 10, "residence": 10, "barracks": 5}
OASES = [(0, -1), (1, 0), (0, 1)]
FREE = [(4, 4), (-3, 3)]
STEPS_MS = [HOUR_MS, 5 * HOUR_MS, DAY_MS, 1, 30_000, HOUR_MS // 3]

pick = st.integers(0, 59)
pause = st.sampled_from([2 * HOUR_MS, 0])


def one_of(choices, number, otherwise=1):
    choices = list(choices)
    return choices[number % len(choices)] if choices else otherwise


def holders(world):
    for table in (world.villages, world.oases, world.marches, world.garrisons, world.offers):
        yield from table.values()


def holdings(world):
    """What each account holds of each kind of unit, and in grains of each resource."""
    held = Counter()
    for holder in holders(world):
        enter(held, holder.account, holder.id, getattr(holder, "units", {}))
        enter(held, holder.account, holder.id, holder.stock)
    return held


def enter(books, account, holder_id, amounts, times=1):
    if isinstance(amounts, Resources):
        amounts = dict(zip(RESOURCES, amounts.amounts(), strict=True))
    for kind, amount in amounts.items() if holder_id else ():
        books[account, holder_id, kind] += amount * times


def post(books, event):
    if isinstance(event, StockSettled):
        gain = event.produced - Resources(wheat=event.upkeep) - (event.overflow or NOTHING)
        enter(books, event.holder, event.id, gain)
    elif isinstance(event, UnitsMoved | ResourcesMoved):
        amounts = event.units if isinstance(event, UnitsMoved) else event.resources * GRAINS
        enter(books, event.source, event.source_id, amounts, -1)
        enter(books, event.sink, event.sink_id, amounts)


def forecast_holds(world, battle):
    own, *guests = [force.units for force in battle.defenders] or [{}]
    aimed = world.marches[battle.march].building
    quote = BattleQuote(
        mission=battle.mission,
        attackers=battle.attacker.units,
        defenders=own,
        guests=tuple(guests),
        wall=battle.odds.wall,
        attacker_population=battle.odds.attacker_population,
        defender_population=battle.odds.defender_population,
        at_war=bool(battle.odds.attack_bonus_percent),
        building_level=world.villages[battle.target].level(aimed) if aimed else 0,
    )
    answer = quote_battle(world.rules, quote)
    assert (answer.winner, answer.attacker_survivors) == (battle.winner, battle.attacker.survivors)
    kept = [force.survivors for force in battle.defenders] or [{}]
    assert [answer.defender_survivors, *answer.guest_survivors] == kept
    assert (battle.loot or NOTHING).total() <= answer.carry
    for damage in battle.damage:
        assert damage.level_after == (
            answer.wall_after if damage.building == "wall" else answer.building_after
        )


def new_game(ruleset):
    return wild_game(ruleset, **QUICK | ({} if ruleset == "classic" else FAIR))


@cache
def opening(ruleset):
    """Three players, each with a seat by the oases, and an outpost that one hit would raze."""
    game = new_game(ruleset)
    classic = ruleset == "classic"
    army = ARMY | {"settler": 6} | ({"hero": 3} if classic else {})
    army |= {"chieftain": 15, "ram": 9} if ruleset == "saga" else {}
    seat = SEAT | FED | {"market": 5} | ({"hero_mansion": 20} if classic else {})
    for x, y in ((3, 0), (3, 1), (2, -2)):
        village = game.village(x, y, units=army, resources=5_000, **seat)
        game.village(x + 2, y, village.player, warehouse=0, granary=0)
    claimants = {"berserker": 100} | ({"hero": 1} if classic else {})
    game.send(village, "claim_oasis", x=0, y=-1, units=claimants)
    game.keep(game.engine.tick(2 * HOUR_MS * 1_000))
    return encode_snapshot(game.world)


class Play(RuleBasedStateMachine):
    def __init__(self, ruleset, seen):
        super().__init__()
        self.opening, self.seen = opening(ruleset), seen
        self.game = new_game(ruleset)
        self.game.engine = Engine(self.copy())
        self.world = self.game.world = self.game.engine.world
        self.game.records, self.game.lines = [], []
        self.game.wall_us = self.world.now_ms * 1_000
        self.books, self.posted = holdings(self.world), 0
        self.snapshot = self.opening, 0

    def copy(self, snapshot=None):
        return decode_snapshot(snapshot or self.opening)[0]

    def villages(self):
        return [v for v in self.world.villages.values() if v.player and not v.capital]

    def armed(self, number):
        return one_of((v for v in self.villages() if v.units), number, None)

    def ask(self, who, type_, **fields):
        if who:
            record = self.game.ask(who, type_, **fields)
            assert not record.refusal or record.refusal.detail.endswith(".")

    def share(self, village, *kinds):
        units = village.units if village else {}
        return {kind: -(-units[kind] // 3) for kind in kinds if kind in units} or {"bondi": 1}

    @rule(
        who=pick, aim=pick, mission=st.sampled_from(["siege", "scout", "attack", "raid"]), ms=pause
    )
    def make_war(self, who, aim, mission, ms):
        village = self.armed(who)
        cells = [(v.x, v.y) for v in self.villages() if village and v.player != village.player]
        x, y = one_of(cells + ([] if mission == "siege" else [(1, 0), (2, 0), (0, 0)]), aim, (0, 0))
        kinds = {"scout": ["raven"], "siege": ["catapult", "berserker"]}.get(mission, ["ulfhednar"])
        building = {"building": "great_hall"} if mission == "siege" else {}
        self.ask(village, mission, x=x, y=y, units=self.share(village, *kinds), **building)
        self.wait(ms, ticks=1)

    @rule(who=pick, aim=st.sampled_from(OASES), waves=st.sampled_from([3, 1]), ms=pause)
    def claim(self, who, aim, waves, ms):
        village = self.armed(who)
        for _ in range(waves):
            units = self.share(village, "berserker", "hero")
            self.ask(village, "claim_oasis", x=aim[0], y=aim[1], units=units)
        self.wait(ms, ticks=1)

    @rule(who=pick, aim=st.sampled_from(FREE), hunter=st.none() | pick, ms=pause)
    def settle(self, who, aim, hunter, ms):
        village = self.armed(who)
        units = self.share(village, "skjaldmaer") | {"settler": 3}
        self.ask(village, "found_village", x=aim[0], y=aim[1], units=units)
        if hunter is not None:
            parties = (m.id for m in self.world.marches.values() if m.mission == "found_village")
            rival = self.armed(hunter)
            units = self.share(rival, "ulfhednar")
            self.ask(rival, "intercept", march=one_of(parties, hunter), units=units)
        self.wait(ms, ticks=1)

    @rule(who=pick, aim=pick)
    def reinforce(self, who, aim):
        if village := self.armed(who):
            sites = [*self.villages(), *self.world.oases.values()]
            site = one_of(
                (s for s in sites if s.player == village.player and s is not village), aim, village
            )
            units = self.share(village, "skjaldmaer", "raven")
            self.ask(village, "reinforce", x=site.x, y=site.y, units=units)

    @precondition(lambda self: self.world.rules.conquest)
    @rule(who=pick, aim=pick, ms=pause)
    def conquer(self, who, aim, ms):
        if village := self.armed(who):
            target = one_of(
                (v for v in self.villages() if v.player != village.player), aim, village
            )
            units = self.share(village, "chieftain", "berserker", "ram")
            self.ask(village, "conquer", x=target.x, y=target.y, units=units)
        self.wait(ms, ticks=1)

    @rule(who=pick, aim=pick)
    def farm(self, who, aim):
        if village := self.armed(who):
            cells = {(v.x, v.y): None for v in self.villages()[aim % 3 :]} | dict.fromkeys(OASES)
            targets = [{"x": x, "y": y, "units": {"ulfhednar": 9}} for x, y in cells]
            self.ask(village, "save_farm_list", name="Near", targets=targets)
            self.ask(village, "send_farm_list", farm_list=one_of(self.world.farm_lists, -1))

    @rule(who=pick, how=st.sampled_from(["ban", "vacation", "demolish", "disband"]))
    def step_back(self, who, how):
        if not (village := one_of(self.villages(), who, None)):
            return
        if how == "ban":
            self.game.order(
                {"type": "ban_player", "player": village.player, "hours": 3}, operator="staff"
            )
        elif how == "vacation":
            self.ask(village, "start_vacation", days=2)
        elif how == "demolish":
            self.ask(village, "demolish_building", building="great_hall")
        else:
            self.ask(village, "disband_units", units=self.share(village, "skjaldmaer"))

    @rule(which=pick)
    def undo(self, which):
        world, choices = self.world, []
        for garrison in world.garrisons.values():
            choices += [
                (garrison.player, t, {"garrison": garrison.id})
                for t in ("withdraw_units", "dismiss_guests")
            ]
        choices += [(m.player, "recall_march", {"march": m.id}) for m in world.marches.values()]
        choices += [(o.player, "withdraw_offer", {"offer": o.id}) for o in world.offers.values()]
        for village in self.villages():
            choices += [(village, "cancel_build", {"job": job.id}) for job in village.jobs]
            choices += [(village, "cancel_training", {"batch": each}) for each in village.batches]
            held = map(world.oases.get, village.oases)
            choices += [(village, "release_oasis", {"x": o.x, "y": o.y}) for o in held]
        who, type_, fields = one_of(choices, which, (1, "join_world", {}))
        self.ask(who, type_, **fields)

    @rule(who=pick, aim=pick, amount=st.integers(1, 900))
    def trade(self, who, aim, amount):
        if village := self.armed(who):
            target = one_of(self.villages(), aim)
            self.ask(village, "accept_offer", offer=one_of(self.world.offers, aim))
            self.ask(village, "send_resources", x=target.x, y=target.y, resources={"wheat": amount})
            self.ask(village, "make_offer", gives={"wood": amount}, wants={"iron": amount})

    @rule(who=pick, building=st.sampled_from(["woodcutter", "wall"]), count=st.integers(1, 4))
    def grow(self, who, building, count):
        village = one_of(self.villages(), who, None)
        self.ask(village, "upgrade_building", building=building)
        self.ask(village, "train_units", unit="bondi", count=count)
        if village and len(village.batches) > 1:
            self.ask(village, "cancel_training", batch=one_of(village.batches, count))

    @rule(ms=st.sampled_from(STEPS_MS), ticks=st.integers(1, 4))
    def wait(self, ms, ticks, absent=None):
        for player in sorted(self.world.players.keys() - {absent}):
            self.ask(player, "note_activity")
        for _ in range(ticks):
            self.game.wall_us += ms * 1_000 // ticks
            self.game.keep(self.game.engine.tick(self.game.wall_us))

    @precondition(lambda self: len(self.game.records) > 60 and self.world.now_ms < 2 * DAY_MS)
    @rule(quitter=st.integers(1, 3))
    def play_on_without(self, quitter):
        for _ in range(2):
            self.wait(DAY_MS, ticks=2, absent=quitter)

    @rule()
    def take_snapshot(self):
        self.snapshot = encode_snapshot(self.world), len(self.game.records)

    @invariant()
    def every_change_has_a_named_source_or_sink(self):
        for record in self.game.records[self.posted :]:
            for event in record.events:
                post(self.books, event)
        self.posted = len(self.game.records)
        assert self.books == holdings(self.world)

    @invariant()
    def no_count_is_negative_and_no_stack_is_empty(self):
        for holder in holders(self.world):
            assert min(holder.stock.amounts()) >= 0
            assert all(count > 0 for count in getattr(holder, "units", {}).values())
        assert all(garrison.units for garrison in self.world.garrisons.values())
        assert all(march.units or march.merchants for march in self.world.marches.values())

    @invariant()
    def a_cell_has_one_owner(self):
        world = self.world
        cells = [(site.x, site.y) for site in (*world.villages.values(), *world.oases.values())]
        assert len(set(cells)) == len(cells) == len(world.sites)
        held = [(o, v.id, v.player) for v in world.villages.values() for o in v.oases]
        assert sorted(held) == [
            (o.id, o.village, o.player) for o in world.oases.values() if o.player
        ]
        owned = [(v, p.id) for p in world.players.values() for v in p.villages]
        assert sorted(owned) == sorted(
            (v.id, v.player) for v in world.villages.values() if v.player
        )

    def teardown(self):
        records, live = self.game.records, state_digest(self.world)
        assert state_digest(reduce(fold, records, self.copy())) == live
        snapshot, length = self.snapshot
        assert state_digest(reduce(fold, records[length:], self.copy(snapshot))) == live
        assert self.lines_without_clock_orders() == self.game.lines
        self.check_each_battle()
        self.seen.update(e.mission for e in self.game.events("battle_fought"))
        self.seen.update("razed" for e in self.game.events("village_lost") if not e.npc)
        self.seen.update(e.__struct_config__.tag for record in records for e in record.events)

    def check_each_battle(self):
        """A forecast with the true inputs is the battle, and nobody fights while protected."""
        world = self.copy()
        for record in self.game.records:
            for battle in (each for each in record.events if isinstance(each, BattleFought)):
                forecast_holds(world, battle)
                self.seen["forecast"] += 1
                if battle.defender and battle.mission != "scout":
                    homes = map(world.villages.get, world.players[battle.attacker.player].villages)
                    assert not any(protection_of(world, home, record.at_ms) for home in homes)
            fold(world, record)

    def lines_without_clock_orders(self):
        engine = Engine(self.copy())
        orders = (record for record in self.game.records if record.order)
        sealed = [each for r in orders for each in engine.submit(r.order, r.wall_us)]
        return [each.line for each in (*sealed, *engine.tick(self.game.wall_us))]


@pytest.mark.slow
@pytest.mark.parametrize("ruleset", ["midgard", "classic", "saga"])
def test_random_play(ruleset):
    seen = Counter()
    budget = settings(
        max_examples=25,
        stateful_step_count=50,
        suppress_health_check=list(HealthCheck),
        phases=[Phase.generate, Phase.shrink],
    )
    run_state_machine_as_test(lambda: Play(ruleset, seen), settings=budget)
    # Or the invariants would hold only because nothing happened.
    reached = "siege razed oasis_claimed village_founded famine_struck offer_ended garrison_ended"
    reached += " forecast training_cancelled building_demolished farm_list_sent ban_changed"
    if ruleset == "saga":
        reached += " village_conquered vacation_changed"
    assert set(reached.split()) <= set(seen)
