"""The tools that answer disputes, each run as its command on a small archive."""

import json
import stat
from fractions import Fraction
from pkgutil import resolve_name

import pytest
from typer import Typer
from typer.testing import CliRunner

from midgard_contracts.chain import ChainError
from midgard_contracts.events.combat import BattleFought
from midgard_contracts.state import snapshot
from midgard_contracts.state.digest import state_digest
from midgard_contracts.values import DAY_MS, GRAINS, HOUR_MS
from midgard_services.infra.archive import ArchiveError, write_archive
from midgard_services.operations.audit import snapshots
from midgard_services.operations.disputes import timeline
from midgard_services.operations.disputes.errors import DisputeError
from midgard_services.operations.disputes.moments import Moment, game_time
from tests.support.game_kit import Game, bare
from tests.unit.operations.audit.test_tampering import forge

pytestmark = pytest.mark.slow

RULES = bare() | {"fair_play": {"protected_under_population": 0}}
SIDES = ("sources", "sinks")
EVERY_TOOL = [
    ("history", "--player", "1"),
    ("replay", "--at", "3"),
    ("explain", "--player", "1"),
    ("ledger",),
    ("suspects",),
    ("whatif", "--without-player", "2"),
]


def play(name="Birka"):
    """The first battle of the rules' table, a refusal, a build, and a third player's raid."""
    game = Game(**RULES)
    ours = game.village(0, 10, units={"berserker": 50, "ram": 5}, resources=300)
    theirs = game.village(3, 14, units={"huskarl": 30}, wall=3)
    game.give(ours, great_hall=1, farm=[10] * 6)
    game.give(theirs, farm=[10] * 6, great_hall=10, barracks=10)
    game.send(ours, "rename_village", name=name)
    game.advance(HOUR_MS)
    game.march(ours, "attack", theirs, berserker=50, ram=5)
    game.refusal(ours, "raid", x=3, y=14, units={"berserker": 1})
    game.send(ours, "upgrade_building", building="woodcutter")
    game.land()
    game.land()
    third = game.village(0, 12, units={"bondi": 40})
    game.send(game.join(), "upgrade_building", building="farm")
    game.march(third, "raid", theirs, bondi=40)
    game.advance(DAY_MS)
    return game


@pytest.fixture(scope="module")
def game():
    return play()


@pytest.fixture
def archive(game, tmp_path):
    write_archive(tmp_path / "main.jsonl", "main", game.lines)
    return tmp_path / "main.jsonl"


def run(path, tool, *options, code=0):
    app = Typer()
    app.command()(resolve_name(f"midgard_services.cli.{tool}:{tool}"))
    arguments = ["--log", str(path), *map(str, options)]
    result = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result.stdout


def ask(path, tool, *options, code=0):
    return json.loads(run(path, tool, *options, "--json", code=code))


def record_with(game, tag):
    return next(r for r in game.records if any(e.__struct_config__.tag == tag for e in r.events))


@pytest.mark.parametrize(
    ("text", "moment"),
    [
        ("#1,234", ("position", 1234)),
        ("day 12 08:30", ("at_ms", 12 * DAY_MS + 8 * HOUR_MS + 1_800_000)),
        (" Day 0,  0:00:01.5", ("at_ms", 1_500)),
        (game_time(123_456_789), ("at_ms", 123_456_789)),
        ("90ms", ("at_ms", 90)),
        ("1970-01-02", ("wall_us", DAY_MS * 1_000)),
        ("1970-01-01T03:00+02:00", ("wall_us", HOUR_MS * 1_000)),
        ("1970-01-01 01:00:00 UTC", ("wall_us", HOUR_MS * 1_000)),
    ],
)
def test_a_moment_is_a_position_a_game_time_or_a_date(text, moment):
    assert Moment.parse(text) == moment


@pytest.mark.parametrize("text", ["", "0", "-3", "01/02/2026", "day 1 24:00", "1.234", "9" * 5_000])
def test_an_unclear_moment_is_not_guessed(text):
    with pytest.raises(DisputeError):
        Moment.parse(text)


