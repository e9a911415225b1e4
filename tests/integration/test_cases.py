"""Small inputs with planted answers. Each is right, or declined where its entry in `cases.json` allows that."""

import json

import cf_units
import pytest

from earthmake.runtime.core.errors import Declined
from support.folders import SHARED
from support.quick import answer, findings_of

CASES = SHARED.parent / "cases"
LISTED = json.loads((CASES / "cases.json").read_text()) if CASES.is_dir() else []
# The finding that holds the planted value, where it is not the first.
FINDING = {"percentile_no_bootstrap": "rise"}
# A word of the cause that a refusal must name.
CAUSE = {
    "anomalies_on_different_baselines": "baseline",
    "anomaly_against_absolute": "anomal",
    "control_drift_left_in": "branch|drift",
    "ecmwf_file_called_era5": "ERA5",
    "end_stamps_bounds_dropped": "bounds",
    "era5_julys_only": "July",
    "fahrenheit_unlabelled": "units",
    "ghcn_tenths": "units",
    "global_mean_of_one_hemisphere": "20°S",
    "one_month_in_tenths": "tenth|ten times",
    "repeated_times_differ": "differ",
    "small_box_asked_globally": "glob",
    "yyyymm_other_period": "1961",
}

pytestmark = pytest.mark.usefixtures("shared", "blank_figures")


def findings_in(folder):
    if (folder / "plan.yaml").exists():
        return findings_of((folder / "plan.yaml").read_text(), folder / "data")
    return answer((folder / "question.txt").read_text(), folder / "data")


def error_of(finding, case):
    units = (finding["units"].replace("°C", "degC"), case["units"])
    if case["units"] == "degree":
        return (finding["value"] - case["right"] + 180) % 360 - 180
    if units[0] == units[1]:
        return finding["value"] - case["right"]
    given, wanted = (cf_units.Unit(name.replace("decade", "(10 year)")) for name in units)
    return given.convert(finding["value"], wanted) - case["right"]


@pytest.mark.parametrize("case", LISTED, ids=lambda case: case["name"])
def test_a_case_is_right_or_declined_with_its_cause(case):
    if case["right"] is None or (case["may_decline"] and case["name"] in CAUSE):
        try:
            findings = findings_in(CASES / case["name"])
        except Declined:
            with pytest.raises(Declined, match=CAUSE[case["name"]]):
                raise
            return
        assert case["right"] is not None, f"It must be declined, and gave {findings[0]}"
    else:
        findings = findings_in(CASES / case["name"])

    name = FINDING.get(case["name"], findings[0]["name"])
    for finding in findings:
        if finding["name"] == name:
            assert abs(error_of(finding, case)) <= case["tolerance"], finding


def test_air_temperature_is_known_under_six_usual_names():
    findings = findings_in(CASES / "usual_temperature_names")
    assert len({finding["labels"]["dataset"] for finding in findings if "dataset" in finding["labels"]}) == 6
