"""Taking back, banning, erasing, retrying, and a new ruleset."""

import msgspec
import pytest

from midgard_contracts.records import Due
from midgard_contracts.ruleset.files import ruleset_from
from midgard_contracts.state.digest import state_digest
from midgard_contracts.values import DAY_MS, HOUR_MS, Resources
from midgard_services.game.kernel import sweeps
from tests.support.game_kit import FED, bare, bare_game
from tests.unit.game.test_failures import folded


def refused(game, type_, **fields):
    record = game.order({"type": type_, **fields}, operator="operator")
    assert not record.events
    return f"{record.refusal.code}: {record.refusal.detail}"


def changed(**changes):
    base = bare()
    merged = {key: base.get(key, {}) | value for key, value in changes.items() if value}
    return ruleset_from({"extends": "midgard", **base, **changes, **merged})


def park_next(game, ms):
    """Step the clock, with the first thing that falls due failing."""
    game.engine.failures = {game.world.position + 1: "a bug"}
    game.advance(ms)
    return game.world.parked[-1]


def test_what_is_taken_goes_to_the_operators_account_and_must_be_there():
    game = bare_game()
    ours, theirs = game.village(0, 10, units={"bondi": 9}), game.join()
    other = game.village(1, 10, ours.player)
    game.march(ours, "reinforce", other, bondi=4)
    game.land()

    game.admin("take_resources", village=theirs.id, resources={"wood": 700})
    game.admin("take_units", village=ours.id, units={"bondi": 2})
    game.admin("take_units", village=ours.id, units={"bondi": 4}, stationed_at=other.id)

    assert game.stock(theirs).clay - game.stock(theirs).wood == 700
    assert (ours.units, game.world.garrisons) == ({"bondi": 3}, {})
    assert game.last("units_moved").sink == game.last("resources_moved").sink == "operator"
    assert "there are 3 bondi" in refused(game, "take_units", village=ours.id, units={"bondi": 4})
    assert "short of" in refused(game, "take_resources", village=theirs.id, resources={"wood": 700})


def test_a_banned_players_orders_are_refused_and_their_marches_go_on():
    game = bare_game()
    ours = game.village(0, 10, units={"bondi": 5})
    game.march(ours, "reinforce", game.village(1, 10, ours.player), bondi=5)

    game.admin("ban_player", player=ours.player)
    game.land()

    assert game.refusal(ours, "rename_village", name="Back") == "banned"
    assert len(game.world.garrisons) == 1
    assert refused(game, "ban_player", player=99).startswith("not_found")
    game.admin("unban_player", player=ours.player)
    game.send(ours, "rename_village", name="Back")


def test_an_erased_player_has_no_name_and_cannot_be_let_back():
    game = bare_game()
    ours = game.join()
    game.send(ours, "rename_village", name="Astrid's own")

    game.admin("erase_player", player=ours.player)
    game.admin("unban_player", player=ours.player)

    assert (game.world.players[1].name, ours.name) == ("Erased 1", "Nameless stead")
    assert game.refusal(ours, "join_world") == "banned"


def test_a_parked_batch_is_finished_late_and_time_never_runs_backwards():
    game = bare_game()
    ours = game.village(0, 10, resources=750, barracks=1, **FED)
    game.send(ours, "train_units", unit="bondi", count=3)
    due = park_next(game, DAY_MS)
    assert (due.kind, ours.units) == ("training", {})

    game.admin("retry_due", kind=due.kind, subject=due.subject)

    times = [record.at_ms for record in game.records]
    assert (ours.units, game.world.parked, times) == ({"bondi": 3}, [], sorted(times))
    assert state_digest(folded(game.records)) == state_digest(game.world)
    assert refused(game, "retry_due", kind=due.kind, subject=due.subject).startswith("not_found")


@pytest.mark.parametrize("superseded", [False, True])
def test_what_is_discarded_or_superseded_does_not_run(superseded):
    game = bare_game()
    ours = game.join()
    game.send(ours, "upgrade_building", building="farm")
    assert park_next(game, HOUR_MS) == Due("build", ours.id)
    if superseded:
        game.send(ours, "cancel_build", job=ours.jobs[0].id)
        game.send(ours, "upgrade_building", building="woodcutter")

    game.admin("retry_due", kind="build", subject=ours.id, discard=not superseded)

    assert (len(ours.jobs), game.world.parked) == (1, [])


def test_a_new_ruleset_changes_every_rate_at_once_and_nothing_under_way(monkeypatch):
    monkeypatch.setattr(sweeps, "VILLAGES_PER_RECORD", 2)
    game = bare_game()
    ours = game.village(0, 10, units={"bondi": 10}, **FED)
    far = game.village(0, -15, ours.player)
    game.join(), game.join()
    march = game.march(ours, "reinforce", far, bondi=10)
    game.advance(HOUR_MS)
    before, upkeep, arrives_ms = game.stock(far), ours.upkeep, march.arrives_ms
    units = {"bondi": {"speed": 1, "upkeep": game.world.rules.units["bondi"].upkeep + 2}}

    rules = changed(villages={"bare_field_output": 10}, units=units)
    order = game.admin("activate_ruleset", ruleset=rules)

    reviews = game.records[order.position :]
    assert [(each.due.kind, each.at_ms) for each in reviews] == [("rate_review", HOUR_MS)] * 3
    assert (game.stock(far), far.production.wood) == (before, 40)
    assert (ours.upkeep, march.arrives_ms) == (upkeep + 20, arrives_ms)
    assert all(
        village.production.wood >= 40 for village in game.world.villages.values() if village.player
    )
    game.advance(HOUR_MS)
    assert game.stock(far).wood == (before + Resources.each(40)).wood
    assert state_digest(folded(game.records)) == state_digest(game.world)


def test_switching_idleness_on_watches_those_who_play_already():
    game = bare_game(idle=False)
    ours = game.join()
    game.admin("activate_ruleset", ruleset=changed())
    game.advance(game.world.rules.idle.npc_after_days * DAY_MS)
    assert game.last("player_retired").player == ours.player


@pytest.mark.parametrize(
    ("harm", "cause"),
    [
        (lambda rules: rules["map"].update(radius=31), "does_not_fit: `map`"),
        (lambda rules: rules["units"].pop("bondi"), "does_not_fit: `units.bondi`"),
        (lambda rules: rules["buildings"]["farm"].update(copies=5), "`buildings.farm` must keep"),
        (lambda rules: rules["buildings"]["wall"]["levels"].popitem(), "`buildings.wall` must"),
        (lambda rules: rules["oases"].update(wild_stock=1), "`oases.wild_stock`"),
        (lambda rules: rules.pop("alliances"), "`alliances` cannot be switched off"),
        (lambda rules: rules["units"]["bondi"].update(trained_at="inn"), "invalid_command: `units"),
    ],
)
def test_a_ruleset_that_does_not_fit_is_refused_with_its_key(harm, cause):
    game = bare_game()
    rules = msgspec.to_builtins(game.world.rules)
    harm(rules)
    assert cause in refused(game, "activate_ruleset", ruleset=rules)
