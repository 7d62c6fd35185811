"""Protection cannot be used to steal or to hide, and goods cannot be put out of reach."""

import pytest

from midgard_contracts.state.protection import protection_of
from midgard_contracts.values import DAY_MS, HOUR_MS, Resources
from tests.support.alliance_kit import clan, found, sign
from tests.support.game_kit import FED, GROWN, bare_game, wild_game

both_revisions = pytest.mark.parametrize("revision", [1, 2])


def protection(game, site):
    protected = protection_of(game.world, site, game.world.now_ms)
    return protected and protected.reason


@both_revisions
def test_a_march_on_a_wild_oasis_turns_home_if_a_player_has_claimed_it(revision):
    game = wild_game(revision=revision)
    thief = game.give(game.join(), units={"bondi": 100}, **FED)
    holder = game.village(3, 0, great_hall=5, resources=300, **GROWN)
    oasis = game.world.site_at(1, 0)
    march = game.march(thief, "attack", oasis, bondi=100)
    game.strike(holder, "claim_oasis", oasis, ulfhednar=50)
    game.advance_to(march.arrives_ms)
    assert protection(game, thief) == "shield"
    if revision == 1:
        assert game.last("battle_fought").loot
    else:
        assert game.last("march_thwarted").code == "invalid_target"
        assert (march.units, march.stock) == ({"bondi": 100}, Resources())


@pytest.mark.parametrize(("revision", "left"), [(1, "shield"), (2, "small")])
def test_scouting_a_player_ends_the_shield(revision, left):
    game = wild_game(revision=revision)
    beginner = game.give(game.join(), units={"raven": 2})
    game.march(beginner, "scout", game.world.site_at(2, 0), raven=1)
    assert protection(game, beginner) == "shield"
    game.march(beginner, "scout", game.village(0, 10), raven=1)
    assert protection(game, beginner) == left


def hosting(game, host):
    ally = game.village(0, 12, **GROWN)
    clan(game, ally, host)
    return game.strike(ally, "reinforce", host, ulfhednar=5)


def test_a_shield_does_not_cover_an_allys_army():
    game = bare_game()
    beginner, foe = (
        game.give(game.join(), **GROWN),
        game.village(0, 10, units={"bondi": 2}, **GROWN),
    )
    guests = hosting(game, beginner)
    game.march(foe, "attack", beginner, bondi=1)
    game.send(beginner, "dismiss_guests", garrison=guests.id)
    assert protection(game, beginner) == "shield"


@pytest.mark.parametrize(("revision", "outcome"), [(1, "march_thwarted"), (2, "battle_fought")])
def test_protection_that_begins_after_a_march_has_left_does_not_stop_it(revision, outcome):
    game = bare_game(revision=revision)
    small, foe = game.village(0, 11), game.village(0, 10, units={"bondi": 9}, **GROWN)
    guests = hosting(game, small)
    march = game.march(foe, "attack", small, bondi=9)
    game.advance_to(march.arrives_ms - 1_000)
    game.send(small, "dismiss_guests", garrison=guests.id)
    assert protection(game, small) == "small"
    game.advance(1_000)
    assert game.last(outcome).march == march.id


def test_a_treaty_that_begins_after_a_march_has_left_still_stops_it():
    game = bare_game()
    ours, theirs = game.village(0, 10, units={"bondi": 9}, **GROWN), game.village(0, 11, **GROWN)
    game.march(ours, "attack", theirs, bondi=9)
    sign(game, found(game, ours), found(game, theirs), "pact")
    game.land()
    assert game.last("march_thwarted").code == "treaty_forbids"


def test_a_small_player_is_not_protected_while_a_slow_attack_of_theirs_is_out():
    game = bare_game(fair_play={"aggression_hours": 2})
    small, victim = (
        game.village(0, 10, units={"ram": 1}, farm=[3] * 2),
        game.village(0, 19, **GROWN),
    )
    march = game.march(small, "attack", victim, ram=1)
    game.advance_to(march.arrives_ms - 1)
    assert protection(game, small) is None
    game.advance(2 * HOUR_MS)
    assert protection(game, small) is None
    game.advance(1)
    assert protection(game, small) == "small"


