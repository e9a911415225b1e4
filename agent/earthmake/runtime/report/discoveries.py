"""The one test of each discovery on the data that were set aside. No model has a say in it.

The searched data alone fix the candidate and its sign: of those that the discovery allows, the one with the smallest
p-value. The test is one-sided, on the same number from the data set aside. Its p-value is that of the step's own
operation or, where the step has a number for each of the members or models that were split, Student's across those.
The level is Bonferroni's for the number of discoveries.
"""

import json
import math
from collections import defaultdict
from collections.abc import Iterable
from statistics import fmean, stdev
from typing import Any

import numpy as np

from ..core.files import write_text
from ..core.series import t_test
from ..core.wording import number, with_units
from ..io.rows import rows
from ..job import Job
from . import Row, read_json
from .findings import write_findings

FIXED = "history/discoveries.json"  # the discoveries as they were before the data set aside were read
# For the key by which the data were split, the labels in which the replicates of one number differ.
REPLICATE_KEYS = {"dataset": ("dataset", "member"), "member": ("member",)}


def write_findings_and_tests(job: Job, names: list[str], tests: dict[str, Any]) -> None:
    """Write the findings, and after them one for each discovery, with its value in the data set aside."""
    fixed = read_json(FIXED, if_absent={"discoveries": {}})["discoveries"]
    tested = _test_discoveries(job, tests, fixed)
    write_findings(job, names)  # only now, so that the notes on the data set aside are among the report's

    outputs = job.snakemake.output
    details = read_json(outputs.details)
    details["discoveries"] = []
    for row in tested:
        statement = tests["discoveries"][row["name"]]["statement"]
        details["discoveries"].append(row | {"statement": statement, "text": _in_words(row, tests["set_aside"])})
    details["dropped"] = [name for name in fixed if name not in tests["discoveries"]]
    write_text(outputs.details, json.dumps(details, indent=1))
    findings = read_json(outputs.findings) + tested
    write_text(outputs.findings, json.dumps(findings, indent=1, allow_nan=False) + "\n")


def _test_discoveries(job: Job, tests: dict[str, Any], fixed: dict[str, str]) -> list[Row]:
    # A discovery that was dropped after its test still counts towards the level.
    alpha = (1 - tests["confidence"]) / len(fixed or tests["discoveries"])
    tested = []
    for name, discovery in tests["discoveries"].items():
        searched, aside = [], []
        for step in discovery["steps"]:
            searched += candidates(_rows(job, step, step["name"]), tests["key"], discovery["labels"])
            aside += candidates(_rows(job, step, step["twin"]), tests["key"], discovery["labels"])
        row = {"name": name, **judge(searched, aside, alpha)}
        if fixed.get(name) != discovery["fingerprint"] and "reason" not in row:
            row |= {"verdict": "exploratory", "reason": "It was fixed after the data set aside had been looked at."}
        tested.append(row)
    return tested


def candidates(found: Iterable[Row], key: str, labels: dict[str, str]) -> list[Row]:
    """Give the numbers that have these labels and a p-value. Rows that differ only in the `key` are one number."""
    replicate_keys = REPLICATE_KEYS.get(key, ())
    groups: dict[tuple[Any, ...], list[Row]] = defaultdict(list)
    for row in found:
        if row["value"] is not None and _has_labels(row, labels):
            shared = tuple((name, label) for name, label in row["labels"].items() if name not in replicate_keys)
            groups[row["step"], shared].append(row)
    numbers = []
    for (_, shared), group in groups.items():
        estimate = group[0] if len(group) == 1 else _mean_across(group, key)
        if "p" in estimate:
            numbers.append(estimate | {"labels": dict(shared)})
    return numbers


def judge(searched: list[Row], aside: list[Row], alpha: float) -> Row:
    """Fix the strongest of the searched candidates, and test its sign on the data set aside."""
    if not searched:
        reason = "No number of its steps has its labels and a p-value, so nothing was tested."
        return {"value": None, "units": "1", "labels": {}, "step": "", "verdict": "exploratory", "reason": reason}
    best = min(searched, key=lambda row: (row["p"], -abs(row["value"])))
    fixed = {"searched": best["value"], "candidates": len(searched), "alpha": alpha}
    for row in aside:
        if (row["step"], row["labels"]) == (best["step"], best["labels"]):
            p = row["p"] / 2  # one-sided, since the search has fixed the sign
            if row["value"] * best["value"] <= 0:
                p = 1 - p
            verdict = "confirmed" if p <= alpha else "not confirmed"
            return row | fixed | {"p": p, "verdict": verdict}
    untested = {"value": None, "verdict": "exploratory", "reason": "The data set aside are too few to test it."}
    return {name: best[name] for name in ("units", "labels", "step")} | fixed | untested


def _rows(job: Job, step: dict[str, Any], name: str) -> list[Row]:
    found = [row | {"step": step["name"]} for row in rows(job.read(name))]
    if not step["own_statistics"]:
        for row in found:
            row.pop("p", None)
    return found


def _has_labels(row: Row, labels: dict[str, str]) -> bool:
    for name, text in labels.items():
        label = row["labels"].get(name)
        spellings = [str(label)]
        if isinstance(label, float):  # a plan writes 850 for 850.0
            spellings.append(f"{label:g}")
        if text not in spellings:
            return False
    return True


def _mean_across(group: list[Row], key: str) -> Row:
    """Average over members or models, each of which counts once, with Student's interval."""
    values = defaultdict(list)
    for row in group:
        values[row["labels"].get(key)].append(row["value"])
    means = list(map(fmean, values.values()))
    estimate = {"value": fmean(means), "units": group[0]["units"], "step": group[0]["step"], "n": len(means)}
    if len(set(means)) < 2:  # the noise is not measured
        return estimate
    error = stdev(means) / math.sqrt(len(means))
    low, high, p = t_test(np.array(estimate["value"]), np.array(error), len(means) - 1, 0.95)
    return estimate | {"low": float(low), "high": float(high), "p": float(p)}


def _in_words(row: Row, set_aside: str) -> str:
    sentences = []
    if "searched" in row:
        sentences.append(f"Fixed beforehand: {_candidate_in_words(row)}.")
        sentences.append(f"In the search it was {with_units(row['searched'], row['units'])}.")
    if row["value"] is not None:
        details = []
        if "low" in row:
            details.append(f"two-sided interval {number(row['low'])} to {number(row['high'])}")
        if "n" in row:
            details.append(f"n = {row['n']}")
        details.append(f"one-sided p = {row['p']:.2g}, against a level of {row['alpha']:.2g}")
        sentences.append(f"In {set_aside} it is {with_units(row['value'], row['units'])} ({'; '.join(details)}).")
    if "reason" in row:
        sentences.append(row["reason"])
    return " ".join(sentences)


def _candidate_in_words(row: Row) -> str:
    labels = []
    for name, label in reversed(row["labels"].items()):
        labels.append(label if isinstance(label, str) else f"{name} {label:g}")
    text = f"{', '.join(labels) or 'the value'} in the step {row['step']}"
    if row["candidates"] > 1:
        text += f", the strongest of {row['candidates']} candidates"
    return text
