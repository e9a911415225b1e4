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
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

import numpy as np

from ..core.files import write_text
from ..core.series import t_test
from ..core.wording import number, pretty_units
from ..io.rows import rows
from ..job import Job
from .findings import write_findings

FIXED = "history/discoveries.json"
Row = dict[str, Any]


def write_findings_and_tests(job: Job, names: list[str], tests: dict[str, Any]) -> None:
    """Write the findings, and after them one for each discovery, with its value in the data set aside."""
    fixed = _read(FIXED)["discoveries"] if Path(FIXED).exists() else {}
    alpha = (1 - tests["confidence"]) / (len(fixed) or len(tests["discoveries"]))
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

    write_findings(job, names)  # only now, so that the notes on the data set aside are among the report's
    outputs = job.snakemake.output
    findings, details = _read(outputs.findings) + tested, _read(outputs.details)
    details["discoveries"] = []
    for row in tested:
        statement = tests["discoveries"][row["name"]]["statement"]
        details["discoveries"].append(row | {"statement": statement, "text": _in_words(row, tests)})
    details["dropped"] = [name for name in fixed if name not in tests["discoveries"]]
    write_text(outputs.details, json.dumps(details, indent=1))
    write_text(outputs.findings, json.dumps(findings, indent=1, allow_nan=False) + "\n")


def candidates(found: Iterable[Row], key: str, labels: dict[str, str]) -> list[Row]:
    """Give the numbers that have these labels and a p-value. Rows that differ only in the `key` are one number."""
    replicate_keys = {"dataset": ("dataset", "member"), "member": ("member",)}.get(key, ())
    groups: dict[tuple[Any, ...], list[Row]] = defaultdict(list)
    for row in found:
        if row["value"] is not None and all(_is_label(row["labels"].get(name), text) for name, text in labels.items()):
            own = tuple((name, label) for name, label in row["labels"].items() if name not in replicate_keys)
            groups[row["step"], own].append(row)
    numbers = []
    for (_, own), group in groups.items():
        estimate = group[0] if len(group) == 1 else _mean_across(group, key)
        if "p" in estimate:
            numbers.append(estimate | {"labels": dict(own)})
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
            p = row["p"] / 2 if row["value"] * best["value"] > 0 else 1 - row["p"] / 2
            return row | fixed | {"p": p, "verdict": "confirmed" if p <= alpha else "not confirmed"}
    untested = {"value": None, "verdict": "exploratory", "reason": "The data set aside are too few to test it."}
    return {name: best[name] for name in ("units", "labels", "step")} | fixed | untested


def _read(path: str) -> Any:
    return json.loads(Path(path).read_text("utf-8"))


def _rows(job: Job, step: dict[str, Any], name: str) -> list[Row]:
    found = [row | {"step": step["name"]} for row in rows(job.read(name))]
    if not step["own_statistics"]:
        for row in found:
            row.pop("p", None)
    return found


def _is_label(label: Any, text: str) -> bool:
    return text in (str(label), f"{label:g}") if isinstance(label, float) else text == str(label)


def _mean_across(group: list[Row], key: str) -> Row:
    """Average over members or models, each of which counts once, with Student's interval."""
    values = defaultdict(list)
    for row in group:
        values[row["labels"].get(key)].append(row["value"])
    means = [fmean(own) for own in values.values()]
    estimate = {"value": fmean(means), "units": group[0]["units"], "step": group[0]["step"], "n": len(means)}
    if len(set(means)) < 2:  # the noise is not measured
        return estimate
    error = stdev(means) / math.sqrt(len(means))
    low, high, p = t_test(np.array(estimate["value"]), np.array(error), len(means) - 1, 0.95)
    return estimate | {"low": float(low), "high": float(high), "p": float(p)}


def _in_words(row: Row, tests: dict[str, Any]) -> str:
    def amount(value: float) -> str:
        return f"{number(value)} {pretty_units(row['units'])}".strip()

    parts = []
    if "searched" in row:
        labels = []
        for name, label in reversed(row["labels"].items()):
            labels.append(label if isinstance(label, str) else f"{name} {label:g}")
        among = f", the strongest of {row['candidates']} candidates" if row["candidates"] > 1 else ""
        parts.append(f"Fixed beforehand: {', '.join(labels) or 'the value'} in the step {row['step']}{among}.")
        parts.append(f"In the search it was {amount(row['searched'])}.")
    if row["value"] is not None:
        spread = [f"two-sided interval {number(row['low'])} to {number(row['high'])}"] if "low" in row else []
        spread += [f"n = {row['n']}"] if "n" in row else []
        spread.append(f"one-sided p = {row['p']:.2g}, against a level of {row['alpha']:.2g}")
        parts.append(f"In {tests['set_aside']} it is {amount(row['value'])} ({'; '.join(spread)}).")
    return " ".join([*parts, row.get("reason", "")]).strip()
