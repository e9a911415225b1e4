"""The demo's 42 models against ESMValTool's preprocessing, with and without ESMValCore's fixes, and a rerun."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from earthmake.bundle import data_roots, read_manifest
from earthmake.commands.demo import QUESTION, sample_data

from . import rivals
from .measure import EARTHMAKE, Row, agree, compiled, findings, snakemake, timed

PREPROCESSOR = {
    "extract_levels": {"levels": 92500, "scheme": "nearest_extrapolate"},
    "area_statistics": {"operator": "mean"},
    "annual_statistics": {"operator": "mean"},
}
ONE_RULE = 'rule one:\n    output: "done"\n    conda: "core.yaml"\n    shell: "touch {output}"\n'


def against_esmvaltool(scratch: Path) -> Iterator[Row]:
    plan, costs, trends = _plan(scratch), {}, {}
    for fixes in ("all", "default"):
        text = plan.replace("{variable: ta,", f"{{variable: ta, fixes: {fixes},")
        snakemake(compiled(text, sample_data(), scratch / "warm"), "results/findings.json")
        bundle = compiled(text, sample_data(), scratch / fixes)
        costs[fixes] = snakemake(bundle, "results/findings.json")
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


def rerun(scratch: Path) -> Iterator[Row]:
    bundle, least = compiled(_plan(scratch), sample_data(), scratch / "bundle"), scratch / "one-rule"
    least.mkdir()
    (least / "Snakefile").write_text(ONE_RULE)
    (least / "core.yaml").write_bytes((bundle / "envs" / "core.yaml").read_bytes())
    ways = {
        "a one-rule Snakefile": lambda: snakemake(least),
        "earthmake run": lambda: timed([*EARTHMAKE, "run", bundle], scratch),
        "snakemake": lambda: snakemake(bundle),
    }
    rounds = [[way().seconds for way in ways.values()] for _ in range(4)]
    seconds = dict(zip(ways, np.median(rounds[1:], axis=0), strict=True))  # the first does the work
    print("  " + " ".join(f"{way}: {time:.1f} s." for way, time in seconds.items()))
    floor = seconds.pop("a one-rule Snakefile")
    for way, time in seconds.items():
        yield Row(f"Nothing to do, by {way}, times a one-rule Snakefile", time / floor, 1.5)


def _plan(scratch: Path) -> str:
    ask = [*EARTHMAKE, "ask", QUESTION, "--data", sample_data(), "--out", "asked", "--plan-only", "--yes"]
    timed(ask, scratch, EARTHMAKE_MODEL="")
    return (scratch / "asked" / "plan.yaml").read_text()
