"""What counts as a difference between two runs."""

import pytest

from earthmake.bundle.audit.compare import Tolerances, compare_findings, compare_inputs

ROW = {"name": "x", "value": 1.0, "units": "K", "labels": {"member": "1"}}


def test_another_version_of_equal_size_is_another_input():
    def inputs(path, **more):
        return [{"root": "data", "path": path, "datasets": ["A"], "bytes": 9, **more}]

    ((_, said),) = compare_inputs(inputs("A/v1/tas.nc"), inputs("A/v2/tas.nc"))
    assert said == "A/v1/tas.nc (A) is now A/v2/tas.nc, which may differ"
    assert compare_inputs(inputs("A/v1/tas.nc", sha256="0"), inputs("A/v2/tas.nc", sha256="0")) == []


@pytest.mark.parametrize(
    ("now", "said"),
    [
        ([], "missing"),
        ([ROW | {"value": float("nan")}], "nan"),
        ([ROW | {"value": None}], "no value"),
        ([ROW | {"units": "degC"}], "units"),
    ],
)
def test_what_counts_as_a_difference(now, said):
    for pair in (([ROW], now), (now, [ROW])):
        (moved,) = compare_findings(*pair, Tolerances())
        assert said in moved.text
    assert not compare_findings([ROW], [ROW | {"value": 1 + 1e-8}], Tolerances())


def test_a_count_has_no_units():
    (moved,) = compare_findings([ROW | {"n": 3}], [ROW | {"n": 4}], Tolerances())
    assert moved.text == "n 3 -> 4"


def test_a_wrf_rerun_is_judged_against_the_spread_over_seeds():
    def seeds(*values):
        return [ROW | {"value": value, "labels": {"member": str(n)}} for n, value in enumerate(values)]

    assert not compare_findings(seeds(947.0, 948.0, 949.0), seeds(948.5, 947.0, 948.0), Tolerances(), noisy=True)
    assert len(compare_findings(seeds(947.0, 948.0, 949.0), seeds(948.5, 947.0, 930.0), Tolerances(), noisy=True)) == 1
