"""Ruleset files: the forms that are read, and the faults that are named."""

import msgspec
import pytest

from midgard_contracts.ruleset.files import RulesetError, load_ruleset, parse_ruleset

SMALL = 'extends = "midgard"\n# Smörgås\u2028bord\n[villages]\nfirst_stock = 900\n'


@pytest.fixture
def load(tmp_path):
    def load(data):
        (tmp_path / "rules").write_bytes(data)
        return load_ruleset(str(tmp_path / "rules"))

    return load


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_changes_only_what_it_names(load, encoding):
    villages = load(SMALL.replace("\n", "\r\n").encode(encoding)).villages
    assert (villages.first_stock, villages.founded_stock) == (900, 500)


def test_a_whole_ruleset_reads_back_from_json(load):
    rules = load_ruleset("classic")
    assert load(msgspec.json.encode(rules)) == rules


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("villages.frist_stock = 1", "`villages.frist_stock` is an unknown field. Did you mean"),
        ('units.bondi.attack = "40"', "`units.bondi.attack` must be a whole number"),
        ("units.bondi.speed = 0", "`units.bondi.speed` must be a whole number from 1"),
        ("units.bondi.speed = inf", "not inf"),
        ("units.bondi.speed = 2020-01-01", "`units.bondi.speed` must be a whole number"),
        ("units.bondi.speed = " + "9" * 5_000, "cannot be parsed"),
        ("units.bondi.speed = 0x" + "f" * 5_000, "`units.bondi.speed` must be a whole number"),
        ("buildings.farm.levels." + "9" * 5_000 + " = 1", "`buildings.farm.levels.999"),
        ('units.bondi.trained_at = "baracks"', "Did you mean `barracks`?"),
        ("buildings.great_hall.needs.wall = 1", "starts a cycle"),
        ("buildings.wall.levels.3.clay = 36801", "no storage can hold more than 36800"),
        ("buildings.farm.levels.4 = false", "no gap"),
        ("oases.types.wood.count = 1", "counts 3901 oases"),
        ("map.radius = 50", "`map.zones.mid` places"),
        ("[villages", "line 2"),
        ("a" + ".a" * 100_000 + " = 1", "line 2 has a key of more than 20 dotted parts"),
        ("[a" + ' . \'.\'."\\""' * 20_000 + "]", "line 2 has a key of more than 20"),
        ("a = {b" + ".b" * 100_000 + " = 1}", "line 2 has a key of more than 20"),
        ("# one\r# two", "line 2 ends in CR alone"),
        ("map.radius\u00a0= 50", "Line 2 has a no-break space (U+00A0)"),
        ("# \u00a0\r\n\r\nmap.radius =\u202f50", "Line 4 has a narrow no-break space"),
        ('# \u00a0\noases.reach_shape = "square\u00a0"', "Line 3 has a no-break space"),
        ('map."radius\u200b" = 50', "Line 2 has a zero width space"),
        ("name = \u201cmine\u201d", "Line 2 has a left double quotation mark"),
        ("oases.reach_shape = 0x" + "f" * 5_000, "`oases.reach_shape` cannot be a number"),
        ("name = " + "[" * 5_000 + "]" * 5_000, "cannot be parsed"),
    ],
    ids=lambda text: text[:30],
)
def test_a_fault_is_named(load, line, cause):
    with pytest.raises(RulesetError) as error:
        load(f'extends = "midgard"\n{line}\n#'.encode())
    assert cause in str(error.value)


def test_a_no_break_space_is_named_in_json_and_is_harmless_in_a_comment(load):
    with pytest.raises(RulesetError, match="Line 2 has a no-break space"):
        load('{"name": "Smörgås",\n\u00a0"extends": "midgard"}'.encode())
    assert load(f"#\u00a0{'.' * 80}\n{SMALL}".encode()).villages.first_stock == 900


def test_a_missing_file_names_the_built_in_rulesets(tmp_path):
    with pytest.raises(RulesetError, match="midgard, classic, saga"):
        load_ruleset(str(tmp_path / "none.toml"))


def test_a_mechanic_that_is_off_already_can_be_switched_off(tmp_path):
    path = tmp_path / "rules.toml"
    path.write_text('extends = "classic"\nfair_play = false\n')
    assert load_ruleset(str(path)).fair_play is None


@pytest.mark.parametrize("zone", ["centre", "mid", "rim"])
def test_an_overfull_zone_is_told_how_many_cells_it_has(zone):
    land = load_ruleset("midgard").map
    span = range(-land.radius, land.radius + 1)
    cells = sum(land.zone_at(x, y) == zone for x in span for y in span if x or y)
    with pytest.raises(RulesetError, match=f"{zone}` places .* but has {cells} cells"):
        parse_ruleset(f'extends = "midgard"\nmap.zones.{zone}.reserved = 999_999')
