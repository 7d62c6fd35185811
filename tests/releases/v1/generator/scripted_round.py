"""A scripted round that uses every mechanic of release 1, played in the release's own engine."""

from itertools import cycle

from msgspec.structs import replace
from tests.clans import clan, enrol, sign
from tests.kit import FED, GROWN, Game, bare

from midgard_contracts.state.digest import EVERY, PARTS
from midgard_contracts.values import DAY_MS, HOUR_MS, MINUTE_MS

SEAT = {
    "great_hall": 10,
    "warehouse": 10,
    "granary": 10,
    "barracks": 3,
    "residence": 10,
    "market": 10,
    **GROWN,
}
YGGDRASIL_DAY = 40


def new_game(ruleset):
    """Oases lie beside Yggdrasil and on the rim. Every cell 3 to 25 fields out is free."""
    nothing = {"oases": 0, "npc_villages": 0, "reserved": 0}
    zones = {
        "centre": nothing | {"up_to": 1, "oases": 4},
        "inner": nothing | {"up_to": 2, "npc_villages": 8},
        "mid": nothing | {"up_to": 25},
        "rim": {"oases": 250, "npc_villages": 100, "reserved": 200},
    }
    return Game(
        ruleset,
        map={"radius": 30, "zones": zones},
        oases={"types": bare(ruleset)["oases"]["types"] | {"wood": {"count": 254}}},
        npc={"top_tier": 2},
        yggdrasil={"opens_on_day": YGGDRASIL_DAY, "units": {"huskarl": 20, "skjaldmaer": 20}},
        holds={"start_gold": 6_000},
    )


def seat(game, x, y, player=None, **units):
    """A grown village that can do anything."""
    mansion = {"hero_mansion": 20} if game.world.rules.oases.needs_hero else {}
    village = game.village(x, y, player, **SEAT, **mansion)
    return game.give(village, units=units, resources=9_000)


def claim(game, village, oasis):
    hero = {"hero": 1} if game.world.rules.oases.needs_hero else {}
    return game.strike(village, "claim_oasis", oasis, berserker=300, **hero)


def shield_loopholes(game, ours):
    """What a beginner's shield allows under rules revision 1, and no later one."""
    beginner = game.give(game.join(), units={"bondi": 200, "raven": 5}, **FED)
    oasis = game.world.site_at(0, 1)
    attack = game.march(beginner, "attack", oasis, bondi=200)
    claim(game, ours, oasis)
    game.advance_to(attack.arrives_ms)
    assert game.last("battle_fought").loot
    game.strike(beginner, "scout", ours, raven=5)
    friend = seat(game, 20, 0)
    clan(game, friend, beginner)
    game.strike(friend, "reinforce", beginner, huskarl=50)
    aim = {"x": beginner.x, "y": beginner.y, "units": {"bondi": 5}}
    assert game.refusal(ours, "attack", **aim) == "target_protected"

    small = game.village(20, 2)
    enrol(game, game.world.alliances[game.world.players[friend.player].alliance], small)
    game.strike(friend, "reinforce", small, bondi=2)
    attack = game.march(ours, "attack", small, bondi=20)
    game.advance_to(attack.arrives_ms - 1_000)
    game.send(small, "dismiss_guests", garrison=small.guests[0])
    game.advance(1_000)
    return friend


def store_and_queue_loopholes(game, ours):
    """Outcomes of rules revision 1 that concern stores, queues and timed marches."""
    hoarder = seat(game, 3, 8)
    game.send(hoarder, "make_offer", gives={"wood": 4_000}, wants={"iron": 12_000})
    game.strike(ours, "attack", hoarder, bondi=400)
    game.give(hoarder, resources=30_000)
    game.send(hoarder, "withdraw_offer", offer=hoarder.offers[0])
    game.give(ours, resources=30_000)
    game.send(ours, "send_resources", x=hoarder.x, y=hoarder.y, resources={"clay": 900})
    game.advance(3 * HOUR_MS)

    game.give(hoarder, great_hall=8)
    game.give(ours, units={"catapult": 12})
    aim = {"x": hoarder.x, "y": hoarder.y, "building": "great_hall"}
    game.send(ours, "siege", units={"catapult": 12}, **aim)
    game.advance_to(game.last("march_started").arrives_ms - MINUTE_MS)
    for _ in range(2):
        game.send(hoarder, "upgrade_building", building="great_hall")
    game.advance(MINUTE_MS)
    assert game.last("battle_fought").bombardment.hit

    game.give(hoarder, units={"bondi": 10})
    later = game.world.now_ms + 12 * HOUR_MS
    game.send(hoarder, "raid", x=1, y=1, units={"bondi": 10}, arrive_at_ms=later)
    game.strike(ours, "raid", hoarder, berserker=50)
    game.advance_to(later)
    assert game.events("timed_march_failed")


