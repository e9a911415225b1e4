"""The demo's 42 models against ESMValTool's preprocessing, with and without ESMValCore's fixes."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from earthmake.bundle import data_roots, read_manifest
from earthmake.commands.demo import QUESTION, sample_data

from . import rivals
from .measure import EARTHMAKE, Row, agree, compiled, findings, run, timed

PREPROCESSOR = {
    "extract_levels": {"levels": 92500, "scheme": "nearest_extrapolate"},
    "area_statistics": {"operator": "mean"},
    "annual_statistics": {"operator": "mean"},
}


def against_esmvaltool(scratch: Path) -> Iterator[Row]:
    plan, costs, trends = _plan(scratch), {}, {}
    for fixes in ("all", "default"):
        text = plan.replace("{variable: ta,", f"{{variable: ta, fixes: {fixes},")
        run(compiled(text, sample_data(), scratch / "warm"), "results/findings.json")
        bundle = compiled(text, sample_data(), scratch / fixes)
        costs[fixes] = run(bundle, "results/findings.json")
        trends[fixes] = {found["labels"]["dataset"]: found["value"] for found in findings(bundle, "trend")}
    roots, items = data_roots(bundle), read_manifest(bundle)["sources"]["runs"]["items"]
    files = [roots[root] / path for item in items for root, path in item["files"]["paths"]]
    theirs, yearly = rivals.esmvaltool(scratch / "esmvaltool", files, "ta", "1979/2014", PREPROCESSOR)
    print(f"  ESMValTool: {theirs}. Earthmake: {costs['default']}. With all fixes: {costs['all']}.")
    slopes = [10 * np.polyfit(np.arange(36), yearly[model], 1)[0] for model in trends["default"]]
    for fixes, ours in trends.items():  # ESMValTool counts all months alike
        agree(f"With fixes: {fixes}, {len(ours)} trends in K/decade", ours.values(), slopes, 0.02)
    yield Row("Demo, times ESMValTool", costs["default"].seconds / theirs.seconds, 0.6)
    yield Row("Demo with all fixes, times ESMValTool", costs["all"].seconds / theirs.seconds)


def _plan(scratch: Path) -> str:
    ask = [*EARTHMAKE, "ask", QUESTION, "--data", sample_data(), "--out", "asked", "--plan-only", "--yes"]
    timed(ask, scratch)
    return (scratch / "asked" / "plan.yaml").read_text()
