"""Datasets whose names are words that a question otherwise skips."""

import pytest

from support.fields import write_field, write_run
from support.quick import answer

pytestmark = pytest.mark.usefixtures("blank_figures")


@pytest.mark.parametrize(
    ("name", "question", "value"),
    [
        ("had", "What is the mean temperature in had?", 280),
        ("record", "What is the mean temperature of record in 2001-2005?", 280),
        ("record", "What is the temperature RMSE of ModelA against record?", 8),
        ("had", "What mean temperature has ModelA had?", 288),
    ],
)
def test_a_common_word_names_a_dataset_where_a_name_stands(name, question, value):
    write_run("data", lambda year, month, lat, lon: 288 + 0 * lat, "ModelA")
    write_field(f"data/{name}.nc", lambda year, month, lat, lon: 280 + 0 * lat)
    assert answer(question, "data")[0]["value"] == pytest.approx(value)
