"""A point, the land or some stations are not answered as the globe, and their labels say what they are."""

from contextlib import nullcontext
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xarray as xr

from earthmake.catalog import Catalog
from earthmake.recipes.planner import plan_question
from earthmake.runtime.core.errors import Declined
from support.quick import answer, findings_of

pytestmark = pytest.mark.usefixtures("blank_figures")
MONTHS = pd.date_range("2001-01-01", periods=120, freq="MS") + pd.Timedelta(days=14)
MEAN, GLOBAL_MEAN = "What is the mean temperature?", "What is the global mean temperature?"


def globe():
    coords = {"time": MONTHS, "lat": np.arange(-85.0, 90, 10), "lon": np.arange(5.0, 360, 10)}
    return xr.DataArray(np.full((120, 18, 36), 280.0), coords, name="tas", attrs={"units": "K"})


def printed(question):
    answer(question, "obs.nc", out=Path("out").absolute())
    return Path("out/results/answer.txt").read_text()


def test_a_table_that_gives_its_station_s_place_is_not_the_globe():
    pd.DataFrame({"lat": 33.4, "lon": -112.0, "date": MONTHS, "tas (K)": 280.0}).to_csv("obs.csv", index=False)
    with pytest.raises(Declined, match="The globe cannot be selected"):
        answer(GLOBAL_MEAN, "obs.csv")


@pytest.mark.parametrize(
    ("name", "place", "is_answered"),
    [
        ("oslo", "global", False),
        ("global_mean", "global", True),
        ("arctic", "Arctic", True),
        ("global_mean", "Arctic", False),
        ("arctic", "global", False),
    ],
)
def test_a_table_with_no_coordinates_is_only_of_the_region_that_it_names(name, place, is_answered):
    pd.DataFrame({"date": MONTHS, "tas (K)": 280.0}).to_csv(f"{name}.csv", index=False)
    with nullcontext() if is_answered else pytest.raises(Declined, match="cannot be selected"):
        plan_question(f"What is the mean {place} temperature?", Catalog.scan([Path(f"{name}.csv")]))


def test_the_stations_of_a_table_can_be_averaged_however_far_apart():
    rows = [
        {"station": "A", "lat": 30, "lon": 10, "tas (K)": 290},
        {"station": "B", "lat": 60, "lon": 40, "tas (K)": 270},
    ]
    pd.concat([pd.DataFrame(row | {"date": MONTHS}) for row in rows]).to_csv("obs.csv", index=False)
    plan = "data: {d: {variable: tas, dataset: [A, B]}}\nfindings: [r]\n"
    plan += "steps: {r: [from: d, time_mean, ensemble_mean: {over: dataset}]}"
    assert findings_of(plan, "obs.csv", out=Path("out").absolute())[0]["value"] == pytest.approx(280)
    assert "30°N to 60°N" in Path("out/results/answer.txt").read_text()


def test_a_point_is_not_the_globe():
    globe().sel(lat=45, lon=15).to_netcdf("obs.nc")
    with pytest.raises(Declined, match=r"the data are of 45°N, 15°E\. Leave the region out"):
        answer(GLOBAL_MEAN, "obs.nc")
    assert "45°N, 15°E" in printed(MEAN)


def test_the_nominal_place_of_a_global_mean_is_no_point():
    globe().mean(["lat", "lon"], keep_attrs=True).assign_coords(lat=0.0, lon=180.0).to_netcdf("obs.nc")
    assert answer(GLOBAL_MEAN, "obs.nc")[0]["value"] == pytest.approx(280)


@pytest.mark.parametrize(("south", "words"), [(-10, "land only"), (-60, "only its cells with data")])
def test_part_of_the_air_is_not_the_globe(south, words):
    field = globe()
    field.where((field.lon < 110) & (field.lat > south) | (field.lon == 305)).to_netcdf("obs.nc")
    with pytest.raises(Declined, match="no mean of the globe"):
        answer(GLOBAL_MEAN, "obs.nc")
    assert words in printed(MEAN)


def test_stations_have_a_finding_each_and_no_area_mean():
    values = np.tile([290.0, 285.0, 265.0], (120, 1))
    values[:60, 2] = np.nan
    places = {"station": ["A", "B", "C"], "lat": ("station", [40.0, 50, 70]), "lon": ("station", [5.0, 10, 20])}
    xr.Dataset({"tas": (("time", "station"), values, {"units": "K"})}, {"time": MONTHS, **places}).to_netcdf("obs.nc")
    each = answer("What is the mean temperature in 2006-2010?", "obs.nc")
    assert [found["value"] + 273.15 for found in each] == pytest.approx([290, 285, 265])
    plan = "data: {d: {variable: tas}}\nsteps: {r: [from: d, area_mean, time_mean]}\nfindings: [r]"
    for steps in ("area_mean", "select: {region: {lat: [40, 52], lon: [5, 12]}}, area_mean"):
        with pytest.raises(Declined, match="several stations"):
            findings_of(plan.replace("area_mean", steps), "obs.nc")
    one = answer("What is the mean temperature at 50N, 10E?", "obs.nc", out=Path("one").absolute())[0]
    assert (one["value"], "stations" in Path("one/results/answer.txt").read_text()) == (
        pytest.approx(285 - 273.15),
        False,
    )


def test_total_precipitation_is_a_sum_in_one_year_and_otherwise_says_that_it_is_none():
    pd.DataFrame({"date": MONTHS, "pr (mm/day)": 3.0}).to_csv("obs.csv", index=False)
    for words in ("total precipitation in 2001", "annual total precipitation in 2001-2004"):
        assert answer(f"What is the {words}?", "obs.csv")[0]["value"] == pytest.approx(1095, abs=1)
    answer("What is the total precipitation in 2001-2004?", "obs.csv", out=Path("out").absolute())
    assert "For a sum" in Path("out/plan.yaml").read_text()
