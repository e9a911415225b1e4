import numpy as np
import pytest

from earthmake.runtime.core.errors import Declined
from support import ops
from support.ocean import made, red_noise
from support.records import said


def yearly(values, **options):
    return made(values, frequency="yr", **options)


def test_change_in_units_and_in_percent():
    rain = yearly(np.repeat([4.0, 9, 3], 10), units="mm/day")
    periods = {"period": "1970/1979", "baseline": "1950/1959"}
    assert float(ops.change(rain, **periods)) == pytest.approx(-1)
    assert float(ops.change(rain, **periods, percent=True)) == pytest.approx(-25)
    assert "low" not in ops.change(rain, period="1955/1964", baseline="1950/1959").coords
    with pytest.raises(Declined, match="percent"):
        ops.change(yearly(np.ones(30)), **periods, percent=True)


@pytest.mark.parametrize("lag1", [0, 0.5])
def test_the_interval_of_a_change_covers_the_truth(lag1):
    noise = red_noise(np.random.default_rng(1), (80, 3000), lag1) + 2 * (np.arange(80) >= 60)[:, None]
    found = ops.change(yearly(noise, trial=np.arange(3000)), period="2010/2029", baseline="1950/1979")
    assert 0.93 < ((found["low"] < 2) & (found["high"] > 2)).mean() < 0.98


def test_selected_years_keep_their_distances_in_time():
    line, keep = 0.1 * np.arange(60.0), np.isin(np.arange(60), [0, 1, 2, 3, 4, 20, 35, 36, 37, 38, 39, 59])
    some = ops.select_years(yearly(line, difference=True), index=yearly(keep * 1.0, units="1"), above="0.5")
    assert float(ops.variability(some)) == pytest.approx(0, abs=1e-9)
    change = ops.change(some, period="1980/2009", baseline="1950/1979")
    assert float(change["high"] - change["low"]) == pytest.approx(0, abs=1e-9)
    with pytest.raises(Declined, match="even time steps"):
        ops.warming_year(some, level="1 K", window=3)


def test_years_missing_at_the_end_of_a_period_do_not_lessen_its_warming():
    warming = np.where(np.arange(60) < 56, 0.05 * np.arange(60), np.nan)
    change, warnings = said(lambda: ops.change(yearly(warming), period="1990/2009", baseline="1950/1969"))
    assert float(change) == pytest.approx(2, abs=1e-3)
    assert "coverage is 90%" in warnings
