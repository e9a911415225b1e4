import numpy as np
import pytest
from pytest import approx

from support import ops
from support.fields import item

YEARS = (1981, 2010)
NOISE = np.random.default_rng(0).gumbel(size=30)


@pytest.fixture(scope="module")
def field(tmp_path_factory):
    """Each year's highest value is in January, and the cells differ by a hundredth of their latitude."""

    def signal(year, month, lat, lon):
        return 280 + np.where(month == 1, 10 + NOISE[year - YEARS[0]], 0) + lat / 100 + 0 * lon

    return item(tmp_path_factory.mktemp("fits"), signal, lazy=True, years=YEARS, lat=[0, 50], lon=[0, 10])


def test_a_winter_belongs_to_the_year_in_which_it_ends_and_its_window_stays_inside_it(field):
    winters = ops.annual_extreme(ops.select(field, season="DJF"), steps=3).isel(lat=0, lon=0)
    assert winters.values == approx(280 + (10 + NOISE[1:]) / 3, abs=1e-4)


def test_a_year_that_lacks_a_month_has_no_extreme(field):
    gappy = field.where(field["time"] != field["time"][18])
    assert np.flatnonzero(ops.annual_extreme(gappy).isel(lat=0, lon=0).isnull()).tolist() == [1]


def test_a_map_stays_lazy_and_each_cell_has_its_own_level_and_interval(field):
    levels = ops.return_level(ops.fit_distribution(ops.annual_extreme(field), draws=100), return_period=[10, 50])
    assert levels.chunks
    levels = levels.compute()
    assert levels.diff("lat").values == approx(0.5, abs=0.01)
    assert ((levels["low"] < levels) & (levels < levels["high"])).all()


@pytest.mark.parametrize(
    "values, reason",
    [(np.full(30, 290.0), "The fit fails"), (np.where(np.arange(30) < 15, 290 + NOISE, np.nan), "too short")],
)
def test_a_series_with_no_fit_says_why(field, values, reason):
    series = ops.area_mean(ops.annual_extreme(field)).copy(data=values)
    level = ops.return_level(ops.fit_distribution(series))
    assert level.isnull() and reason in level.attrs["reason"]
