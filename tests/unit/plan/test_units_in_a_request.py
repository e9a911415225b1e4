"""A model may state a file's units only where the user has."""

import pytest

from earthmake.plan.stated import states_units


@pytest.mark.parametrize(
    ("question", "claimed", "expected"),
    [
        ("The file holds monthly 500 hPa height in metres. Which winter was lowest?", "m", True),
        ("At Fort Collins (Prec is daily rain in inches), how many days are wet?", "inch", True),
        ("The file holds monthly 500 hPa height in metres. Which winter was lowest?", "dam", False),
        ("What is the mean rain in mm?", "mm", False),
        ("How warm is it? The answer is wanted in degC.", "degC", False),
        ("The data are for towns in Spain.", "K", False),
    ],
)
def test_only_a_statement_about_the_data_gives_their_units(question, claimed, expected):
    assert states_units(question, claimed) is expected
