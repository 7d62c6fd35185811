"""Text and rate limits, which the edge sees to before anything is logged."""

import pytest

from midgard_contracts.errors import ProblemError
from midgard_services.infra import limits
from midgard_services.infra.limits import RateLimiter, WindowLimiter
from midgard_services.infra.text import clean_text, fold_name


@pytest.mark.parametrize("text", ["Ásgarðr", "ᚠᚢᚦ", "北欧の村", "قرية", "👩\u200d🌾", "<b>'\"\\"])
def test_text_in_any_script_is_unchanged(text):
    assert clean_text(f" {text} ", "name") == text


@pytest.mark.parametrize(
    "text", ["a\nb", "a\x00", "a\x1b[2J", "a\u2028b", "\u202eab", " ", "\u200b"]
)
def test_control_characters_and_blanks_are_refused_by_field(text):
    with pytest.raises(ProblemError, match="`name`"):
        clean_text(text, "name")


def test_names_that_differ_only_in_form_are_one():
    assert len({fold_name(name) for name in ("Åse", "A\u030ase", "åSE", "Å\u200bse")}) == 1
    assert fold_name("Åse") != fold_name("Ase")


def test_a_burst_is_allowed_and_then_the_steady_rate():
    now = [0.0]
    limiter = RateLimiter(20, 200, lambda: now[0])
    assert not any(limiter.wait_s("a") for _ in range(200))
    assert limiter.wait_s("a") == pytest.approx(0.05)
    assert limiter.wait_s("b", cost=200) == 0
    now[0] = 1.0
    assert [limiter.wait_s("a") == 0 for _ in range(21)] == [True] * 20 + [False]


def test_the_limiter_forgets_the_quietest_beyond_its_bound(monkeypatch):
    monkeypatch.setattr(limits, "MAX_TRACKED", 10)
    limiter = RateLimiter(1, 1, lambda: 0.0)
    for key in range(100):
        limiter.wait_s(key)
    assert limiter.wait_s(99) == 1
    assert limiter.wait_s(0) == 0


def test_a_window_limit_is_counted_over_a_sliding_minute():
    times = iter([0, *[30] * 9, 59, 60, 60, 90])
    limiter = WindowLimiter(60, lambda: next(times))
    assert [limiter.wait_s("Astrid", 10) for _ in range(14)] == [0] * 10 + [1, 0, 30, 0]
