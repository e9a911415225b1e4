import numpy as np
import pytest

from earthmake.runtime.core.errors import Declined
from earthmake.runtime.core.kinds import kind_of
from support import ops
from support.records import blank, record, said

FINE = {"lat": np.arange(-85, 90, 10), "years": (2000, 2000)}


def climate(t, lat, lon):
    """Cold poles with opposite seasons, a warm side of the globe, and warming."""
    return 300 - abs(lat) / 2 + lat / 6 * np.sin(2 * np.pi * t.month / 12) + lon / 60 + 0.03 * t.age


def test_area_mean_weighs_by_area(field):
    data = field(lambda t, lat, lon: 280 + 8.0 * (lat > 30))  # a quarter of the globe, a third of the rows
    assert ops.area_mean(data).values == pytest.approx(282)


@pytest.mark.parametrize("mean", ["area_mean", "zonal_mean", "meridional_mean"])
def test_cells_that_come_and_go_change_no_mean(field, mean):
    def observed(t, lat, lon):
        absent = (t.year < 2005) & (lat > 30) & (lon > 60) | (t.year > 2007) & (lat < -30) & (lon < 300)
        return blank(absent, climate(t, lat, lon))

    found, warnings = said(lambda: getattr(ops, mean)(field(observed)))
    np.testing.assert_allclose(found.values, getattr(ops, mean)(record(climate)).values, atol=1e-6)
    assert "change over time: coverage is" in warnings


def test_coverage_goes_with_a_series_to_its_yearly_means_and_its_trend(field):
    weather = np.random.default_rng(4).normal(size=(240, 6, 6))
    data = field(lambda t, lat, lon: blank((t.year < 2010) & (lat < 30), 280 + weather), (2000, 2019))
    yearly = ops.anomaly(ops.annual_mean(ops.area_mean(data)))
    assert yearly["coverage"].values == pytest.approx(np.repeat([0.25, 1], 10))
    allowing, pooled = ops.trend(yearly), ops.trend(yearly.drop_vars("coverage"))
    assert float(allowing) == float(pooled)
    assert float(allowing["high"]) > float(pooled["high"])


def test_cells_that_appear_within_a_single_year_make_no_jump():
    data = record(lambda t, lat, lon: blank((t.month < 7) & (lat > 30), 280 + 8.0 * (lat > 30)), (2000, 2000))
    assert ops.area_mean(data).values == pytest.approx(282)


def test_anomalies_are_averaged_over_the_cells_present_down_to_a_tenth(field):
    def sparse(t, lat, lon):
        return blank((t.year == 2000) & (lat < 60) | (t.year == 2001) & (lat < 30), 4.0 * (lat > 30))

    means, warnings = said(lambda: ops.area_mean(field(sparse, difference=1)))
    assert means.values[[0, 12, 24]] == pytest.approx([np.nan, 4, 1], nan_ok=True)
    assert "coverage is 7% to 100%" in warnings


def test_a_mask_that_moves_with_the_seasons_is_kept(field):
    data = field(lambda t, lat, lon: blank((t.month == 2) & (lat > 30), 280 + 8.0 * (lat > 0)))
    assert ops.area_mean(data).values[:2] == pytest.approx([284, 280 + 8 / 3])


def test_ice_that_has_melted_is_not_estimated(field):
    def thickness(t, lat, lon):
        return blank((lat < 30) | (t.year > 2004) & (lat < 60), 1.0 + 2 * (lat > 60))

    for mean in (ops.area_mean(field(thickness, moving_mask=1)), ops.area_mean(field(thickness), moving_mask=True)):
        assert mean.values[[0, -1]] == pytest.approx([1 + 4 * (1 - np.sin(np.pi / 3)), 3])


def test_steps_that_share_no_cell_with_the_rest_have_no_mean():
    data = record(lambda t, lat, lon: blank((t.year < 2004) == (lat < 30), climate(t, lat, lon)))
    assert np.isnan(ops.area_mean(data).values).tolist() == [True] * 48 + [False] * 72


