"""Verdicts on planted effects, and on real single-forcing runs."""

import numpy as np
import pytest
from scipy import stats

from earthmake.runtime.report.verdict import judge, unpredicted


def rows(name, control, treated):
    return [
        {"name": name, "value": value, "units": "K", "labels": {"experiment": experiment, "member": str(seed)}}
        for experiment, values in (("control", control), ("treated", treated))
        for seed, value in enumerate(values)
    ]


def hypothesis(*names, direction="increase", smallest="0"):
    link = {"statement": "", "treatment": "treated", "control": "control", "direction": direction, "smallest": smallest}
    return {"confidence": 0.95, "links": {name: link | {"quantity": name, "fingerprint": "f"} for name in names}}


def verdicts(findings, *names, **link):
    return judge(hypothesis(*names, **link), findings, dict.fromkeys(names, "f"))


@pytest.mark.parametrize(("effect", "least", "most"), [(0, 0, 0.05), (4, 0.9, 1)])
def test_how_often_any_of_three_links_is_supported(effect, least, most):
    random, supported = np.random.default_rng(3), []
    for _ in range(1000):
        findings = [row for name in "abc" for row in rows(name, random.normal(size=5), random.normal(effect, size=5))]
        supported.append(any(row["verdict"] == "supported" for row in verdicts(findings, *"abc")))
    assert least <= np.mean(supported) <= most


def test_a_cold_pool_that_weakens_contradicts_stronger():
    noise = np.array([0.01, -0.02, 0, 0.02, -0.01])
    findings = rows("pool", -1.52 + noise, -1.21 + np.roll(noise, 1))
    assert verdicts(findings, "pool", direction="stronger", smallest="0.1 K")[0]["verdict"] == "contradicted"
    assert verdicts(findings, "pool", direction="weaker", smallest="0.1 degC")[0]["verdict"] == "supported"
    assert verdicts(findings, "pool", direction="weaker", smallest="1 K")[0]["verdict"] == "contradicted"


def test_the_intervals_are_scipys():
    control, treated = [1.0, 2.5, 1.7, 2.2], [3.1, 3.0, 4.9, 4.0]
    for other, test in (
        (treated, stats.ttest_rel(treated, control)),
        (treated[:3], stats.ttest_ind(treated[:3], control, equal_var=False)),
    ):
        (row,) = verdicts(rows("a", control, other), "a")
        assert (row["low"], row["high"]) == pytest.approx(tuple(test.confidence_interval()))


def test_one_pair_of_runs_is_inconclusive():
    (row,) = verdicts(rows("a", [0.0], [100.0]), "a")
    assert (row["verdict"], row["members_needed"]) == ("inconclusive", 10)  # the textbook number for d = 1
    assert verdicts(rows("a", [1.0, 1.0], [5.0, 5.0]), "a")[0]["verdict"] == "inconclusive"
    assert verdicts(rows("a", [1.0, None], [5.0, 5.1]), "a")[0]["verdict"] == "inconclusive"


def test_only_a_large_unpredicted_difference_is_listed():
    findings = [
        *rows("a", [0, 1, 2], [9, 11, 10]),
        *rows("big", [0, 1, 2], [50, 52, 51]),
        *rows("no", [0, 1, 2], [2, 0, 2]),
    ]
    assert [row["name"] for row in unpredicted(hypothesis("a"), findings)] == ["big"]


def test_adding_seeds_until_a_link_is_decided_keeps_the_error_rate():
    def error_rate(planned):
        random, errors = np.random.default_rng(4), 0
        for _ in range(600):
            control, treated = random.normal(size=(2, 24))
            said = set()
            for seeds in (3, 6, 12, 24):
                findings = rows("a", control[:seeds], treated[:seeds])
                said.add(judge(hypothesis("a") | {"looks": planned}, findings, {"a": "f"})[0]["verdict"])
            errors += said != {"inconclusive"}
        return errors / 600

    assert error_rate(planned=4) < 0.065 < 0.1 < error_rate(planned=1)
