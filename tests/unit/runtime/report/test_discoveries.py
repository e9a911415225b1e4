"""How often a search with its test confirms something."""

import numpy as np
import pytest
from scipy.signal import lfilter

from earthmake.runtime.ops.precursors import detrended_correlation
from earthmake.runtime.report.discoveries import judge

YEARS, SEARCHED, CANDIDATES = 45, 27, 20


def search(seed, persistence, planted=0.0):
    """Search red noise in which the last candidate may share this correlation with the target."""
    shocks = np.random.default_rng(seed).normal(size=(CANDIDATES + 1, YEARS + 50))
    noise, *series = lfilter([1], [1, -persistence], shocks)[:, 50:]
    target = planted * series[-1] + np.sqrt(1 - planted**2) * noise
    parts = []
    for years in (slice(0, SEARCHED), slice(SEARCHED, None)):
        r, _, _, p, _ = detrended_correlation(np.array(series)[:, years], target[years], 0.95)
        parts.append([{"step": "skill", "labels": {"number": i}, "value": r[i], "p": p[i]} for i in range(CANDIDATES)])
    return judge(*parts, alpha=0.05)


@pytest.mark.parametrize("persistence", [0.3, 0.6, 0.9])
def test_red_noise_is_seldom_confirmed(persistence):
    assert sum(search(seed, persistence)["verdict"] == "confirmed" for seed in range(200)) <= 16


def test_a_strong_precursor_is_found_and_confirmed():
    found = [search(seed, 0.5, planted=0.8) for seed in range(200)]
    assert sum(row["verdict"] == "confirmed" and row["labels"]["number"] == CANDIDATES - 1 for row in found) >= 160
