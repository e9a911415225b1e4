"""Files that overlap in time."""

import numpy as np
import pytest

from earthmake.runtime.core.errors import Declined
from earthmake.runtime.io.readers import netcdf
from support.files import field, months, read


def part(name, steps, values):
    """Write these steps of 2000-2009."""
    dim, stamps, attrs = months(2000, 2009)
    return field(f"{name}/run.nc", "tas", np.reshape(values, (-1, 1, 1)), {"units": "K"}, (dim, stamps[steps], attrs))


def test_one_step_where_files_meet_is_a_listed_repair():
    part("a", slice(0, 60), 280.0)
    part("b", slice(59, 120), 290.0)
    data, said = read(".", variable="tas")
    assert data.values[58:61, 0, 0].tolist() == [280, 280, 290]
    assert "repair: run.nc repeats 2004-12-15 with other values" in said


@pytest.mark.parametrize("overlap", [2, 24])
def test_a_longer_conflict_is_declined_by_the_checker(overlap):
    part("a", slice(0, 60), 280.0)
    part("b", slice(60 - overlap, 120), 290.0)
    with pytest.raises(Declined, match=r"^plan.yaml.*different values for the same dates"):
        read(".", variable="tas")
    assert read(".", variable="tas", period="2005/2009")[0].values == pytest.approx(290)


@pytest.mark.parametrize("lazy", [False, True])
def test_every_repeated_step_is_compared(lazy):
    paths = [part("a", slice(0, 60), 280.0), part("b", slice(36, 120), np.where(np.arange(84) == 7, 281, 280.0))]
    with pytest.raises(Declined, match="such as 2003-08-15"):
        netcdf.load(paths, lazy, "tas")


def test_an_empty_step_gives_way_to_one_with_data():
    part("a", slice(0, 60), np.where(np.arange(60) < 57, 280, np.nan))
    part("b", slice(48, 120), 280.0)
    assert read(".", variable="tas")[0].values == pytest.approx(280)


def test_a_conflict_within_one_file_is_declined_by_the_checker():
    part("a", [*range(12), *range(6, 24)], 280.0 + np.arange(30))
    with pytest.raises(Declined, match=r"^plan.yaml.*holds different values"):
        read(".", variable="tas")


def test_a_run_longer_than_its_experiment_is_no_conflict_with_its_scenario():
    for experiment, years, value in (("historical", (2012, 2016), 280.0), ("ssp585", (2015, 2020), 290.0)):
        name = f"tas_Amon_A_{experiment}_r1i1p1f1_gn_{years[0]}01-{years[1]}12.nc"
        field(name, "tas", value, {"units": "K"}, months(*years))
    assert read(".", variable="tas", experiment="ssp585", period="2015/2016")[0].values == pytest.approx(290)
