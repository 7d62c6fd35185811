"""`midgard bench` at a tiny size. How fast it finds things is no test's business."""

import pytest

from tests.command_line import midgard


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["folds"], "Choose from fold, audit"), (["--seconds", "nan"], "--seconds must be")],
)
def test_a_bad_argument_is_named(arguments, cause):
    ran = midgard("bench", *arguments)

    assert ran.returncode == 2
    assert cause in ran.stderr
