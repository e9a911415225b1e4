"""Global annual means of large files: against ESMValTool and CDO, ten times the data, the ocean, and the cache."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from earthmake.runtime.core.files import checksum

from . import generated, rivals
from .measure import EARTHMAKE, Cost, Row, agree, compiled, findings, kept, run, timed

PLAN = """format: 1
question: What is the global mean in each year?
data:
  runs: {variable: tas, dataset: all, experiment: historical, member: all}
steps:
  yearly: [from: runs, area_mean, annual_mean]
findings: [yearly]
"""
PREPROCESSOR = {"area_statistics": {"operator": "mean"}, "annual_statistics": {"operator": "mean"}}
MAX_MEGABYTES = 500


def against_cdo(scratch: Path) -> Iterator[Row]:
    _means(_members(scratch / "warm-data", 1), scratch / "warm")
    for members, times_cdo in ((1, 1.3), (4, 0.8)):
        data = _members(scratch / f"data-{members}", members)
        files = sorted(data.iterdir())
        ours, means = _means(data, scratch / f"bundle-{members}")
        by_cdo, theirs = rivals.cdo(scratch / f"cdo-{members}", files, "-yearmonmean -fldmean", "tas")
        print(f"  {len(files)} files. CDO: {by_cdo}. Earthmake: {ours}.")
        agree("Our means and CDO's, in K,", _joined(means), _joined(theirs, members), 0.002)
        yield Row(f"Means of {len(files)} files, times CDO", ours.seconds / by_cdo.seconds, times_cdo)
        yield Row(f"Means of {len(files)} files, MB of the whole run", ours.megabytes, MAX_MEGABYTES)
        if members == 1:
            cost, theirs = rivals.esmvaltool(scratch / "esmvaltool", files, "tas", "1850/2014", PREPROCESSOR)
            print(f"  ESMValTool: {cost}.")
            agree("Our means and ESMValTool's, in K,", _joined(means), _joined(theirs), 0.002)
            yield Row(f"Means of {len(files)} files, times ESMValTool", ours.seconds / cost.seconds, 1 / 3)


def tenfold(scratch: Path) -> Iterator[Row]:
    (one, _), (ten, means) = (_means(_members(scratch / f"data-{n}", n), scratch / f"bundle-{n}") for n in (1, 10))
    print(f"  8 files: {one}. 80 files: {ten}.")
    planted = {model: generated.global_means(model) for model in generated.MODELS}
    agree("The means and those planted, in K,", _joined(means), _joined(planted, 10), 0.01)
    yield Row("Ten times the files, times the time", ten.seconds / one.seconds, 11)
    yield Row("Ten times the files, times the memory", ten.megabytes / one.megabytes, 1.2)


def ocean(scratch: Path) -> Iterator[Row]:
    costs = []
    for years in (4, 40):
        path = generated.ocean(kept(f"ocean-{years}"), years)
        bundle = compiled(PLAN.replace("variable: tas", "variable: thetao"), path.parent, scratch / f"ocean-{years}")
        costs.append(run(bundle, "results/findings.json"))
        limit = re.findall(r"mem_mb=doubling\((\d+)\)", (bundle / "Snakefile").read_text())[0]
        print(f"  A file of {path.stat().st_size / 1e6:.0f} MB, in a job that asks for {limit} MB: {costs[-1]}.")
        means = [found["value"] for found in findings(bundle, "yearly")]
        agree("The means and those planted", means, np.tile(30 - np.arange(40) / 2, years), 1e-4)
    yield Row("An ocean file ten times as long, times the time", costs[1].seconds / costs[0].seconds, 11)
    yield Row("An ocean file ten times as long, times the memory", costs[1].megabytes / costs[0].megabytes, 1.2)


def second_question(scratch: Path) -> Iterator[Row]:
    data = _members(scratch / "data", 1)  # under a path that the cache has not seen
    later = PLAN.replace("dataset: all", f"dataset: [{', '.join(generated.MODELS[2:])}]")
    later = later.replace("findings: [yearly]", "  slope: [from: yearly, trend]\nfindings: [slope]")
    plans, read = {"first": PLAN, "second": later.replace("yearly", "global_tas")}, []
    for name, plan in plans.items():
        bundle = compiled(plan, data, scratch / name)
        cost = timed([*EARTHMAKE, "run", bundle], scratch)
        logs = "".join(path.read_text() for path in bundle.glob("logs/**/*.log"))
        counts = re.findall(r"(\d+) of (\d+) parts came from the cache", logs)
        read.append(sum(int(parts) - int(hits) for hits, parts in counts))
        print(f"  The {name} question read {read[-1]} files: {cost}.")
    planted = [10 * np.polyfit(np.arange(165), generated.global_means(model), 1)[0] for model in generated.MODELS[2:]]
    agree("The trends and those planted", sorted(f["value"] for f in findings(bundle, "slope")), sorted(planted), 1e-4)
    yield Row("A second question, share of the files read again", read[1] / read[0], 0)


def _members(folder: Path, count: int) -> Path:
    """Each generated file as this many members, which are links to it. All are read once, into the system's cache."""
    folder.mkdir()
    for path in generated.atmosphere(kept("atmosphere")):
        checksum(path)
        for member in range(1, count + 1):
            (folder / path.name.replace("_r1i", f"_r{member}i")).hardlink_to(path)
    return folder


def _means(data: Path, folder: Path) -> tuple[Cost, dict[str, list[float]]]:
    bundle = compiled(PLAN, data, folder)
    cost, means = run(bundle, "results/findings.json"), defaultdict(list)
    for found in findings(bundle, "yearly"):
        means[found["labels"]["dataset"]].append(found["value"])
    return cost, means


def _joined(means: dict[str, list[float]] | dict[str, np.ndarray], repeats: int = 1) -> np.ndarray:
    return np.concatenate([np.tile(means[model], repeats) for model in generated.MODELS])
