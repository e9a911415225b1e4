"""Each projection finds a planted signal."""

import numpy as np
import pytest

from support.fields import LAT, write_field, write_run
from support.quick import answer, pick

RATES = {"ESM-A": 0.01, "ESM-B": 0.02, "ESM-C": 0.03}  # K a year from 2015 on, under ssp126
MORE = 0.02  # under ssp585


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    """Alternate by ±0.1 K from year to year, and warm by half as much again at the north pole as on average."""
    root = tmp_path_factory.mktemp("models")
    for dataset, rate in RATES.items():
        for experiment, years, own in (
            ("historical", (1950, 2014), 0),
            ("ssp126", (2015, 2100), rate),
            ("ssp585", (2015, 2100), rate + MORE),
        ):

            def signal(year, month, lat, lon, own=own):
                return 280 + (0.1 * (-1.0) ** year + own * (year - 2014)) * (1 + lat / 180)

            write_run(root, signal, dataset, experiment, years=years)
    return root


def test_the_warming_emerges_when_it_is_twice_the_noise(models):
    found = pick(answer("When does the warming emerge in ESM-A under ssp126?", models), "emergence")
    assert found["value"] == 2036  # the noise is 0.1035 K, and the signal 0.205 K in 2035 and 0.225 K then


def test_a_steady_climate_never_emerges(tmp_path):
    write_field(tmp_path / "steady.nc", lambda year, month, lat, lon: 280 + (-1.0) ** year, years=(1950, 2020))
    found = pick(answer("When does the warming emerge?", tmp_path / "steady.nc"), "emergence")
    assert found["value"] is None and "does not pass 2" in found["reason"]


def test_the_arctic_scales_with_global_warming(models):
    findings = answer("What is the pattern scaling of temperature in 60N-90N in ESM-B under ssp585?", models)
    assert pick(findings, "scaling")["value"] == pytest.approx(1 + 75 / 180, abs=1e-3)


def test_the_change_of_the_zonal_mean(models):
    findings = answer("How does the zonal mean temperature of ESM-C change by 2081-2100 under ssp126?", models)
    assert [found["value"] for found in findings] == pytest.approx(0.03 * 76.5 * (1 + LAT / 180), abs=1e-3)


def test_the_likely_range_is_that_of_two_thirds_of_the_models(models):
    findings = answer("What is the likely range of warming by 2100 under ssp126 relative to 1995-2014?", models)
    ends = [pick(findings, f"p{number}_change")["value"] for number in (17, 83)]
    assert ends == pytest.approx(np.array([0.0134, 0.0266]) * 76.5, abs=1e-3)


def test_the_partition_gives_the_planted_variances(models):
    findings = answer("Partition the uncertainty in projected warming.", models)
    of_models, of_scenarios = np.var(list(RATES.values())), np.var([0, MORE])
    assert pick(findings, "model_share")["value"] == pytest.approx(
        100 * of_models / (of_models + of_scenarios), abs=0.2
    )
    assert sum(found["value"] for found in findings) == pytest.approx(100)


def test_an_el_nino_lasts_five_months_and_a_shorter_warming_is_none(tmp_path):
    def signal(year, month, lat, lon):
        return 300 + 2.0 * ((year == 2020) & (month > 4) | (year == 2025) & (month == 6)) - 2.0 * (year == 2023)

    grid = {"lat": np.arange(-7.5, 10, 5), "lon": np.arange(182.5, 250, 5)}
    write_field(tmp_path / "sst.nc", signal, variable="tos", years=(2000, 2029), **grid)
    findings = answer("List the El Niño and La Niña events relative to 2000-2019", tmp_path / "sst.nc")
    listed = [(found["labels"]["event"], round(found["value"], 3)) for found in findings]
    assert listed == [("2020-04 to 2021-01", 2), ("2022-12 to 2024-01", -2)]


def test_the_warming_of_a_long_index_is_no_el_nino(shared):
    findings = answer("List the El Niño events since 1996.", shared / "series/nino34_ersstv5.txt")
    last_years = [int(found["labels"]["event"][-7:-3]) for found in findings]
    assert last_years == [1998, 2003, 2005, 2007, 2010, 2016, 2019]  # as NOAA lists them