@pytest.mark.parametrize(("south", "north", "difference"), [(-20, 90, 0), (-20, 90, 1), (-70, 70, 0)])
def test_a_field_that_is_blank_beyond_a_latitude_is_not_the_globe(field, south, north, difference):
    data = field(lambda t, lat, lon: blank((lat < south) | (lat > north), 280.0), difference=difference, **FINE)
    with pytest.raises(Declined, match=f"only in {-south}°S to {north}°N"):
        ops.area_mean(ops.select(data, region="global")).compute()
    band = ops.select(data, region={"lat": [south, north]})
    assert ops.area_mean(band).values == pytest.approx(280)


def test_a_masked_basin_on_a_global_grid_is_averaged_and_said_to_be_no_globe():
    basin = record(lambda t, lat, lon: blank((lat < 0) | (lon > 60), 280.0))
    mean, warnings = said(lambda: ops.area_mean(basin))
    assert mean.values == pytest.approx(280)
    assert "only in 0°N to 90°N" in warnings


def test_cells_that_a_time_mean_drops_are_not_left_out_of_an_area_mean(field):
    data = field(lambda t, lat, lon: blank((t.year < 2005) & (lat > 30) & (lon > 60), 280 + 8.0 * (lat > 30)))
    with pytest.raises(Declined, match=r"21% of the area .* Put `area_mean` before it"):
        ops.area_mean(ops.time_mean(data)).compute()
    assert ops.time_mean(ops.area_mean(data)).values == pytest.approx(282)
    assert ops.area_mean(ops.time_mean(ops.select(data, period="2005/2009"))).values == pytest.approx(282)


def test_a_field_of_the_land_is_its_own_domain():
    land = record(lambda t, lat, lon: blank(lon > 120, 280.0), (2000, 2000), lat=np.arange(-55, 90, 10))
    mean = ops.area_mean(ops.select(land, region="global"))
    assert (mean.values, kind_of(mean).place) == (pytest.approx(280), "global: 60°S to 90°N")


def test_an_area_mean_says_what_it_covers():
    box = record(lambda *_: 280.0, lat=[45, 55], lon=[5, 15])
    assert kind_of(ops.area_mean(box)).place == "40°N to 60°N, 0°E to 20°E"
    assert kind_of(ops.area_mean(record(lambda *_: 280.0))).place == "global grid"
    with pytest.raises(Declined, match="40°N to 60°N"):
        ops.select(ops.area_mean(box), region="global")


def polar_night(t, lat, lon):
    return blank((lat > 60) & (t.month < 3), climate(t, lat, lon))


def test_air_that_is_never_observed_in_some_months_has_no_mean_in_them(field):
    found, warnings = said(lambda: ops.area_mean(field(polar_night, variable="tas")))
    whole = ops.area_mean(record(climate))
    np.testing.assert_allclose(found.values, whole.where(whole["time"].dt.month > 2).values)
    assert "no data in any Jan, Feb" in warnings


def test_open_water_and_anomalies_keep_a_mask_that_follows_the_seasons():
    assert ops.area_mean(record(polar_night, variable="tos")).notnull().all()
    assert ops.area_mean(ops.anomaly(record(polar_night, variable="tas"))).notnull().all()


def test_scattered_gaps_in_a_short_record_cost_no_month():
    gaps = np.random.default_rng(5).random((24, 18, 6)) < 0.25
    data = record(lambda *place: blank(gaps, climate(*place)), (2000, 2001), lat=FINE["lat"], variable="tas")
    assert ops.area_mean(data).notnull().all()


def test_a_hemisphere_that_is_blank_beyond_the_tropics_is_declined():
    data = record(lambda t, lat, lon: blank(lat < -20, 280), variable="tas", **FINE)
    with pytest.raises(Declined, match="only in 20°S to 0"):
        ops.area_mean(ops.select(data, region={"lat": [-90, 0]}))


def test_a_mean_of_the_air_over_part_of_its_grid_gives_that_share():
    data = record(lambda t, lat, lon: blank(lon > 120, 280), variable="tas")
    assert "cover 33% of the grid" in said(lambda: ops.area_mean(data))[1]
