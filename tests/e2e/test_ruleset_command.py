"""`midgard ruleset`."""

import msgspec
import pytest

from midgard_contracts.ruleset.files import load_ruleset
from midgard_services.cli.ruleset import Format, show
from tests.support.command_line import midgard


@pytest.mark.parametrize("form", Format)
@pytest.mark.parametrize("name", ["midgard", "classic"])
def test_what_is_shown_loads_back_the_same_and_in_the_same_order(name, form, tmp_path, capsys):
    show(name, form)
    (tmp_path / "rules").write_text(capsys.readouterr().out)
    loaded = load_ruleset(str(tmp_path / "rules"))
    assert msgspec.json.encode(loaded) == msgspec.json.encode(load_ruleset(name))


def test_a_file_saved_on_windows_is_shown_whole(tmp_path):
    text = 'extends = "classic"\r\nname = "Smörgås"\r\n[beginners]\r\nshield_hours = 5\r\n'
    (tmp_path / "rules.toml").write_bytes(text.encode("utf-8-sig"))
    shown = midgard("ruleset", "show", tmp_path / "rules.toml").stdout
    for line in ('name = "Smörgås"', "shield_hours = 5", "bonus_days = 7", "[units.hero]"):
        assert line in shown.splitlines()


def test_a_sound_ruleset_passes_the_check():
    checked = midgard("ruleset", "check", "classic")
    assert (checked.returncode, checked.stdout[:24]) == (0, "Ruleset classic is sound")


def test_a_store_that_could_never_be_paid_for_fails_the_check(tmp_path):
    path = tmp_path / "rules.toml"
    path.write_text('extends = "midgard"\nbuildings.warehouse.levels.2.wood = 2401\n')
    checked = midgard("ruleset", "check", path)
    assert (checked.returncode, checked.stdout) == (2, "")
    assert "`buildings.warehouse.levels.2.wood` is 2401" in checked.stderr
    assert "more than 2400 before that level is built" in checked.stderr