def make_friends(game, ours, ally, feeder, stranger):
    first, second = clan(game, ours), clan(game, ally)
    enrol(game, first, feeder, "thane")
    game.send(ours, "describe_alliance", description="Vi håller norden.")
    game.send(ours, "hand_over_lead", player=feeder.player)
    game.send(ours, "invite_player", player=stranger.player)
    game.send(ours, "withdraw_invitation", player=stranger.player)
    game.send(ours, "invite_player", player=stranger.player)
    game.send(stranger, "decline_invitation", alliance=first.id)
    game.send(stranger, "apply_to_alliance", alliance=first.id)
    game.send(stranger, "withdraw_application", alliance=first.id)
    for answer in ("decline_application", "accept_application"):
        game.send(stranger, "apply_to_alliance", alliance=first.id)
        game.send(ours, answer, player=stranger.player)
    game.send(ours, "expel_member", player=stranger.player)
    game.send(ours, "propose_treaty", alliance=second.id, state="pact")
    game.send(ours, "withdraw_proposal", alliance=second.id)
    game.send(ours, "propose_treaty", alliance=second.id, state="pact")
    game.send(ally, "decline_treaty", alliance=first.id)
    sign(game, first, second, "ally")
    return first


def make_peace(game, ours, ally):
    game.give(ours, resources=9_000, units={"settler": 3, "bondi": 30})
    game.send(ours, "rename_village", name="Björkö")
    game.send(ours, "upgrade_building", building="wall")
    game.send(ours, "upgrade_building", building="iron_mine", index=2)
    game.send(ours, "cancel_build", job=ours.jobs[-1].id)
    game.send(ours, "train_units", unit="bondi", count=12)
    game.send(ours, "train_units", unit="berserker", count=3)
    game.send(ally, "make_offer", gives={"wood": 100}, wants={"iron": 100})
    game.send(ours, "accept_offer", offer=ally.offers[0])
    game.march(ours, "reinforce", ally, bondi=20)
    game.send(ours, "recall_march", march=game.march(ours, "reinforce", ally, bondi=1).id)
    game.send(ours, "found_village", x=0, y=15, units={"settler": 3})
    game.advance(DAY_MS)
    game.send(ours, "withdraw_units", garrison=ours.abroad[0], units={"bondi": 5})


def contest_oases(game, ours):
    holder, thief = seat(game, 3, 0), seat(game, 4, 0)
    oasis = game.world.site_at(1, 0)
    clan(game, holder)
    clan(game, thief, seat(game, 6, 0))
    claim(game, holder, oasis)
    game.strike(holder, "reinforce", oasis, skjaldmaer=10)
    while oasis.player != thief.player:
        claim(game, thief, oasis)
        game.advance(HOUR_MS)
    game.send(ours, "release_oasis", x=0, y=1)

    # The claimant loses its oasis slot on the way.
    late = seat(game, -3, 0, berserker=300)
    units = {"berserker": 300} | ({"hero": 1} if game.world.rules.oases.needs_hero else {})
    march = game.march(
        game.give(late, units=units), "claim_oasis", game.world.site_at(-1, 0), **units
    )
    game.give(late, **{game.world.rules.oases.slot_building: 1})
    game.advance_to(march.arrives_ms)


def make_war(game, ours, ally, feeder, foe, first):
    clan(game, foe, seat(game, -7, 8))
    game.send(foe, "declare_war", alliance=first.id)
    game.give(ours, units={"bondi": 70, "raven": 5})
    aim = {"x": foe.x, "y": foe.y, "arrive_at_ms": game.world.now_ms + 9 * HOUR_MS}
    for _ in range(2):
        game.send(ours, "plan_attack", members=[{"village": ours.id, "units": {"bondi": 5}}], **aim)
    game.send(ours, "cancel_plan", plan=max(first.plans))
    game.send(ours, "scout", units={"raven": 5}, **aim)
    game.send(ours, "raid", units={"bondi": 5}, **aim)
    game.send(ours, "cancel_timed_march", march=game.last("timed_march_set").march)
    game.march(ours, "attack", game.give(foe, wall=4), bondi=60)
    game.advance(DAY_MS)
    game.strike(ours, "siege", foe, "market", catapult=10, ram=6, berserker=400)
    game.strike(ours, "raid", game.world.site_at(1, 1), berserker=100, ulfhednar=20)

    game.give(foe, units={"settler": 3, "skjaldmaer": 2})
    game.send(foe, "found_village", x=12, y=8, units={"settler": 3, "skjaldmaer": 2})
    game.give(feeder, units={"ulfhednar": 30})
    party = game.last("march_started").march
    game.send(feeder, "intercept", march=party, units={"ulfhednar": 30})
    game.advance(6 * HOUR_MS)

    outpost = game.village(-3, 6, foe.player, warehouse=0, granary=0, great_hall=3)
    game.send(outpost, "found_hold")
    while outpost.id in game.world.villages:
        game.strike(ours, "siege", outpost, "great_hall", catapult=12)
    game.send(ally, "end_treaty", alliance=first.id)
    game.advance(DAY_MS)
    game.send(ours, "leave_alliance")
    game.send(foe, "dissolve_alliance")


