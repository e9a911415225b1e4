"""Questions about the ocean, ENSO, attribution and constraints, asked with no model."""

import pytest
import yaml

from earthmake.catalog import Catalog
from earthmake.evaluation.tasks import GENERATORS
from earthmake.runtime.core.errors import Declined
from support.questions import drafted, planned
from support.quick import answer, pick


@pytest.fixture(scope="module")
def enso(tmp_path_factory):
    GENERATORS["enso"](folder := tmp_path_factory.mktemp("enso"))
    return folder


@pytest.fixture(scope="module")
def catalog(enso):
    return Catalog.scan([enso])


def test_mean_rapid_transport(shared):
    found = answer("What is the mean RAPID transport?", shared / "observations" / "moc_transports.nc")
    assert pick(found, "mean")["value"] == pytest.approx(17.04, abs=0.01)


def test_the_low_cloud_constraint(shared):
    question = "What is the emergent constraint on ECS from the low-cloud predictor, observed at -0.94 ± 0.12 % per K?"
    found = answer(question, shared / "series" / "low_cloud_constraint.csv")
    assert pick(found, "correlation")["value"] == pytest.approx(-0.67, abs=0.005)
    estimates = [pick(found, "constrained", estimate=name) for name in ("unconstrained", "hierarchical", "plain")]
    assert estimates[0]["value"] < estimates[1]["value"] < estimates[2]["value"]


def test_the_wavelet_spectrum_of_nino3_peaks_between_2_and_8_years(shared):
    series = shared / "series" / "sst_nino3.dat"
    peak = pick(
        answer("What is the dominant period of sst_nino3.dat, seasonal values from 1871?", series), "peak_period"
    )
    assert 2 < peak["value"] < 8
    assert peak["p"] < 0.05
    with pytest.raises(Declined, match="has no dates"):
        answer("What is the dominant period of the Niño 3 index?", series)


def test_rain_at_a_point_follows_the_models_own_index(enso):
    found = answer("Regress precipitation at 2N, 140E on the Niño 3.4 index at lags of -3 and 3 months in Beta", enso)
    assert pick(found, "regression", lag=3)["value"] == pytest.approx(-2, abs=0.001)
    assert pick(found, "correlation", lag=-3)["value"] > -0.9


@pytest.mark.parametrize(
    ("question", "recipe", "written"),
    [
        ("How does ENSO affect precipitation?", "teleconnection", "region: nino34"),
        ("Correlate rainfall with Niño 4 SST at lags from -1 to 1 months", "teleconnection", "lag: [-1, 0, 1]"),
        ("Map the regression of JJA rain on the Indian Ocean Dipole", "teleconnection", "region: iod_east"),
        ("Correlate monthly rain in 0-9N, 120E-180E with Niño 3 SST", "series", "region: nino3"),
        ("Correlate rain with the Niño 3 index", "teleconnection", "region: nino3"),
        ("Mean precipitation in La Niña years in Alpha", "composite", "below: -0.5 K"),
        ("Composite of JJA rain in years when the Niño 3 index exceeds 1 sigma", "composite", "above: 1 sigma"),
        ("How many El Niño events are there in each model?", "enso_index", "count_years"),
        ("Show the Niño 3 index relative to 1961-1990 in HadISST", "enso_index", "baseline: 1961/1990"),
        ("What are the leading EOFs of DJF SST in Beta?", "eof", "season: DJF"),
        ("Show the zonal mean precipitation", "profile", "zonal_mean"),
    ],
)
def test_wordings(catalog, question, recipe, written):
    filled = drafted(question, catalog)
    assert filled.recipe == recipe
    assert written in filled.text


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("Regress precipitation in Alpha on the Niño 3.4 index against HadISST", "does not follow an observed index"),
        ("Regress DJF precipitation on the Niño 3.4 index at a lag of 3 months", "in years for seasonal"),
        ("Regress precipitation on the Niño 3 index and the Niño 4 index", "one index"),
        ("What is the mixed-layer heat budget?", "thetao"),
        ("Precipitation in years that are not El Niño years", "not"),
    ],
)
def test_refusals_name_the_cause(catalog, question, said):
    with pytest.raises(Declined, match=said):
        planned(question, catalog)


def test_a_published_index_is_the_same_in_any_period(shared):
    """DJF means of the file's own monthly anomalies, of which those of 1999 and 2000 are below -0.5 K."""
    series = shared / "series" / "nino34_ersstv5.txt"
    found = answer("What was the Nino 3.4 index in 2010-2016?", series)
    assert pick(found, "seasons", year=2016)["value"] == pytest.approx(2.84, abs=0.01)
    assert pick(answer("How many La Nina years were there in 1998-2001?", series), "la_nina_years")["value"] == 2


def test_events_in_a_short_period_are_those_of_the_whole_record(enso):
    """The planted events peak in 1993 and 1997, so these years are one flank, which their own trend would remove."""
    found = answer("How many El Niño events are there in 1993-1995 in Alpha against HadISST?", enso)
    assert pick(found, "el_nino_years")["value"] == 1
    assert pick(found, "observed_el_nino_years")["value"] == 1


@pytest.mark.parametrize(
    "question",
    [
        "Mean precipitation in El Niño years in 1990-2005 in Alpha",
        "What are the ENSO types of Kug et al in 1990-2005 in Alpha?",
    ],
)
def test_the_index_that_defines_events_is_not_cut_to_the_period(enso, catalog, question):
    steps = yaml.safe_load(planned(question, catalog).text)["steps"]
    assert "1990" not in str(steps.get("index_series") or steps["nino3"])
    assert answer(question, enso)
