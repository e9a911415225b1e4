"""A long table's numbers are read by pandas, and a short one's as text. Both ways must give the same."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from earthmake.runtime.io.readers.tables import sheet
from earthmake.runtime.io.readers.tables.series import read_table

DAYS = pd.date_range("2001", periods=200)
DEPTHS = (0.5, 10.5)


@pytest.mark.parametrize("long", [0, sheet.LONG])
@pytest.mark.parametrize("separator", [",", ", "])
@pytest.mark.parametrize("missing", ["", "NA", "-999.0"])
def test_depths_and_missing_values(monkeypatch, long, separator, missing):
    monkeypatch.setattr(sheet, "LONG", long)
    values = np.arange(400).reshape(200, 2) / 8
    values[7, 1] = np.nan
    lines = ["depth,date,elevation,salt".replace(",", separator)]
    for day, profile in zip(DAYS, values, strict=True):
        for depth, value in zip(DEPTHS, profile, strict=True):
            lines.append(separator.join([str(depth), f"{day:%F}", "3.5", str(value).replace("nan", missing)]))
    Path("a.csv").write_text("\n".join(lines) + "\n")
    (series,) = read_table(Path("a.csv")).series
    assert (series.name, series.frequency, tuple(series.labels["depth"])) == ("salt", "day", DEPTHS)
    np.testing.assert_array_equal(series.values, values)
