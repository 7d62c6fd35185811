"""Names must be visible, and must not pass for others."""

import pytest

from midgard_contracts.errors import ProblemError
from midgard_services.infra.names import clean_name, readings, require_unreserved

HONEST = [
    "Ásgarðr",
    "ᚠᚢᚦ",
    "北欧の村",
    "قرية",
    "Сергей",
    "Αθηνά",
    "हिन्दी",
    "می\u200cروم",
    "👩\u200d🌾",
    "❤\ufe0f Eir",
    "Eir",
]


def are_alike(first, second):
    return not set(readings(first)).isdisjoint(readings(second))


@pytest.mark.parametrize("name", HONEST)
def test_an_honest_name_in_any_script_is_kept_and_is_like_no_other(name):
    assert clean_name(name, "name") == name
    require_unreserved(name)
    assert [other for other in HONEST if are_alike(name, other)] == [name]


@pytest.mark.parametrize("mark", ["\u3164", "\ufe0f", "\u200b", "\u115f", "\u00ad", "\U000e0041"])
@pytest.mark.parametrize("before", ["Astrid", ""])
def test_an_invisible_character_is_refused(before, mark):
    with pytest.raises(ProblemError, match="`name`"):
        clean_name(before + mark, "name")


def test_a_lone_accent_is_blank():
    with pytest.raises(ProblemError, match="blank"):
        clean_name("\u0301", "name")


@pytest.mark.parametrize(
    ("name", "twin"),
    [
        ("Astrid", "\u0410strid"),
        ("Astrid", "astr\u0456d"),
        ("Bjorn", "\u0412JORN"),
        ("Ivar", "\u0406var"),
        ("Olaf", "0Iaf"),
        ("Orm", "Orrn"),
        ("Eir Ash", "Eir  Ash"),
        ("❤", "❤\ufe0f"),
    ],
)
def test_look_alikes_share_a_reading(name, twin):
    assert are_alike(name, twin)


@pytest.mark.parametrize(
    "name", ["Admin", "SUPPORT", "\u0410dmin", "Erased 123", "erased7", "Odin"]
)
def test_a_reserved_name_is_refused(name):
    with pytest.raises(ProblemError, match="reserved"):
        require_unreserved(name, also_reserved=["Odin"])


def test_an_operator_can_reserve_more_names():
    require_unreserved("Skald")
    with pytest.raises(ProblemError, match="reserved"):
        require_unreserved("sk\u0430ld", ["Skald"])
