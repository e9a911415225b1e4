"""Real station files, against the answers that come with them."""

import pandas as pd
import pytest

from support.files import read


def test_phoenix_in_inches_and_fahrenheit(shared):
    path = shared / "stations" / "PHOENIX_1933_11072019.csv"
    rain, _ = read(path, variable="pr", units="inch", period="1981/2010")
    assert float(rain.sum()) * 86400 / 30 == pytest.approx(203.5, abs=0.05)
    heat, _ = read(path, variable="tasmax", units="degF")
    assert float(heat.max()) == pytest.approx(273.15 + 50)
    assert heat.idxmax().item().strftime("%Y-%m-%d") == "1990-06-26"


def test_ecad_gives_its_tenths_in_its_legend(shared):
    path = shared / "stations" / "TX_STAID000002.txt"
    tenths = pd.read_csv(path, skiprows=20, skipinitialspace=True, na_values=-9999)["TX"]
    assert float(read(path, variable="tasmax")[0].mean()) == pytest.approx(273.15 + tenths.mean() / 10)


def test_william_head_by_day_of_the_year(shared):
    path = shared / "stations" / "william-head" / "1018935_MIN_TEMP.csv"
    cold, _ = read(path, variable="tasmin", stored_as="MIN_TEMP", units="degC", period="1990")
    assert int((cold < 273.15).sum()) == 16  # the frost days of climdex.pcic
