"""Tables that are dated by the year and the day of the year."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from earthmake.catalog import Catalog
from earthmake.runtime.io.readers.loaders import find_loader

DAYS = pd.date_range("2000-02-20", "2000-03-10")
VALUES = np.arange(len(DAYS)) + 0.5
EXTRA = {"month": DAYS.month, "day": DAYS.day, "season": "JFM", "time": "12:00", "note": "ok", "wind": 3.5}


def read_maxima(columns):
    pd.DataFrame({"year": DAYS.year, **columns}).to_csv("a.csv", index=False)
    (record,) = (record for record in Catalog.scan([Path("a.csv")]).records if record.variable == "tasmax")
    station = {"station": record.stations[0]} if record.station else {}
    data = find_loader(record.reader).load(["a.csv"], False, variable="tasmax", stored_as=record.stored_as, **station)
    assert [stamp.strftime("%F") for stamp in data["time"].values] == DAYS.strftime("%F").tolist()
    return data.values


@pytest.mark.parametrize("heading", ["tmax (degC)", "MAX_TEMP"])
@pytest.mark.parametrize("extra", EXTRA)
def test_a_further_column_changes_nothing(heading, extra):
    found = read_maxima({"jday": DAYS.day_of_year, extra: EXTRA[extra], heading: VALUES})
    np.testing.assert_allclose(found, VALUES + 273.15)


def test_days_beyond_31_are_those_of_the_year():
    np.testing.assert_allclose(read_maxima({"day": DAYS.day_of_year, "tmax (degC)": VALUES}), VALUES + 273.15)