def govern(game, ours, feeder):
    game.admin("ban_player", player=feeder.player, reason="Feeds player 1")
    game.refusal(feeder, "note_activity")
    game.admin("unban_player", player=feeder.player)
    game.admin("take_resources", village=ours.id, resources={"wood": 100}, reason="Was fed")
    game.admin("take_units", village=game.give(ours, units={"bondi": 3}).id, units={"bondi": 3})
    game.admin("pause_world")
    game.refusal(ours, "rename_village", name="Hedeby")
    game.admin("resume_world")
    game.admin("set_speed", speed_thousandths=3_000)
    game.order({"type": "retry_due", "kind": "build", "subject": ours.id}, operator="operator")
    rules = game.world.rules
    walls = replace(rules.combat, wall_bonus_percent=12)
    fields = replace(rules.villages, bare_field_output=3)
    game.admin(
        "activate_ruleset", ruleset=replace(rules, name="walls", combat=walls, villages=fields)
    )
    game.admin("erase_player", player=feeder.player)
    game.village(-9, -9, ours.player, units={"berserker": 300, "raven": 4})


def wait_for_yggdrasil(game, active, banned_jarl):
    """Everybody else falls idle. The banned jarl keeps the lead by sending refused orders."""
    game.admin("ban_player", player=banned_jarl.player, reason="Shares an account")
    while game.world.now_ms < YGGDRASIL_DAY * DAY_MS:
        for village in active:
            game.send(village, "note_activity")
        game.refusal(banned_jarl, "note_activity")
        game.advance(4 * DAY_MS)


class DigestFiller:
    """A record's digest covers only the entities whose id falls into one part in 127.

    This fills the log with orders that change little, to steer a new entity into that part.
    """

    def __init__(self, game, villages):
        self.game = game
        self.villages = cycle(villages)

    def before_next_digest(self):
        """Go on until the next order's entity will be covered by the next digest."""
        world = self.game.world
        while (world.new_id() + 10) % PARTS != (world.position - 1) // EVERY + 1:
            self.game.send(next(self.villages), "note_activity")

    def up_to(self, position):
        while self.game.world.position < position:
            self.game.send(next(self.villages), "note_activity")


def show_everything_to_digests(game, ours, ally, filler):
    """Leave an entity of every type standing, each where a record's digest covers it."""
    world = game.world
    filler.up_to(EVERY + 1)
    chief = game.join().player
    filler.before_next_digest()
    home = seat(game, 10, -10, chief, bondi=100)
    neighbour, partner = seat(game, 11, -10), seat(game, 14, -10)
    filler.before_next_digest()
    alliance = clan(game, home, neighbour)
    other = clan(game, partner)
    filler.before_next_digest()
    game.strike(home, "reinforce", neighbour, bondi=10)
    sign(game, alliance, other, "pact")
    game.send(partner, "end_treaty", alliance=alliance.id)
    game.send(home, "invite_player", player=ours.player)
    aim = {"x": ally.x, "y": ally.y, "arrive_at_ms": world.now_ms + 5 * DAY_MS}
    game.send(home, "plan_attack", members=[{"village": home.id, "units": {"bondi": 5}}], **aim)
    game.send(home, "upgrade_building", building="sawmill")
    filler.before_next_digest()
    game.march(home, "raid", ally, bondi=10)
    filler.up_to(2 * EVERY + 1)

    for command, fields in (
        ("train_units", {"unit": "bondi", "count": 20}),
        ("make_offer", {"gives": {"clay": 300}, "wants": {"wheat": 400}}),
        ("attack", {"units": {"bondi": 5}, **aim}),
        ("found_hold", {}),
    ):
        filler.before_next_digest()
        game.send(home, command, **fields)
    filler.up_to(3 * EVERY + 1)
    return home


def play(ruleset):
    """The game on the day that Yggdrasil opens, and three villages of active players."""
    game = new_game(ruleset)
    ours, ally, foe, feeder, stranger = (
        seat(game, x, y, bondi=40) for x, y in ((0, 3), (4, 6), (-5, 8), (2, 8), (9, 9))
    )
    banned_jarl = shield_loopholes(game, ours)
    store_and_queue_loopholes(game, ours)
    alliance = make_friends(game, ours, ally, feeder, stranger)
    make_peace(game, ours, ally)
    contest_oases(game, ours)
    make_war(game, ours, ally, feeder, foe, alliance)
    govern(game, ours, feeder)
    wait_for_yggdrasil(game, (ours, ally), banned_jarl)
    filler = DigestFiller(game, (ours, ally))
    home = show_everything_to_digests(game, ours, ally, filler)
    filler.up_to(5 * EVERY - 100)
    return game, ours, ally, home
