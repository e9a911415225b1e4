"""Return periods and attributions against the published values that the test data's IMPACTS.md lists."""

import pytest
from pytest import approx

from support.planted_events import without_figures
from support.quick import findings_of, pick


def values(findings):
    return {row["name"]: row["value"] for row in findings}


def test_port_pirie_as_in_coles(shared):
    found = without_figures("What is the 100-year sea level at Port Pirie?", shared / "extremes/portpirie.csv")
    published = {"return_level": 4.69, "location": 3.875, "scale": 0.198, "shape": -0.050}
    assert values(found) == approx(published, abs=0.002)
    # Coles' profile likelihood gives 4.50 to 5.27.
    assert (found[0]["low"], found[0]["high"]) == approx((4.50, 5.27), abs=0.12)


def test_fremantle_with_a_trend(shared):
    plan = """
data: {sea: {variable: SeaLevel, units: m}}
steps:
  rising: [from: sea, fit_distribution: {trend: true, draws: 0}]
  slope: [from: rising, fit_parameter: {name: slope}, convert: {to: mm/year}]
  scale: [from: rising, fit_parameter: {name: scale}]
  shape: [from: rising, fit_parameter: {name: shape}]
  likelihood: [from: rising, fit_parameter: {name: log_likelihood}]
  without: [from: sea, fit_distribution: {draws: 0}, fit_parameter: {name: log_likelihood}]
findings: [slope, scale, shape, likelihood, without]
"""
    found = findings_of(plan, shared / "extremes/fremantle.csv")
    expected = {"slope": 2.03, "scale": 0.124, "shape": -0.125, "likelihood": 49.91, "without": 43.57}
    assert values(found) == approx(expected, rel=0.005)
    assert "have a trend" in pick(found, "without")["warnings"][0]


def test_fort_collins_by_annual_maxima_and_by_peaks(shared):
    plan = """
data: {rain: {variable: Prec}}
steps:
  gev: [from: rain, annual_extreme, fit_distribution: {event: 1997, draws: 0}]
  gpd: [from: rain, fit_distribution: {distribution: gpd, threshold: 0.395, separation: 0, draws: 0}]
  level: [from: gev, return_level]
  flood: [from: gev, return_period]
  shape: [from: gev, fit_parameter: {name: shape}]
  peak_level: [from: gpd, return_level]
  peak_scale: [from: gpd, fit_parameter: {name: scale}]
  peak_shape: [from: gpd, fit_parameter: {name: shape}]
findings: [level, flood, shape, peak_level, peak_scale, peak_shape]
"""
    expected = {
        "level": 5.10,
        "flood": 67,
        "shape": 0.174,
        "peak_level": 5.53,
        "peak_scale": 0.322,
        "peak_shape": 0.212,
    }
    assert values(findings_of(plan, shared / "extremes/fort_collins.csv")) == approx(expected, rel=0.008)


def test_the_amazon_drought_with_two_covariates_and_wwa_s_intervals(shared):
    plan = """
data: {spei: {variable: spei}, globe: {variable: ta}, nino: {variable: nino_6m, units: "1"}}
steps:
  el_nino: [from: nino, absolute, add: {other: nino, match: []}, divide: {amount: 2}]
  fit:
    - from: spei
    - fit_distribution: {distribution: normal, tail: lower, event: 2023, bootstrap: percentile,
        covariate: globe, second_covariate: el_nino, match: []}
  period: [from: fit, return_period]
  ratio: [from: fit, probability_ratio: {warming: 1.2 K}]
  change: [from: fit, intensity_change: {warming: 1.2 K}]
  per_nino: [from: fit, fit_parameter: {name: second_slope}]
findings: [period, ratio, change, per_nino]
"""
    found = findings_of(plan, shared / "extremes/amazon-drought-2023")
    assert values(found) == approx({"period": 16.66, "ratio": 225.2, "change": -1.634, "per_nino": -1.095}, rel=0.005)
    change = pick(found, "change")
    assert (change["low"], change["high"]) == approx((-3.12, -0.29), abs=0.3)
    assert "more intense" in change["verdict"]


@pytest.mark.parametrize(
    "folder, question, period, ratio, change",
    [
        ("sahel-heat-2024", "How much did climate change alter the 2024 event in tmax?", 36.9, None, 1.64),
        ("heat-july-2023", "Was the 2023 heat in SEurope caused by global warming?", 9.3, None, 2.88),
        ("heat-july-2023", "Attribute the 2023 heatwave in China to climate change.", 3.35, 35.5, 1.08),
    ],
)
def test_heatwaves(shared, folder, question, period, ratio, change):
    found = without_figures(question, shared / "extremes" / folder)
    assert pick(found, "return_period")["value"] == approx(period, rel=0.01)
    assert pick(found, "intensity_change")["value"] == approx(change, rel=0.01)
    likelihood = pick(found, "probability_ratio")
    assert likelihood["value"] == (ratio and approx(ratio, rel=0.02))
    assert likelihood["low"] > 1 and "high" not in likelihood
    assert ratio or "infinite" in likelihood["reason"]


def test_new_zealand_s_rain_in_one_model(shared):
    plan = """
data:
  rain: {variable: rx2day, dataset: NZ-flood_rx2day_AUS-22_HadGEM2-ES_r1_REMO2015, period: 1969/2023}
  globe: {variable: gsat, dataset: NZ-flood_gsat_HadGEM2-ES}
steps:
  fit: [from: rain, fit_distribution: {covariate: globe, match: [], dependence: scale, shape_prior: 0.2, draws: 0}]
  ratio: [from: fit, probability_ratio: {return_period: 10, warming: 1.2 K}]
  change: [from: fit, intensity_change: {percent: true, warming: 1.2 K}]
findings: [ratio, change]
"""
    found = findings_of(plan, shared / "extremes/new-zealand-rain-2023")
    assert values(found) == approx({"ratio": 1.85, "change": 8.4}, rel=0.01)


def test_new_zealand_s_three_models_give_a_synthesis(shared):
    question = "How much did climate change alter the 2023 event in rx2day?"
    found = without_figures(question, shared / "extremes/new-zealand-rain-2023", draws=100)
    each = [row["value"] for row in found if row["name"] == "model_probability_ratio"]
    combined = pick(found, "probability_ratio")
    assert each[0] == approx(1.90, rel=0.01) and min(each) < combined["value"] < max(each)
    assert "3 models alone" in combined["verdict"]


def test_portland_has_no_finite_return_period_without_its_event(shared):
    files = [shared / "extremes" / name for name in ("maxtmax_ghcn-portland.dat", "amazon-drought-2023/gmst.dat")]
    found = without_figures("How rare was the 2021 heat, fitted to 1938-2020?", *files, draws=100)
    period = pick(found, "return_period")
    assert period["value"] is None and "beyond the fit's bound" in period["reason"]
    assert float(period["reason"].split()[-2]) == approx(43.5, abs=0.05)
