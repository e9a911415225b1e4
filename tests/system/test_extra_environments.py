"""Questions that need the environments for statistics and extremes."""

import pytest

from earthmake.evaluation.tasks import GENERATORS
from support import real
from support.quick import pick


@pytest.mark.parametrize(
    ("data", "question", "name", "value"),
    [
        ("daily_rain", "What is the trend of Rx1day?", "trend", 10),
        ("enso", "What is the dominant period of ENSO in Beta?", "peak_period", 6),
    ],
)
def test_the_extra_environments_give_planted_answers(tmp_path, data, question, name, value):
    GENERATORS[data](tmp_path / "data")
    real.earthmake("ask", question, "--data", "data", "--out", "bundle", "--yes")
    assert pick(real.findings("bundle"), name)["value"] == pytest.approx(value, rel=0.03)
