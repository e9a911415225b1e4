import numpy as np
import pytest

from earthmake.runtime.core.errors import Declined
from support import ops
from support.ocean import made, red_noise

YEARS = np.arange(600)
BRANCH = {"branch_time_in_parent": "109500.0D0", "parent_time_units": "days since 0100-01-01-00-00-00"}  # the year 400


def yearly(values, start, **attrs):
    return made(values, frequency="yr", start=start).assign_attrs(attrs)


CURVED = yearly(280 + 1e-5 * (YEARS - 200.0) ** 2, 100, time_units="days since 0100-01-01")
DRIFTING = yearly(280 + 0.002 * YEARS, 100)


@pytest.mark.parametrize("attrs", [BRANCH, {"branch_time": "109500.0"}], ids=["CMIP6", "CMIP5"])
def test_the_control_is_read_from_the_branch_time_in_the_parents_calendar(attrs):
    run = yearly(CURVED.values[300:340] + 2, 1850, **attrs)
    assert ops.control_anomaly(ops.run_years(run), control=CURVED).values == pytest.approx(2, abs=0.003)


@pytest.mark.parametrize(
    ("attrs", "cause"), [({}, "no branch time"), (BRANCH | {"branch_time_in_parent": "9e5"}, "lacks")]
)
def test_a_drifting_control_needs_the_branch(attrs, cause):
    run = yearly(DRIFTING.values[300:440] + 2, 1850, **attrs)
    with pytest.raises(Declined, match=f"{cause}.*drifts by 1.2 K"):
        ops.control_anomaly(run, control=DRIFTING)
    assert ops.control_anomaly(run, control=DRIFTING, branch_year=400).values == pytest.approx(2)


def test_a_steady_control_needs_no_branch():
    control = yearly(280 + 0.1 * red_noise(np.random.default_rng(0), 600, 0.5), 100)
    assert ops.control_anomaly(yearly(np.full(140, 282), 1850), control=control).values == pytest.approx(2, abs=0.02)


def test_a_control_cut_to_the_runs_dates_is_parallel_to_it():
    assert ops.control_anomaly(DRIFTING.copy(data=DRIFTING.values + 2), control=DRIFTING).values == pytest.approx(2)


def test_a_run_whose_first_years_are_missing_is_not_numbered_from_one():
    late = BRANCH | {"branch_time_in_child": "0.0", "time_units": "days since 1850-01-01"}
    run = yearly(DRIFTING.values[350:450] + 2, 1900, **late)
    with pytest.raises(Declined, match="50 years after"):
        ops.run_years(run)
    numbered = ops.run_years(run, first=51, most=140)
    assert numbered.attrs["period"] == "0051/0140"
    for each in (run, numbered):
        assert ops.control_anomaly(each, control=DRIFTING).values == pytest.approx(2)


@pytest.mark.parametrize(
    ("attrs", "length"),
    [
        ({"experiment_id": "historical", "parent_experiment_id": "piControl"}, 165),
        ({"experiment_id": "1pctCO2", "time_units": "days since 1850-01-01"}, 150),
    ],
    ids=["by its experiment", "by the origin of its time"],
)
def test_a_run_that_states_no_start_and_lacks_its_first_years_meets_its_own_control_years(attrs, length):
    run = yearly(DRIFTING.values[325 : 300 + length] + 2, 1875, **BRANCH, **attrs)
    assert ops.control_anomaly(run, control=DRIFTING).values == pytest.approx(2)
    with pytest.raises(Declined, match="first: 26"):
        ops.run_years(run)


@pytest.mark.parametrize(("start", "length"), [(1851, 150), (1860, 140), (1900, 80)])
def test_a_run_may_start_after_the_origin_of_its_time(start, length):
    attrs = BRANCH | {"experiment_id": "1pctCO2", "time_units": "days since 1850-01-01"}
    run = yearly(DRIFTING.values[300 : 300 + length] + 2, start, **attrs)
    assert ops.control_anomaly(run, control=DRIFTING).values == pytest.approx(2)


def test_an_abrupt_run_that_starts_warm_lacks_its_first_years():
    # The two-box response of the CMIP5 mean (Geoffroy et al. 2013): time scales of 4 and 219 years.
    years = np.arange(200) + 0.5
    warming = 6.5 * (1 - 0.57 * np.exp(-years / 4.1) - 0.43 * np.exp(-years / 219))

    def anomalies(missing):
        values = (DRIFTING.values[300:500] + warming)[missing:]
        run = yearly(values, 1850 + missing, **BRANCH, experiment_id="abrupt-4xCO2", variable="tas")
        return ops.control_anomaly(ops.run_years(run), control=DRIFTING)

    assert anomalies(0).values == pytest.approx(warming[:150])
    with pytest.raises(Declined, match="first years seem to be missing"):
        anomalies(10)