def test_history_has_orders_refusals_and_what_befell(game, archive):
    battle = record_with(game, "battle_fought")
    steps = ask(archive, "history", "--player", "player 1")["steps"]
    assert [s["refusal"]["code"] for s in steps if "refusal" in s] == ["not_enough_units"]
    assert {s["order"].get("player") for s in steps if "order" in s} == {1, None}
    within = ("--from", battle.position, "--to", game_time(battle.at_ms))
    [step] = ask(archive, "history", "--player", 2, *within)["steps"]
    assert step["position"] == battle.position
    assert f"explain --battle {battle.position}" in run(archive, "history", "--player", 2)


def test_history_says_when_units_went_on_record_late(tmp_path):
    game = Game(**RULES)
    village = game.village(0, 10, barracks=1, farm=[10] * 6, resources=600)
    for count in (1, 3):
        order = game.send(village, "train_units", unit="bondi", count=count)
        game.advance(DAY_MS)
        write_archive(path := tmp_path / f"{count}.jsonl", "main", game.lines)
        shown = run(path, "history", "--player", village.player, "--from", order.position)
        assert f"{count} bondi: training -> village" in shown
        assert ("on record only now" in shown) == (count > 1)


def test_replay_gives_the_state_of_that_moment(game, archive):
    assert ask(archive, "replay")["world"]["state_digest"] == state_digest(game.world)
    ours, battle = game.world.site_at(0, 10), record_with(game, "battle_fought")
    early = ask(archive, "replay", "--village", ours.id, "--at", "day 0 00:30")["village"]
    assert (early["units"], early["stock"]["iron"]) == ({"berserker": 50, "ram": 5}, 800 + 8 // 2)
    player = ask(archive, "replay", "--player", 1, "--at", battle.position)["player"]
    assert player["villages"][1]["marches"][0]["units"] == {"berserker": 12, "ram": 1}
    first = player["villages"][0]
    half = ask(archive, "replay", "--village", first["id"], "--at", "day 0 00:30")["village"]
    assert half["stock"]["wood"] == 750 + half["production"]["wood"] // 2


def test_a_battle_is_worked_out_step_by_step(game, archive):
    position = record_with(game, "battle_fought").position
    working = ask(archive, "explain", "--battle", position)
    result = {line["step"]: line["result"] for line in working["steps"]}
    wall = game.world.rules.buildings["wall"].effect_at(1)
    assert (result["attack"], result["wall"], working["as_recorded"]) == ("4300", "1", True)
    assert Fraction(result["D"]) == (30 * 80 + wall) * Fraction(108, 100)
    assert (result["attacker keeps"], result["load"]) == ("12 berserker + 1 ram", "360")
    assert "50 berserker x 80 + 5 ram x 60 => 4300" in run(archive, "explain", "--battle", position)


def test_a_siege_shows_its_shot_and_scouts_their_own_arithmetic(tmp_path):
    game = Game(**RULES)
    ours = game.village(0, 10, units={"catapult": 20, "raven": 4}, farm=[10] * 6)
    game.village(0, 11, units={"raven": 1})
    game.send(ours, "scout", x=0, y=11, units={"raven": 4})
    game.send(ours, "siege", x=0, y=11, units={"catapult": 20}, building="granary")
    game.advance(HOUR_MS)
    write_archive(path := tmp_path / "main.jsonl", "main", game.lines)
    positions = [r.position for r in game.records if set(map(type, r.events)) & {BattleFought}]
    scouts, siege = (
        {line["step"]: line["result"] for line in ask(path, "explain", "--battle", at)["steps"]}
        for at in positions
    )
    assert (scouts["A"], scouts["D"], scouts["attacker keeps"]) == ("140", "20", "3 raven")
    hit = game.last("battle_fought").bombardment.hit
    assert (siege["chance"], siege["shot"]) == ("80%", "hit" if hit else "miss")


def test_a_forged_battle_and_forged_books_are_exposed(game, tmp_path):
    records = [json.loads(line) for line in game.lines]
    position = record_with(game, "battle_fought").position
    for event in records[position - 1]["events"]:
        if event["type"] == "battle_fought":
            event["attacker"]["survivors"]["ram"] = 5
        elif event["type"] == "stock_settled":
            event["stock"]["wood"] += 1
    write_archive(path := tmp_path / "forged", "main", forge(records))
    assert not ask(path, "explain", "--battle", position, code=1)["as_recorded"]
    books = ask(path, "ledger", "--village", game.world.site_at(3, 14).id, "--to", position, code=1)
    assert books["resources"]["difference"] == {"wood": 1}


def test_causes_lead_back_to_orders_and_their_givers(game, archive):
    ordered = record_with(game, "march_started")
    march = ask(archive, "explain", "--march", game.events("march_started")[0].march)
    assert [s.get("origin", s.get("order"))["position"] for s in march["steps"]] == [
        ordered.position
    ] * 3
    theirs = ask(archive, "explain", "--village", game.world.site_at(3, 14).id, "--limit", 2)
    assert {(i["player"], i["operator"]) for i in theirs["influences"]} == {
        (None, "operator"),
        (1, None),
        (3, None),
    }
    assert (len(theirs["steps"]), theirs["left_out"] > 0) == (2, True)
    steps = ask(archive, "explain", "--player", 1)["steps"]
    [built] = [s for s in steps if s.get("due", {}).get("kind") == "build"]
    assert built["origin"]["command"]["building"] == "woodcutter"


@pytest.mark.parametrize(
    "period", [(), ("--from", "day 0 00:10:00.001", "--to", "day 0 09:00"), ("--from", 9)]
)
def test_the_books_balance_for_any_village_and_period(game, archive, period):
    for village in [(), *(("--village", v.id) for v in game.world.villages.values())]:
        books = ask(archive, "ledger", *village, *period)
        for book in (books["resources"], books["units"]):
            for kind in ("wood", "wheat", "berserker", "huskarl"):
                came, went = (sum(a.get(kind, 0) for a in book[s].values()) for s in SIDES)
                assert book["opening"].get(kind, 0) + came - went == book["closing"].get(kind, 0)


def test_the_books_name_each_source_and_sink(game, archive):
    books = ask(archive, "ledger", "--village", game.world.site_at(0, 10).id)
    assert sum(books["resources"]["sources"]["attack"].values()) == 360 * GRAINS
    assert books["units"]["sinks"] == {"attack": {"berserker": 50, "ram": 5}}
    assert ask(archive, "ledger")["units"]["sinks"]["battle"]["berserker"] == 38


def ruleset_file(tmp_path, **changes):
    path = tmp_path / "rules.json"
    path.write_text(json.dumps({"extends": "midgard"} | RULES | changes))
    return path


@pytest.mark.parametrize("start", [(), ("--from", "day 0 01:30")])
def test_stronger_walls_first_show_in_the_battle(game, archive, tmp_path, start):
    same = ask(archive, "whatif", "--ruleset", ruleset_file(tmp_path), *start)
    assert (same["first_divergence"], any(same["rankings"].values())) == (None, False)
    before, walls = archive.read_bytes(), ruleset_file(tmp_path, combat={"wall_bonus_percent": 90})
    outcome = ask(archive, "whatif", "--ruleset", walls, *start)
    battle = record_with(game, "battle_fought")
    assert outcome["first_divergence"]["real"]["position"] == battle.position
    [ours] = [shift for shift in outcome["rankings"]["plunder"] if shift["player"] == 1]
    assert (ours["real_score"], ours["score"], archive.read_bytes()) == (360, 0, before)
    assert "With the change:" in run(archive, "whatif", "--ruleset", walls, *start)


def test_whatif_plays_each_stretch_by_its_own_revision(tmp_path):
    game = Game(revision=1, **RULES)
    game.send(game.join(), "upgrade_building", building="farm")
    game.revise()
    game.join()
    game.advance(DAY_MS)
    write_archive(path := tmp_path / "main.jsonl", "main", game.lines)
    outcome = ask(path, "whatif", "--ruleset", ruleset_file(tmp_path))
    assert (outcome["first_divergence"], outcome["newly_refused"]) == (None, 0)


def test_taking_a_player_out_shifts_nobody_else(tmp_path):
    """Left to itself, the world would give each later player another quadrant and id."""
    game = Game(**RULES)
    homes = [game.join() for _ in range(6)]
    for home in homes:
        game.send(home, "upgrade_building", building="farm")
    game.advance(DAY_MS)
    write_archive(path := tmp_path / "main.jsonl", "main", game.lines)
    outcome = ask(path, "whatif", "--without-player", 1)
    assert (outcome["first_divergence"], outcome["left_out"]) == (None, 2)
    assert outcome["newly_refused"] == 0
    assert [(s["player"], s["rank"]) for s in outcome["rankings"]["population"]] == [(1, None)]


def test_without_the_attacker_the_victim_is_spared(game, archive):
    outcome = ask(archive, "whatif", "--without-player", 1, "--from", "day 0 00:30")
    found = outcome["first_divergence"]
    assert (found["real"]["order"]["command"]["type"], found["changed"]) == ("attack", None)


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv(snapshots.VARIABLE, str(tmp_path / "cache"))
    monkeypatch.setattr(snapshot, "LEAST_INTERVAL", 4)
    monkeypatch.setattr(snapshot, "RECORDS_PER_ENTITY", 0)
    monkeypatch.setattr(snapshots, "MAX_PER_LOG", 6)
    return tmp_path / "cache"


def test_replay_starts_from_the_nearest_snapshot(game, archive, cache, monkeypatch):
    first = ask(archive, "replay", "--at", 30)
    assert len(list(cache.iterdir())) == 6
    assert {stat.S_IMODE(path.stat().st_mode) for path in (cache, *cache.iterdir())} == {
        0o700,
        0o600,
    }
    folded, fold = [], timeline.fold
    monkeypatch.setattr(timeline, "fold", lambda w, r: folded.append(r.position) or fold(w, r))
    assert ask(archive, "replay", "--at", 30) == first
    assert min(folded) > 20
    for path in cache.iterdir():
        path.write_bytes(path.read_bytes()[:-9])
    assert (ask(archive, "replay", "--at", 30), min(folded)) == (first, 1)


def test_a_snapshot_of_another_history_is_not_used(archive, cache, tmp_path):
    ask(archive, "replay")
    other = play("Hedeby")
    write_archive(tmp_path / "other", "main", other.lines)
    assert ask(tmp_path / "other", "replay")["world"]["state_digest"] == state_digest(other.world)


def test_the_cache_has_a_bound_in_bytes(archive, cache, monkeypatch):
    monkeypatch.setattr(snapshots, "MAX_BYTES", 20_000)
    ask(archive, "replay")
    assert 0 < sum(path.stat().st_size for path in cache.iterdir()) <= 20_000


@pytest.mark.parametrize("tool", EVERY_TOOL, ids=lambda tool: tool[0])
def test_a_bad_file_is_reported_with_its_line(game, archive, cache, tool):
    whole, answer = archive.read_bytes(), run(archive, *tool)
    assert game.world.seed not in answer + run(archive, *tool, "--json")
    archive.write_bytes(b"\xef\xbb\xbf" + whole.replace(b"\n", b"\r\n"))
    assert run(archive, *tool) == answer
    for data, message in (
        (whole[:-200], f"line {len(game.lines) + 1}: the file is cut short"),
        (whole.replace(b'"position":7,"epoch":1', b'"position":7,"epoch":2'), "line 8: .* hash"),
        (whole.replace(b'"format":1', b'"format":2'), "line 1: .* newer release"),
        (b"name,score\n", "line 1: this is not the header"),
    ):
        archive.write_bytes(data)
        with pytest.raises((ArchiveError, ChainError), match=message):
            run(archive, *tool)


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        (("history", "--player", "Playr 1"), "Did you mean `Player 1`"),
        (("history", "--player", 1, "--from", 9, "--to", 5), "ends before it begins"),
        (("replay", "--at", 9_999), "no position 9999"),
        (("replay", "--player", 3, "--at", 2), "had not joined"),
        (("replay", "--village", 5), "no village 5"),
        (("ledger", "--village", 5), "no village 5"),
        (("explain", "--march", 5), "No march 5"),
        (("explain", "--battle", 1), "no battle at position 1"),
        (("whatif", "--ruleset", "midgard", "--from", 9), "changes the map"),
    ],
)
def test_a_question_with_no_answer_says_why(archive, question, cause):
    with pytest.raises(DisputeError, match=cause):
        run(archive, *question)


def test_users_text_stays_text(tmp_path):
    name = "\x1b[2J\n#9 \x9b\u202e[red]Ø"
    game = Game(**RULES)
    game.order({"type": "join_world"}, player=1, name=name)
    game.order({"type": "pause_world", "reason": name}, operator=name)
    write_archive(path := tmp_path / "main.jsonl", "main", game.lines)
    for tool in (("audit",), ("replay",), ("history", "--player", 1), ("explain", "--player", 1)):
        for text in (run(path, *tool), run(path, *tool, "--json")):
            assert "[red]Ø" in text
            assert not set(text) & set("\x1b\x9b\u202e")
            assert "\n#9" not in text
    assert ask(path, "history", "--player", 1)["name"] == name
