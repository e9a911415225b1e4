import numpy as np
import pytest

from earthmake.runtime.core import timeaxis
from earthmake.runtime.core.errors import Declined
from support import ops
from support.ocean import made


def yearly(values, **options):
    return made(values, frequency="yr", **options)


def test_a_splice_counts_no_year_twice():
    historical, scenario = made(np.full(7 * 12, 1.0), start=2010), made(np.full(5 * 12, 2.0), start=2015)
    spliced = ops.annual_mean(ops.splice(scenario, after=historical))
    assert dict(zip(timeaxis.years(spliced), spliced.values, strict=True)) == {
        year: 1 + (year >= 2015) for year in range(2010, 2020)
    }


@pytest.mark.parametrize(("frequency", "steps"), [("mon", 12), ("yr", 1)])
def test_what_lies_between_two_time_slices_is_a_gap(frequency, steps):
    early, late = (
        made(np.full(20 * steps, k), frequency=frequency, start=start) for k, start in ((1.0, 1995), (3.0, 2081))
    )
    spliced = ops.annual_mean(ops.splice(late, after=early))
    assert (spliced.attrs["gaps"], int(spliced.isnull().sum())) == ("2015/2080", 66)
    assert float(ops.change(spliced, period="2081/2100", baseline="1995/2014")) == pytest.approx(2)


def test_anomalies_from_each_runs_own_mean_are_not_spliced():
    early, late = (ops.anomaly(yearly(np.arange(20.0), start=start)) for start in (1995, 2015))
    with pytest.raises(Declined, match="different baselines"):
        ops.splice(late, after=early)


def test_a_warming_level_and_the_climate_at_it():
    warming = yearly(0.02 * np.arange(150), difference=True)  # the mean of 2016-2035 is 1.51
    year = ops.warming_year(warming, level="1.5 degC")
    assert float(year) == 2026
    assert float(ops.around_year(yearly(np.arange(1950.0, 2100)), year=year)) == 2025.5
    never = ops.warming_year(warming, level="4 K")
    assert np.isnan(ops.around_year(warming, year=never))
    assert "up to 2099" in never.attrs["reason"]