def looted(revision, offered):
    game = bare_game(revision=revision)
    victim = game.village(0, 10, market=10, warehouse=10, granary=10, **GROWN)
    game.give(victim, resources={"wood": 10_000})
    if offered:
        game.send(victim, "make_offer", gives={"wood": offered}, wants={"iron": 3 * offered})
    game.strike(game.village(0, 11, **GROWN), "attack", victim, ulfhednar=500)
    return game, victim, game.last("battle_fought").loot


def test_goods_on_offer_are_looted_as_if_they_stood_in_the_store():
    _, _, plain = looted(2, offered=0)
    game, victim, loot = looted(2, offered=10_000)
    assert loot == plain
    assert loot.wood > 5_000 > looted(1, offered=10_000)[2].wood
    assert not game.world.offers
    assert game.stock(victim).wood == looted(2, offered=0)[0].stock(victim).wood


def test_an_offer_that_loses_nothing_stands():
    game = bare_game()
    victim = game.village(0, 10, market=1, **GROWN)
    game.send(victim, "make_offer", gives={"wood": 100}, wants={"iron": 100})
    game.strike(game.village(0, 11, **GROWN), "raid", victim, bondi=4)
    assert game.last("battle_fought").loot.wood
    assert len(game.world.offers) == 1


def test_goods_on_offer_decay_with_the_store():
    game = bare_game(villages={"bare_field_output": 0})
    village = game.village(0, 10, market=1)
    game.send(village, "make_offer", gives={"wood": 500}, wants={"iron": 500})
    game.advance(8 * DAY_MS)
    assert (game.stock(village).wood, game.world.offers) == (450, {})


def test_a_player_is_told_what_a_full_store_kept_and_lost():
    game = bare_game(villages={"bare_field_output": 0})
    giver, taker = game.village(0, 10, market=5), game.village(0, 11)
    room = taker.capacity.wood - 500
    game.give(taker, resources={"wood": room - 100})
    game.send(giver, "send_resources", x=0, y=11, resources={"wood": 400, "clay": 50})
    game.land()
    told = game.last("store_overflowed")
    assert (told.kept, told.lost) == (Resources(100, 50), Resources(300))
    assert game.last("resources_delivered").lost == Resources(300)
    assert "store_overflowed" in game.reports(taker.player)
    assert "store_overflowed" not in game.reports(giver.player)


def test_loot_that_does_not_fit_is_reported():
    game = bare_game()
    raider = game.village(0, 10, resources=9_999, **GROWN)
    game.strike(raider, "raid", game.village(0, 11, **GROWN), bondi=10)
    game.land()
    told = game.last("store_overflowed")
    assert (told.player, told.kept) == (raider.player, Resources())
    assert told.lost == game.last("battle_fought").loot != Resources()


@pytest.mark.parametrize("source", ["construction", "offer", "training"])
def test_a_refund_that_does_not_fit_is_reported(source):
    game = bare_game()
    village = game.village(0, 10, market=1, barracks=1)
    if source == "construction":
        game.send(village, "upgrade_building", building="farm")
        undo = "cancel_build", {"job": village.jobs[0].id}
    elif source == "offer":
        game.send(village, "make_offer", gives={"wood": 100}, wants={"iron": 100})
        undo = "withdraw_offer", {"offer": village.offers[0]}
    else:
        game.send(village, "train_units", unit="bondi", count=1)
        undo = "cancel_training", {"batch": village.batches[0]}
    game.give(village, resources=9_999)
    game.send(village, undo[0], **undo[1])
    assert (game.last("store_overflowed").source, game.last("store_overflowed").kept) == (
        source,
        Resources(),
    )


def test_the_queue_shows_what_it_will_build_after_a_building_is_lowered():
    game = bare_game()
    village = game.village(0, 10, warehouse=[10, 10], granary=[10, 10], resources=90_000, farm=7)
    for _ in range(3):
        game.send(village, "upgrade_building", building="farm")
    game.give(village, farm=6)
    shown = [job.level for job in game.view(village).build_queue]
    game.advance(7 * DAY_MS)
    assert shown == [event.level for event in game.events("building_changed")[-3:]] == [7, 8, 9]
